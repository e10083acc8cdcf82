// The side panel of the one selected step.

import { CopyPlus, Trash2, X } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { useWorkspace } from "../api/queries";
import type { RunView, Step } from "../api/types";
import { useEditor, useFlow } from "../flows/editor";
import { isTask, nameOf, stepsOf } from "../flows/graph";
import { KindIcon, kindOf } from "../flows/kinds";
import { viewOf } from "../flows/steering";
import { StepAction } from "../flows/StepControls";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Form";
import { sentence } from "../ui/format";
import { Notice } from "../ui/Notice";
import { StepLog, StepResult } from "./StepResult";
import { StepSettings } from "./StepSettings";

const TABS = [
  ["settings", "Settings"],
  ["result", "Result"],
  ["log", "Log"],
] as const;

function Panel({ step, run }: { step: Step; run?: RunView }) {
  const editor = useEditor();
  const kind = kindOf(useWorkspace().stepTypes, step.type);
  const view = viewOf(run, step.id);
  const problems = useStore(editor.draft.store, (state) => state.problems).filter((it) => it.step === step.id);
  const hasResult = view?.output || view?.phase === "running";
  const [tab, setTab] = useState<(typeof TABS)[number][0]>(hasResult ? "result" : "settings");
  const backToNode = () =>
    document.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(step.id)}"]`)?.focus();
  const close = () => {
    backToNode();
    editor.select([]);
  };
  return (
    <aside
      className="inspector nokey"
      aria-label={`Step ${nameOf(step)}`}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <header>
        <KindIcon kind={kind} />
        <span className="lines">
          <h2 className="clipped">{nameOf(step)}</h2>
          <small className="clipped">
            {kind.label} · {view?.file ?? step.id}
          </small>
        </span>
        <Button look="quiet" icon={CopyPlus} label="Duplicate the step" onClick={() => editor.paste([step])} />
        <Button look="quiet" icon={Trash2} label="Delete the step" onClick={() => editor.remove(new Set([step.id]))} />
        <Button look="quiet" icon={X} label="Close the panel" onClick={close} />
      </header>
      <div className="stack scrolls">
        {view && (
          <div className="row spread">
            <Badge state={view.phase} />
            <StepAction step={step} view={view} onReply={() => setTab("result")} />
          </div>
        )}
        {problems.map((problem) => (
          <Notice key={problem.message} tone="bad">
            {sentence(problem.message)}
          </Notice>
        ))}
        {view?.error && (
          <Notice tone="bad">
            <div className="error-text">{view.error}</div>
          </Notice>
        )}
        {view && (
          <Choice label="Panel" isBare options={isTask(step) ? TABS : TABS.slice(0, 2)} value={tab} onChange={setTab} />
        )}
        {!run || !view || tab === "settings" ? (
          <StepSettings step={step} />
        ) : tab === "result" ? (
          <StepResult run={run} view={view} />
        ) : (
          <StepLog run={run} view={view} />
        )}
      </div>
    </aside>
  );
}

export function Inspector({ run }: { run?: RunView }) {
  const selected = useStore(useEditor().attention, (state) => state.selected);
  const [step, ...more] = stepsOf(useFlow()).filter(({ id }) => selected.has(id));
  return step && more.length === 0 && <Panel key={step.id} step={step} run={run} />;
}
