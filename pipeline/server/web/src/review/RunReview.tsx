// The review of a step of a run: all that it is given, and the verdict.

import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, RefreshCw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { queries } from "../api/queries";
import type { Output, RunView, Step, StepView } from "../api/types";
import { earlier, findStep, isTask, nameOf } from "../flows/graph";
import { runName } from "../flows/RunsMenu";
import { replaceScript, viewOf } from "../flows/steering";
import { go, to, useTitle } from "../shell/route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { ResultView, TextBlock } from "../ui/Media";
import { Notice, Pending } from "../ui/Notice";
import { Studio } from "./Studio";
import { editKey, previewFor, useUnapplied } from "./unapplied";
import { normalised, useScript } from "./useScript";
import { Verdict } from "./Verdict";

interface Props {
  run: RunView;
  step: Step;
  view: StepView;
}

function Heading({ run, step, view, isEdited, onDecided }: Props & { isEdited?: boolean; onDecided?: () => void }) {
  const { id, title, input } = run.run;
  const failed = run.steps.find((it) => it.phase === "failed");
  const leave = () => {
    onDecided?.();
    go(to.run(id));
  };
  return (
    <>
      <section className="bar review-bar" aria-label="Review bar">
        <a className="button quiet square" href={to.run(id)} aria-label="Back to the canvas" title="Back to the canvas">
          <ArrowLeft />
        </a>
        <span className="lines">
          <h1 className="row">
            <span className="clipped">Review: {nameOf(step)}</span>
            <Badge state={view.phase} />
          </h1>
          <small className="clipped">{[title, runName(run.run), input].filter(Boolean).join(" · ")}</small>
        </span>
        {step.approve && view.phase !== "done" && (
          <Verdict
            hasWriter={earlier(run.flow, step.id).some(isTask)}
            run={id}
            step={step}
            view={view}
            isEdited={isEdited}
            onDecided={leave}
          />
        )}
      </section>
      {failed && (
        <Notice
          tone="bad"
          actions={
            <a className="button small" href={to.run(id)}>
              Open the run
            </a>
          }
        >
          <div className="error-text">{failed.error}</div>
        </Notice>
      )}
    </>
  );
}

/** The results that a step is given, the nearest first, and what it will do with them. */
function given({ run, step, view }: Props, shown?: string): ReactNode[] {
  const results = view.given.flatMap((id) => {
    const [from, output] = [findStep(run.flow, id), viewOf(run, id)?.output];
    if (!from || !output || id === shown || (!output.text && output.media.length === 0)) return [];
    return (
      <details key={id} className="card" open={step.inputs?.includes(id)}>
        <summary>{nameOf(from)}</summary>
        <ResultView output={output} />
      </details>
    );
  });
  return [
    ...results,
    step.prompt && <TextBlock key="/prompt" label="Prompt" text={step.prompt} />,
    run.run.input && <TextBlock key="/input" label="Run input" text={run.run.input} />,
  ].filter(Boolean);
}

function ScriptReview({ previewId, output, ...props }: Props & { previewId: string; output: Output }) {
  const { run } = props;
  const preview = viewOf(run, previewId);
  const key = editKey(run, previewId);
  const edit = useUnapplied((edits) => edits[key]);
  /** What was applied, while its preview is being made. */
  const [applied, setApplied] = useState<{ over: Output; text: string }>();
  const base = applied?.over === output ? applied.text : normalised(output.script ?? "");
  const text = edit ?? base;
  const script = useScript(text, { run: run.run.id, bundle: output.bundle }, output.report);
  const setEdit = (typed?: string) => useUnapplied.setState({ [key]: typed === base ? undefined : typed });
  const apply = async () => {
    await replaceScript(run.run.id, previewId, text);
    setApplied({ over: output, text });
    if (useUnapplied.getState()[key] === text) useUnapplied.setState({ [key]: undefined });
  };
  const isFresh = preview?.phase === "done";
  const canApply = isFresh && script.isChecked && script.report?.ok;
  const tools = edit !== undefined && (
    <>
      <Button small look="quiet" onClick={() => setEdit()}>
        Discard
      </Button>
      <Button
        small
        look="primary"
        icon={RefreshCw}
        disabled={!canApply}
        title="Makes the preview again, from your script"
        onClick={apply}
      >
        Apply edits
      </Button>
    </>
  );
  const percent = preview?.progress == null ? "" : ` ${Math.round(preview.progress * 100)}%`;
  const inputs = given(props, previewId);
  return (
    <>
      <Heading {...props} isEdited={edit !== undefined} onDecided={() => setEdit()} />
      <Studio
        {...{ text, script, tools }}
        onText={setEdit}
        preview={output}
        activity={isFresh || run.run.state === "failed" ? undefined : `Making the preview again${percent}`}
        inputs={inputs.length > 0 ? inputs : undefined}
      />
    </>
  );
}

export function RunReview({ id, stepId }: { id: number; stepId: string }) {
  const { data: run, error } = useQuery(queries.run(id));
  const [step, view] = [run && findStep(run.flow, stepId), viewOf(run, stepId)];
  const previewId = run && previewFor(run, stepId);
  // The last preview stays on screen while the next one is made.
  const [output, setOutput] = useState<Output>();
  const latest = viewOf(run, previewId ?? "")?.output;
  if (latest && latest !== output) setOutput(latest);
  useTitle(step && `Review: ${nameOf(step)}`);
  if (!run || !step || !view) {
    return (
      <Pending error={run ? new Error(`Run ${id} has no step called ${stepId}.`) : error}>
        <a className="button" href={to.run(id)}>
          Open the run
        </a>
      </Pending>
    );
  }
  const props = { run, step, view };
  if (previewId && output) return <ScriptReview {...props} previewId={previewId} output={output} />;
  return (
    <>
      <Heading {...props} />
      <main className="page">
        <div className="column narrow stack">
          <Notice tone="info">
            {view.phase === "approval"
              ? "Your approval covers exactly what is shown here. If any of it changes, the step asks again."
              : "This step is not waiting for approval now."}
          </Notice>
          {given(props)}
        </div>
      </main>
    </>
  );
}
