import { useWorkspace } from "../api/queries";
import { Field, bind } from "../ui/Form";

export function AgentSelect({ value, onChange }: { value?: string | null; onChange: (agent?: string) => void }) {
  const { agents, seenAgents } = useWorkspace();
  const names = new Set([...agents, ...seenAgents].map((agent) => agent.name).concat(value || []));
  return (
    <Field label="Agent">
      <select {...bind(value ?? "", (name) => onChange(name || undefined))}>
        <option value="">Any available agent</option>
        {[...names].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </Field>
  );
}
