// Edits to a run's script that have not been applied. They outlast leaving the review, and a reload.

import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { RunView } from "../api/types";
import { earlier, findStep } from "../flows/graph";
import { viewOf } from "../flows/steering";

export const useUnapplied = create(
  persist<Record<string, string | undefined>>(() => ({}), {
    name: "twe.unapplied",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export const editKey = ({ run }: RunView, preview: string) => `${run.id}/${run.created}/${preview}`;

/** The preview that the review of a step shows: the step itself, or the nearest one that it is given. */
export function previewFor(run: RunView, id: string) {
  const [step, view] = [findStep(run.flow, id), viewOf(run, id)];
  const before =
    view?.phase === "approval"
      ? view.given.map((given) => findStep(run.flow, given))
      : [step, ...earlier(run.flow, id)];
  return before.find((it) => it?.type === "preview")?.id;
}

export function hasUnapplied(run: RunView, id: string) {
  const preview = previewFor(run, id);
  return preview !== undefined && useUnapplied.getState()[editKey(run, preview)] !== undefined;
}
