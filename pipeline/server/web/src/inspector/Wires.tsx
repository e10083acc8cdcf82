// A step's wires as lists, so that all wiring can be done without a mouse.

import { Plus, X } from "lucide-react";
import { useWorkspace } from "../api/queries";
import type { Step } from "../api/types";
import { useEditor, useFlow } from "../flows/editor";
import { connect, nameOf, refusals, stepsOf, wireId } from "../flows/graph";
import { KindIcon, kindOf } from "../flows/kinds";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";

function Side({ step, end }: { step: Step; end: "source" | "target" }) {
  const [editor, flow] = [useEditor(), useFlow()];
  const kinds = useWorkspace().stepTypes;
  const ends = (other: Step): [Step, Step] => (end === "source" ? [step, other] : [other, step]);
  const isWired = (other: Step) => ends(other)[1].inputs?.includes(ends(other)[0].id) ?? false;
  const others = stepsOf(flow).filter((other) => other.id !== step.id);
  const free = others.filter((other) => !isWired(other));
  const refused = refusals(flow, kinds, step.id, end);
  const [label, verb] = end === "target" ? ["Comes after", "Wire from a step"] : ["Leads to", "Wire to a step"];
  const trigger = (
    <button className="button small quiet" disabled={free.length === 0}>
      <Plus />
      {verb}
    </button>
  );
  return (
    <div className="field" role="group" aria-label={label}>
      <div className="row spread">
        <span className="muted">{label}</span>
        <Menu trigger={trigger} align="end">
          {free.map((other) => (
            <MenuItem
              key={other.id}
              icon={<KindIcon kind={kindOf(kinds, other.type)} />}
              title={nameOf(other)}
              detail={refused.get(other.id)}
              disabled={refused.has(other.id)}
              onSelect={() => editor.edit((it) => connect(it, ends(other)[0].id, ends(other)[1].id))}
            />
          ))}
        </Menu>
      </div>
      {others.filter(isWired).map((other) => {
        const [from, to] = ends(other);
        return (
          <div key={other.id} className={`wire-row wire-${kindOf(kinds, from.type).putsOut}`}>
            <span className="clipped grow">{nameOf(other)}</span>
            <Button
              small
              look="quiet"
              icon={X}
              label={`Remove the wire from ${nameOf(from)} to ${nameOf(to)}`}
              onClick={() => editor.remove(new Set([wireId(from.id, to.id)]))}
            />
          </div>
        );
      })}
    </div>
  );
}

export function Wires({ step }: { step: Step }) {
  return (
    <section className="field ruled" aria-label="Wires">
      <span className="label">Wires</span>
      {step.type !== "image" && <Side step={step} end="target" />}
      <Side step={step} end="source" />
    </section>
  );
}
