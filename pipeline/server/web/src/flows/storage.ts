// Where an editor's flow is stored. Editors are kept while the page lives, so leaving one loses no edit.

import { api, body, byId, byName } from "../api/client";
import { Draft } from "../api/draft";
import { cache, queries, remember, rememberRun } from "../api/queries";
import type { Flow, RunView, StoredFlow } from "../api/types";
import { go, renameCanvas, to } from "../shell/route";
import { confirmed } from "../ui/Dialog";
import { freeName, slug } from "../ui/format";
import { toast } from "../ui/toasts";
import { Editor } from "./editor";

const AUTOSAVE_MS = 400;
const editors = new Map<string | number, Editor>();
/** By run: the revision that the edits made here start from. A revision names content, so a flow can have it too. */
const origins = new Map<number, string>();

export const storedOf = ({ flow, revision }: StoredFlow | RunView) => ({ value: flow, revision });
const rememberFlow = (stored: StoredFlow) => remember(queries.flow(stored.name), stored);

/** Saves a flow as the workspace's own, under a name and a title that no other has. */
export async function createFlow(flow: Flow, wanted: string) {
  const flows = await cache.query(queries.flows);
  const title = freeName(
    wanted,
    flows.map((it) => it.title),
    " ",
  );
  const name = freeName(
    slug(title) || "flow",
    flows.map((it) => it.name),
  );
  return rememberFlow(await body(api.POST("/api/flows", { body: { name, flow: { ...flow, title } } })));
}

/** A starter stays as it is: saving it makes the user's own. */
async function saveFlow(stored: StoredFlow, flow: Flow, revision?: string) {
  if (!stored.isStarter) {
    return rememberFlow(await body(api.PUT("/api/flows/{name}", { ...byName(stored.name), body: { flow, revision } })));
  }
  const own = await createFlow(
    flow,
    flow.title && flow.title !== stored.flow.title ? flow.title : `My ${stored.flow.title ?? stored.name}`,
  );
  toast(`Saved as your own flow, ${own.flow.title ?? own.name}. The starter stays as it was.`);
  return own;
}

export async function deleteFlow(name: string) {
  editors.get(name)?.draft.discard();
  await api.DELETE("/api/flows/{name}", byName(name));
  editors.delete(name);
  go(to.flow(""), "replaceState");
  cache.removeQueries(queries.flow(name));
}

export async function deleteRun({ run }: RunView) {
  await api.DELETE("/api/runs/{id}", byId(run.id));
  editors.get(run.id)?.draft.discard();
  editors.delete(run.id);
  go(to.flow(run.flow), "replaceState");
  cache.removeQueries(queries.run(run.id));
}

/** The name that an editor's flow has now. */
export const nameIn = (editor: Editor) => [...editors].find(([, it]) => it === editor)?.[0];

function kept(key: string | number, make: () => Editor) {
  const editor = editors.get(key) ?? make();
  editors.set(key, editor);
  return editor;
}

export const flowEditor = (first: StoredFlow) =>
  kept(first.name, () => {
    let stored = first;
    const save = async (flow: Flow, revision?: string) => {
      const before = stored;
      stored = await saveFlow(before, flow, revision);
      if (before.isStarter) {
        editors.delete(before.name);
        editors.set(stored.name, editor);
        editor.draft.amend((it) => (it.title === flow.title ? { ...it, title: stored.flow.title } : it));
        renameCanvas(to.flow(before.name), to.flow(stored.name));
      }
      return stored.revision;
    };
    const load = () => cache.query(queries.flow(stored.name)).then(storedOf);
    const editor: Editor = new Editor(new Draft(storedOf(first), { load, save, autosaveMs: AUTOSAVE_MS }));
    return editor;
  });

export const runEditor = (first: RunView) =>
  kept(first.run.id, () => {
    const { id } = first.run;
    origins.set(id, first.revision);
    const save = async (flow: Flow, revision?: string) =>
      rememberRun(await body(api.PUT("/api/runs/{id}/flow", { ...byId(id), body: { flow, revision } }))).revision;
    const load = () => cache.query(queries.run(id)).then(storedOf);
    return new Editor(new Draft(storedOf(first), { load, save, autosaveMs: AUTOSAVE_MS }), id);
  });

/** Stores the edits to a run's copy, if it has any. */
export const flushRun = async (id: number) => editors.get(id)?.draft.save();

/** Makes a flow say what a run's copy does. Gives it, or nothing if the user thinks better of it. */
export async function saveRunToFlow(id: number, stored: StoredFlow) {
  await flushRun(id);
  const { flow } = await cache.query(queries.run(id));
  const losesNothing = stored.isStarter || stored.revision === origins.get(id);
  const warning = "The flow becomes what this run shows. Any change made to the flow since the run began is lost.";
  if (!losesNothing && !(await confirmed("Replace the flow?", warning, "Replace the flow"))) return;
  const saved = await saveFlow(stored, flow, stored.revision);
  origins.set(id, saved.revision);
  return saved;
}
