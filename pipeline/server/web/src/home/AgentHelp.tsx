// The ways to get an agent. The page runs none of them: naming a command is for the terminal alone.

import { useState } from "react";
import { api, body, byName } from "../api/client";
import { useWorkspace } from "../api/queries";
import type { Overview } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Field, Form, bind } from "../ui/Form";
import { Command } from "../ui/Notice";

export const hasAgents = ({ agents, seenAgents }: Overview) =>
  agents.length > 0 || seenAgents.some((it) => it.seen != null);

const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function AgentWays() {
  const { folder } = useWorkspace();
  return (
    <>
      <section className="way">
        <h3>Let twe run one</h3>
        <p className="muted">
          Claude Code, Codex, Gemini CLI, opencode, a model’s API or a local model. Choose in a terminal:
        </p>
        <Command>twe setup</Command>
      </section>
      <section className="way">
        <h3>Connect your own</h3>
        <p className="muted">
          Add this command as an MCP server to an agent that you use, and ask it to work on the board:
        </p>
        <Command>{`twe mcp --workspace ${quoted(folder)}`}</Command>
      </section>
    </>
  );
}

function Token() {
  const [name, setName] = useState("");
  const [token, setToken] = useState<string>();
  const grant = async () => setToken((await body(api.POST("/api/agents/{name}/token", byName(name.trim())))).token);
  return (
    <section className="way">
      <h3>Connect one over HTTP</h3>
      <p className="muted">It sends a token of its own to the REST API, or to MCP at {location.origin}/mcp.</p>
      {token ? (
        <>
          <Command>{token}</Command>
          <small>Copy the token now. It is not shown again.</small>
        </>
      ) : (
        <Form verb="Make a token" className="inline" onSubmit={grant}>
          <Field label="The agent’s name">
            <input required {...bind(name, setName)} />
          </Field>
        </Form>
      )}
    </section>
  );
}

export function AgentHelpDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Add an agent" onClose={onClose}>
      <AgentWays />
      <Token />
    </Dialog>
  );
}
