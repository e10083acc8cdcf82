import { Check, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Step, StepView } from "../api/types";
import { nameOf } from "../flows/graph";
import { approve, reject } from "../flows/steering";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Form, bind } from "../ui/Form";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";

interface Props {
  run: number;
  step: Step;
  view: StepView;
  /** An agent comes before it, to whom work can go back. */
  hasWriter: boolean;
  /** There are edits on screen that the run does not have. */
  isEdited?: boolean;
  onDecided: () => void;
}

export function Verdict({ run, step, view, hasWriter, isEdited, onDecided }: Props) {
  /** The step as it stood when the note was begun, which is what the note is about. */
  const [noted, setNoted] = useState<StepView>();
  const [note, setNote] = useState("");
  const isAsking = view.phase === "approval";
  const sendBack = (seen: StepView, text: string) => reject(run, seen, text).then(onDecided);
  const sofar = view.sentBack > 0 ? ` It has gone back ${count(view.sentBack, "time")} so far.` : "";
  const hint = hasWriter
    ? `The agent that did the work gets it, and does the work again.${sofar}`
    : "No agent comes before this step, so the run pauses with your note as its error.";
  return (
    <>
      <Button icon={Undo2} disabled={!isAsking} onClick={() => setNoted(view)}>
        Send back
      </Button>
      <Button
        icon={Check}
        look="approve"
        disabled={!isAsking || isEdited}
        title={isEdited ? "Apply or discard your edits first" : undefined}
        onClick={() => approve(run, view).then(onDecided)}
      >
        {`Approve ${nameOf(step)}`}
      </Button>
      {noted && (
        <Dialog title="Send it back" onClose={() => setNoted(undefined)}>
          <Form
            verb="Send back with the note"
            disabled={!note.trim()}
            onSubmit={() => sendBack(noted, note)}
            others={
              <Button look="quiet" title="The step fails, and the run pauses" onClick={() => sendBack(noted, "")}>
                Reject without a note
              </Button>
            }
          >
            {isEdited && (
              <Notice tone="warn">The agent does not see your edits to the script, and they are dropped.</Notice>
            )}
            <Field label="What should change?" hint={hint}>
              <textarea rows={5} data-autofocus {...bind(note, setNote)} />
            </Field>
          </Form>
        </Dialog>
      )}
    </>
  );
}
