// Under the flow bar while a run is shown: where it stands, and that the canvas edits its own copy.

import { PencilRuler, Play, Save } from "lucide-react";
import { useState } from "react";
import { useWorkspace } from "../api/queries";
import type { RunView, StoredFlow } from "../api/types";
import { AgentHelpDialog, hasAgents } from "../home/AgentHelp";
import { go, to } from "../shell/route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Notice, When } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { useEditor } from "./editor";
import { findStep, nameOf } from "./graph";
import { runName } from "./RunsMenu";
import { startAll } from "./steering";
import { saveRunToFlow } from "./storage";

function Holdup({ run }: { run: RunView }) {
  const [editor, workspace] = [useEditor(), useWorkspace()];
  const [showsHelp, showHelp] = useState(false);
  const failed = run.steps.find((step) => step.phase === "failed");
  const step = failed && findStep(run.flow, failed.id);
  if (step && run.run.state === "failed") {
    return (
      <Notice
        tone="bad"
        actions={
          <Button small onClick={() => editor.show([step.id])}>
            Show the step
          </Button>
        }
      >
        The run is paused: <b>{nameOf(step)}</b> failed. Fix the cause, then click ▶ on its node.
      </Notice>
    );
  }
  if (hasAgents(workspace) || !run.steps.some((it) => it.phase === "posted")) return null;
  return (
    <Notice
      tone="info"
      actions={
        <Button small onClick={() => showHelp(true)}>
          Set up an agent
        </Button>
      }
    >
      No agent is set up, so the task waits on the board. You can also answer it yourself, from its node.
      {showsHelp && <AgentHelpDialog onClose={() => showHelp(false)} />}
    </Notice>
  );
}

export function RunStrip({ run, stored }: { run: RunView; stored?: StoredFlow }) {
  const { id, state, created, startedBy, worktree } = run.run;
  const done = run.steps.filter((step) => step.phase === "done").length;
  const saveToFlow = async (target: StoredFlow) => {
    const saved = await saveRunToFlow(id, target);
    if (saved && target.isStarter) go(to.flow(saved.name));
    else if (saved) toast("The flow now has this run’s edits.");
  };
  return (
    <>
      <section className="bar run-strip" aria-label="Run">
        <b>{runName(run.run)}</b>
        <Badge state={state} />
        <span className="muted">
          {done} of {run.steps.length} done · <When millis={created} />
          {startedBy && ` · by ${startedBy}`}
          {worktree && ` · on branch ${worktree.branch}`}
        </span>
        {state === "stopped" && (
          <Button small icon={Play} onClick={() => startAll(id)}>
            Resume
          </Button>
        )}
        <span className="grow" />
        <span className="muted clipped">Edits here change only this run’s copy, which Run again reads.</span>
        {stored && stored.revision !== run.revision && (
          <Button small icon={Save} onClick={() => saveToFlow(stored)}>
            {stored.isStarter ? "Save as your own flow" : "Save to the flow too"}
          </Button>
        )}
        {stored && (
          <a className="button small quiet" href={to.flow(stored.name)}>
            <PencilRuler />
            Edit the flow
          </a>
        )}
      </section>
      <Holdup run={run} />
    </>
  );
}
