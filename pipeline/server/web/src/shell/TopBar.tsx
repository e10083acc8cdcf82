import { useQuery } from "@tanstack/react-query";
import { Clapperboard, Folder, Kanban, Workflow } from "lucide-react";
import { useState } from "react";
import { queries, useWorkspace } from "../api/queries";
import { Button } from "../ui/Button";
import { count, lastPart } from "../ui/format";
import { go, to, useRoute } from "./route";
import { ThemeMenu } from "./Theme";
import { WorkspaceDialog } from "./WorkspaceDialog";

export function TopBar() {
  const [view] = useRoute().parts;
  const { folder } = useWorkspace();
  const open = useQuery(queries.tasks).data?.filter((task) => task.state === "open").length ?? 0;
  const [showsWorkspace, showWorkspace] = useState(false);
  const current = (...views: string[]) => (views.includes(view ?? "") ? "page" : undefined);
  return (
    <header className="bar top-bar">
      <a className="brand" href={to.home} aria-label="twe home">
        <img src="/icon.svg" alt="" />
        twe
      </a>
      <nav aria-label="Views">
        <a
          href="#/flows"
          aria-current={current("flows", "runs")}
          onClick={(event) => {
            event.preventDefault();
            go(to.canvas());
          }}
        >
          <Workflow />
          Flows
        </a>
        <a href={to.board} aria-current={current("board")}>
          <Kanban />
          Board
          {open > 0 && (
            <span className="tally" aria-label={count(open, "open task")}>
              {open}
            </span>
          )}
        </a>
        <a href={to.library} aria-current={current("library")}>
          <Clapperboard />
          Library
        </a>
      </nav>
      <span className="grow" />
      <Button icon={Folder} look="quiet" label={`Workspace ${lastPart(folder)}`} onClick={() => showWorkspace(true)}>
        {lastPart(folder)}
      </Button>
      <ThemeMenu />
      {showsWorkspace && <WorkspaceDialog onClose={() => showWorkspace(false)} />}
    </header>
  );
}
