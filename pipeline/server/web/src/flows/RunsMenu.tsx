import { useQuery } from "@tanstack/react-query";
import { History, PencilRuler, Trash2 } from "lucide-react";
import { queries } from "../api/queries";
import type { RunInfo, RunView } from "../api/types";
import { go, to } from "../shell/route";
import { Badge } from "../ui/Badge";
import { confirmed } from "../ui/Dialog";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { When } from "../ui/Notice";
import { isOver } from "./steering";
import { deleteRun } from "./storage";

export const runName = (run: RunInfo) => `${run.isPlan ? "Plan" : "Run"} ${run.id}`;

function Runs({ label, runs }: { label: string; runs: RunInfo[] }) {
  if (runs.length === 0) return null;
  return (
    <MenuGroup label={label}>
      {runs.map((run) => (
        <MenuItem
          key={run.id}
          title={run.input || run.title}
          detail={
            <>
              {runName(run)} · {run.title} · <When millis={run.created} />
            </>
          }
          aside={<Badge state={run.state} />}
          onSelect={() => go(to.run(run.id))}
        />
      ))}
    </MenuGroup>
  );
}

function AllRuns({ name }: { name: string }) {
  const own = useQuery(queries.runsOf(name)).data ?? [];
  const others = useQuery(queries.runs).data?.filter((run) => run.flow !== name) ?? [];
  return (
    <>
      {own.length === 0 && <p className="menu-label">This flow has not been run yet.</p>}
      <Runs label="Runs of this flow" runs={own} />
      <Runs label="Other runs and plans" runs={others} />
    </>
  );
}

export function RunsMenu({ name, hasFlow, run }: { name: string; hasFlow: boolean; run?: RunView }) {
  const remove = async (shown: RunView) => {
    const text = "Its results are removed. Its videos stay in the library.";
    if (await confirmed(`Delete ${runName(shown.run).toLowerCase()}?`, text, "Delete run")) await deleteRun(shown);
  };
  return (
    <Menu
      trigger={
        <button className="button quiet">
          <History />
          Runs
        </button>
      }
    >
      {run && (
        <MenuGroup>
          <MenuItem
            icon={<PencilRuler />}
            title="Edit the flow"
            disabled={!hasFlow}
            onSelect={() => go(to.flow(name))}
          />
          <MenuItem icon={<Trash2 />} title="Delete this run" disabled={!isOver(run)} onSelect={() => remove(run)} />
        </MenuGroup>
      )}
      <AllRuns name={name} />
    </Menu>
  );
}
