import { useQuery } from "@tanstack/react-query";
import { Check, Eye, Send } from "lucide-react";
import { useState } from "react";
import { queries } from "../api/queries";
import type { RunView, Step, StepView } from "../api/types";
import { Notes } from "../board/Notes";
import { findStep } from "../flows/graph";
import { addTurn, complete } from "../flows/steering";
import { to } from "../shell/route";
import { Button } from "../ui/Button";
import { Field, Form, bind } from "../ui/Form";
import { elapsed, usageLine } from "../ui/format";
import { ResultView, TextBlock } from "../ui/Media";
import { Pending, Progress, When } from "../ui/Notice";

interface Props {
  run: RunView;
  view: StepView;
}

const TEXT_LABELS: Partial<Record<Step["type"], string>> = { preview: "Findings", video: "Caption" };

function Chat({ run, view, step }: Props & { step: Step }) {
  const [text, setText] = useState("");
  const turns = [{ role: "user", text: step.prompt ?? "" }, ...(step.turns ?? [])];
  // A reply reaches the step's file after it reaches its result.
  if (view.phase === "chatting" && view.output && turns.at(-1)?.role === "user")
    turns.push({ role: "agent", text: view.output.text });
  const canEnd = view.phase === "chatting" || (view.phase === "failed" && view.output);
  const end = (
    <Button icon={Check} disabled={!canEnd} onClick={() => complete(run.run.id, step.id)}>
      Complete
    </Button>
  );
  return (
    <>
      <ol className="chat" aria-label="Turns">
        {turns.map((turn, at) => (
          <li key={at} className={turn.role}>
            <small>{turn.role === "user" ? "You" : (view.agent ?? "Agent")}</small>
            <p className="prose">{turn.text}</p>
          </li>
        ))}
      </ol>
      <Form
        verb="Send"
        icon={Send}
        others={end}
        disabled={!["chatting", "done", "failed"].includes(view.phase)}
        onSubmit={() => addTurn(run.run.id, step.id, text).then(() => setText(""))}
      >
        <Field label="Your reply">
          <textarea rows={3} required {...bind(text, setText)} />
        </Field>
      </Form>
    </>
  );
}

export function StepResult({ run, view }: Props) {
  // The run's, since replies are no edit and so do not reach the draft.
  const step = findStep(run.flow, view.id);
  const { output, started, finished, usage, agent } = view;
  if (!step) return null;
  const isInteractive = step.mode === "interactive_agent" && view.phase === "running";
  return (
    <>
      {view.phase === "running" && <Progress value={view.progress} label={view.activity} />}
      {isInteractive && (
        <Button icon={Check} onClick={() => complete(run.run.id, step.id)}>
          Complete
        </Button>
      )}
      <Notes feedback={view.feedback} />
      {step.mode === "chat" ? (
        <Chat run={run} view={view} step={step} />
      ) : output ? (
        <ResultView output={output} textLabel={TEXT_LABELS[step.type]} />
      ) : (
        <p className="muted">There is no result yet.</p>
      )}
      {step.type === "preview" && output && (
        <a className="button" href={to.review(run.run.id, step.id)}>
          <Eye />
          Open the draft and its script
        </a>
      )}
      {started != null && (
        <small>
          Started <When millis={started} />
          {agent && ` by ${agent}`}
          {finished != null && finished >= started && `, and took ${elapsed((finished - started) / 1000)}`}
          {usage && (
            <>
              <br />
              {usageLine(usage)}
            </>
          )}
        </small>
      )}
    </>
  );
}

export function StepLog({ run, view }: Props) {
  const { data, error } = useQuery(queries.artifacts(run.run.id, view.id));
  if (!data) return <Pending error={error} />;
  if (!data.briefing && !data.log) return <p className="muted">No agent has been briefed for this step yet.</p>;
  return (
    <>
      {data.log && <TextBlock label="Log" text={data.log} isCode />}
      {data.briefing && <TextBlock label="Briefing" text={data.briefing} isCode />}
      <small className="prose">Kept in {data.folder}</small>
    </>
  );
}
