import { Bot, Cpu, Plug, Plus, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, byName } from "../api/client";
import { useWorkspace } from "../api/queries";
import type { Task } from "../api/types";
import { AgentHelpDialog } from "../home/AgentHelp";
import { Button } from "../ui/Button";
import { confirmed } from "../ui/Dialog";
import { count } from "../ui/format";
import { Notice, When } from "../ui/Notice";

async function revoke(name: string) {
  if (
    await confirmed(`Revoke the token of ${name}?`, "It can no longer use the API or MCP over HTTP.", "Revoke token")
  ) {
    await api.DELETE("/api/agents/{name}/token", byName(name));
  }
}

export function Agents({ tasks }: { tasks: Task[] }) {
  const { agents, seenAgents, agentsError } = useWorkspace();
  const [showsHelp, showHelp] = useState(false);
  const outside = seenAgents.filter(({ name }) => !agents.some((agent) => agent.name === name));
  const row = (name: string, Icon: LucideIcon, detail: ReactNode, isDefault?: boolean) => {
    const held = tasks.filter((task) => task.state === "claimed" && task.holder === name).length;
    return (
      <li key={name} className="row">
        <span className="kind-icon">
          <Icon />
        </span>
        <span className="lines">
          <b className="clipped">
            {name}
            {isDefault && <small> · default</small>}
          </b>
          <small className="clipped">{detail}</small>
        </span>
        {held > 0 && <span className="badge is-info">{count(held, "task")}</span>}
        {seenAgents.some((seen) => seen.name === name && seen.tokens > 0) && (
          <Button small look="quiet" label={`Revoke the token of ${name}`} onClick={() => revoke(name)}>
            Revoke
          </Button>
        )}
      </li>
    );
  };
  return (
    <section className="agents" aria-label="Agents">
      <header className="row spread">
        <h2>Agents</h2>
        <Button small look="quiet" icon={Plus} onClick={() => showHelp(true)}>
          Add an agent
        </Button>
      </header>
      {agentsError && <Notice tone="bad">{agentsError}</Notice>}
      <ul className="stack scrolls">
        {agents.map((it) => row(it.name, it.isModel ? Cpu : Bot, it.description, it.isDefault))}
        {outside.map((it) =>
          row(
            it.name,
            Plug,
            it.seen == null ? (
              "Has not connected yet"
            ) : (
              <>
                Seen <When millis={it.seen} />
              </>
            ),
          ),
        )}
      </ul>
      {agents.length + outside.length === 0 && (
        <p className="muted">No agent is set up, so tasks wait until you answer them.</p>
      )}
      {showsHelp && <AgentHelpDialog onClose={() => showHelp(false)} />}
    </section>
  );
}
