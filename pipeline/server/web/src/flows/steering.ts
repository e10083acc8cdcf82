// What a person does to a run. The server acts on the run's stored copy, so edits are saved first.

import { api, body, byId, byName, byStep } from "../api/client";
import { rememberRun } from "../api/queries";
import type { RunView, StepView } from "../api/types";
import { go, to } from "../shell/route";
import { flushRun } from "./storage";

async function steer(id: number, call: () => Promise<{ data?: RunView }>) {
  await flushRun(id);
  return rememberRun(await body(call()));
}

export async function runFlow(name: string, request: { input: string; images?: string[]; agent?: string }) {
  const view = rememberRun(await body(api.POST("/api/flows/{name}/runs", { ...byName(name), body: request })));
  go(to.run(view.run.id));
}

export const startAll = (id: number) => steer(id, () => api.POST("/api/runs/{id}/start", byId(id)));

/** Not even an edit that cannot be saved stands in its way. */
export const stop = (id: number) => body(api.POST("/api/runs/{id}/stop", byId(id))).then(rememberRun);

export const approve = (id: number, { id: step, inputs }: StepView) =>
  steer(id, () => api.POST("/api/runs/{id}/steps/{step}/approve", { ...byStep(id, step), body: { inputs } }));

export const reject = (id: number, { id: step, inputs }: StepView, note: string) =>
  steer(id, () => api.POST("/api/runs/{id}/steps/{step}/reject", { ...byStep(id, step), body: { inputs, note } }));

export const rerun = (id: number, step: string) =>
  steer(id, () => api.POST("/api/runs/{id}/steps/{step}/rerun", byStep(id, step)));

export const addTurn = (id: number, step: string, text: string) =>
  steer(id, () => api.POST("/api/runs/{id}/steps/{step}/turns", { ...byStep(id, step), body: { text } }));

export const complete = (id: number, step: string) =>
  steer(id, () => api.POST("/api/runs/{id}/steps/{step}/complete", byStep(id, step)));

export const replaceScript = (id: number, step: string, script: string) =>
  steer(id, () => api.PUT("/api/runs/{id}/steps/{step}/script", { ...byStep(id, step), body: { script } }));

export const isOver = ({ run }: RunView) => run.state === "done" || run.state === "stopped";
export const viewOf = (run: RunView | undefined, id: string) => run?.steps.find((step) => step.id === id);
