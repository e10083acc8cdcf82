import { CalendarClock, Check, Eye, Play, Plus, Square } from "lucide-react";
import { useState } from "react";
import { cache, queries } from "../api/queries";
import type { RunView, StepView, StoredFlow } from "../api/types";
import { AddMenu } from "../canvas/AddMenu";
import { hasUnapplied } from "../review/unapplied";
import { Schedules } from "../schedules/Schedules";
import { go, to } from "../shell/route";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { bind } from "../ui/Form";
import { Menu, MenuItem } from "../ui/Menu";
import { attempt, toast } from "../ui/toasts";
import { useEditor, useFlow } from "./editor";
import { FlowMenu } from "./FlowMenu";
import { findStep, nameOf, stepsOf } from "./graph";
import { RunsMenu } from "./RunsMenu";
import { approve, isOver, runFlow, startAll, stop } from "./steering";
import { nameIn, saveRunToFlow } from "./storage";

/** What was last typed for each flow. */
const inputs = new Map<string, string>();
const SHOWN_APPROVALS = 2;

function Approvals({ run }: { run: RunView }) {
  const { id } = run.run;
  const waiting = run.steps.filter((step) => step.phase === "approval");
  const label = (view: StepView) => {
    const step = findStep(run.flow, view.id);
    return `Approve ${step ? nameOf(step) : view.id}`;
  };
  const decide = async (view: StepView) => {
    if (!hasUnapplied(run, view.id)) return approve(id, view);
    toast("Your edits to the script are not applied yet. Apply or discard them first.", true);
    go(to.review(id, view.id));
  };
  const [first] = waiting;
  const more = waiting.slice(SHOWN_APPROVALS);
  return (
    <>
      {first && waiting.length === 1 && (
        <a className="button" href={to.review(id, first.id)}>
          <Eye />
          Review
        </a>
      )}
      {waiting.slice(0, SHOWN_APPROVALS).map((view) => (
        <Button key={view.id} icon={Check} look="approve" onClick={() => decide(view)}>
          {label(view)}
        </Button>
      ))}
      {more.length > 0 && (
        <Menu align="end" trigger={<button className="button">{more.length} more</button>}>
          {more.map((view) => (
            <MenuItem key={view.id} icon={<Check />} title={label(view)} onSelect={() => decide(view)} />
          ))}
        </Menu>
      )}
    </>
  );
}

/** The flow that a new run starts from while `run` is shown, or nothing if the user thinks better of it. */
async function flowToRun(run: RunView, stored?: StoredFlow) {
  if (!stored) throw new Error("This run’s flow is gone. Save a copy from the flow menu, and run that.");
  if (run.revision === stored.revision) return stored.name;
  const [asSaved, withEdits] = ["Run the flow as saved", "Save to the flow and run"];
  const answer = await ask({
    title: "This run differs from its flow",
    text: "Run all starts a new run from the flow, which does not have what is on the canvas now.",
    answers: [asSaved, withEdits],
  });
  if (answer === withEdits) return (await saveRunToFlow(run.run.id, stored))?.name;
  return answer && stored.name;
}

export function FlowBar({ name, stored, run }: { name: string; stored?: StoredFlow; run?: RunView }) {
  const [editor, flow] = [useEditor(), useFlow()];
  const [input, setInput] = useState(run?.run.input ?? inputs.get(name) ?? "");
  const [showsSchedules, showSchedules] = useState(false);
  const [isStarting, setStarting] = useState(false);
  const isPlan = run?.run.isPlan;
  const start = async () => {
    if (run && isPlan) return startAll(run.run.id);
    await editor.draft.save();
    const chosen = run ? await flowToRun(await cache.query(queries.run(run.run.id)), stored) : String(nameIn(editor));
    if (!chosen) return;
    inputs.set(chosen, input);
    await runFlow(chosen, { input, agent: run?.run.agent ?? undefined });
  };
  const submit = async () => {
    setStarting(true);
    await attempt(start);
    setStarting(false);
  };
  const isWaiting = run?.steps.some((step) => step.phase === "approval");
  return (
    <section className="bar flow-bar" aria-label="Flow bar">
      <FlowMenu name={name} stored={stored} run={run} />
      <RunsMenu name={name} hasFlow={stored !== undefined} run={run} />
      <AddMenu
        trigger={
          <button className="button">
            <Plus />
            Add node
          </button>
        }
      />
      <form
        className="run-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isStarting) void submit();
        }}
      >
        <input
          aria-label="Run input"
          placeholder={flow.inputHint || "Run input: it goes into every step’s prompt"}
          readOnly={isPlan}
          {...bind(input, setInput)}
        />
        <Button
          type="submit"
          icon={Play}
          look={isWaiting ? undefined : "primary"}
          isBusy={isStarting}
          disabled={stepsOf(flow).length === 0}
        >
          Run all
        </Button>
      </form>
      <Button icon={Square} disabled={!run || isOver(run)} onClick={() => run && stop(run.run.id)}>
        Stop
      </Button>
      {run && <Approvals run={run} />}
      <Button icon={CalendarClock} look="quiet" onClick={() => showSchedules(true)}>
        Schedules
      </Button>
      {showsSchedules && <Schedules flow={stored?.name} input={input} onClose={() => showSchedules(false)} />}
    </section>
  );
}
