// One open flow, or one run's copy: its draft, what is selected, and the edits that the canvas can make.

import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import type { Draft } from "../api/draft";
import { uploadImages } from "../api/media";
import type { Flow, Step } from "../api/types";
import { changeStep, copiesFor, findStep, remove, stepsOf } from "./graph";
import { ROW, overlaps, placeOf, placed } from "./layout";

interface Attention {
  /** The ids of steps and wires. */
  selected: ReadonlySet<string>;
  /** While a wire is dragged: why it cannot end on a step. */
  refused?: Map<string, string>;
  /** Steps to bring into view. */
  revealed: string[];
}

let opened = 0;

export class Editor {
  /** Outlasts the change of name when a starter becomes the user's own. */
  readonly key = ++opened;
  readonly attention = createStore<Attention>(() => ({ selected: new Set(), revealed: [] }));
  private shown?: { of: Flow; flow: Flow };

  constructor(
    readonly draft: Draft<Flow>,
    readonly runId?: number,
  ) {}

  /** With a place for every step. */
  get flow() {
    const { value } = this.draft.state;
    if (this.shown?.of !== value) this.shown = { of: value, flow: placed(value) };
    return this.shown.flow;
  }

  get selectedSteps() {
    const { selected } = this.attention.getState();
    return stepsOf(this.flow).filter((step) => selected.has(step.id));
  }

  /** Typing in one `field` is undone as a whole. */
  edit(change: (flow: Flow) => Flow, field?: string) {
    this.draft.change(change(this.flow), field);
  }

  set(id: string, settings: Partial<Step>, field?: keyof Step) {
    this.edit((flow) => changeStep(flow, id, () => settings), field && `${id}/${field}`);
  }

  select(ids: string[]) {
    this.attention.setState({ selected: new Set(ids) });
  }

  show(ids: string[]) {
    this.attention.setState({ selected: new Set(ids), revealed: ids });
  }

  add(steps: Step[], wire = (flow: Flow) => flow) {
    this.edit((flow) => wire({ ...flow, steps: [...stepsOf(flow), ...steps] }));
    this.show(steps.map((step) => step.id));
  }

  /** Adds copies, moved down together until none covers a step. */
  paste(steps: Step[]) {
    const taken = stepsOf(this.flow).map(placeOf);
    const covers = (down: number) => steps.map(placeOf).some(([x, y]) => overlaps([x, y + down], taken));
    let down = 0;
    while (covers(down)) down += ROW;
    if (steps.length > 0) this.add(copiesFor(this.flow, steps, [0, down]));
  }

  remove(ids = this.attention.getState().selected) {
    if (ids.size === 0) return;
    this.edit((flow) => remove(flow, ids));
    this.select([...this.attention.getState().selected].filter((id) => !ids.has(id)));
  }

  async addImages(id: string, files: File[]) {
    const handles = await uploadImages(files, findStep(this.flow, id)?.images?.length ?? 0);
    this.edit((flow) => changeStep(flow, id, (step) => ({ images: [...(step.images ?? []), ...handles] })));
  }
}

export const EditorContext = createContext<Editor | undefined>(undefined);
export const useEditor = () => use(EditorContext) as Editor;

export function useFlow() {
  const editor = useEditor();
  return useStore(editor.draft.store, () => editor.flow);
}
