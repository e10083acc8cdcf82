// The controls that a step has both on its node and in the side panel.

import { Hand, Play, RotateCw, Zap } from "lucide-react";
import { useState } from "react";
import type { Step, StepView } from "../api/types";
import { TaskDialog } from "../board/TaskDialog";
import { to } from "../shell/route";
import { Button } from "../ui/Button";
import { useEditor } from "./editor";
import { nameOf } from "./graph";
import { rerun } from "./steering";

export function ApproveToggle({ step }: { step: Step }) {
  const editor = useEditor();
  return (
    <button
      type="button"
      className={step.approve ? "chip is-warn" : "chip"}
      title={step.approve ? "Click to have it start on its own" : "Click to have it wait for your approval"}
      onClick={() => editor.set(step.id, { approve: !step.approve })}
    >
      {step.approve ? <Hand /> : <Zap />}
      {step.approve ? "Approve first" : "Starts on its own"}
    </button>
  );
}

function AnswerButton({ task }: { task: number }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button small label="Answer by hand" onClick={() => setOpen(true)}>
        Answer
      </Button>
      {isOpen && <TaskDialog id={task} onClose={() => setOpen(false)} />}
    </>
  );
}

/** The one thing that a person can do to a step in its present phase. */
export function StepAction({ step, view, onReply }: { step: Step; view: StepView; onReply: () => void }) {
  const editor = useEditor();
  const run = editor.runId ?? 0;
  const again = () => rerun(run, step.id);
  if (view.phase === "failed" || (view.phase === "waiting" && view.held)) {
    return <Button small look="primary" className="play" icon={Play} label={`Run ${nameOf(step)}`} onClick={again} />;
  }
  if (view.phase === "done")
    return (
      <Button small look="quiet" icon={RotateCw} onClick={again}>
        Run again
      </Button>
    );
  if (view.phase === "approval") {
    return (
      <a className="button small approve" href={to.review(run, step.id)} aria-label={`Review ${nameOf(step)}`}>
        Review
      </a>
    );
  }
  if (view.phase === "chatting")
    return (
      <Button small onClick={onReply}>
        Reply
      </Button>
    );
  return view.phase === "posted" && view.task != null && <AnswerButton task={view.task} />;
}
