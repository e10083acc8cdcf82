import { useState } from "react";
import { useWorkspace } from "../api/queries";
import type { Mode, Step } from "../api/types";
import { AgentSelect } from "../board/AgentSelect";
import { useEditor, useFlow } from "../flows/editor";
import { earlier, isRender, isTask, nameOf } from "../flows/graph";
import { MODES } from "../flows/kinds";
import { ApproveToggle } from "../flows/StepControls";
import { ImagePicker, useDrop } from "../ui/files";
import { Checkbox, Choice, Field, bind } from "../ui/Form";
import { Wires } from "./Wires";

const STARTS = [
  ["all", "After all inputs"],
  ["first", "After the first input"],
] as const;
const WRITERS = [
  [false, "Fixed text"],
  [true, "Written by an agent"],
] as const;
const NO_AGENT = { agent: undefined, mode: undefined, template: undefined, context: undefined };
const MAX_SEND_BACKS = 20;

function Images({ step }: { step: Step }) {
  const editor = useEditor();
  const add = (files: File[]) => editor.addImages(step.id, files);
  return (
    <>
      <div className="field" {...useDrop(add)}>
        <span className="label">Images</span>
        <ImagePicker images={step.images ?? []} onAdd={add} onChange={(images) => editor.set(step.id, { images })} />
        <small>Up to four. You can also drop them here or on the node.</small>
      </div>
      <Checkbox
        label="The run may go on without any"
        checked={step.optional ?? false}
        onChange={(optional) => editor.set(step.id, { optional })}
      />
    </>
  );
}

function Prompt({ step }: { step: Step }) {
  const editor = useEditor();
  const [label, hint] = isTask(step)
    ? ["Prompt", "The agent also gets the run’s input and every earlier result."]
    : isRender(step)
      ? ["Script", "Leave it empty to render the script that is wired in."]
      : ["Text", "Later steps get it as it is. A script here can go straight to a render."];
  return (
    <Field label={label} hint={hint}>
      <textarea
        className={isRender(step) ? "code" : undefined}
        rows={isRender(step) ? 3 : 6}
        {...bind(step.prompt ?? "", (prompt) => editor.set(step.id, { prompt }, "prompt"))}
      />
    </Field>
  );
}

function Briefing({ step }: { step: Step }) {
  const editor = useEditor();
  const { templates } = useWorkspace();
  // While it is typed, it keeps the empty lines that the step does not.
  const [typed, setTyped] = useState<string>();
  const setContext = (text: string) => {
    setTyped(text);
    editor.set(
      step.id,
      {
        context: text
          .split("\n")
          .map((glob) => glob.trim())
          .filter(Boolean),
      },
      "context",
    );
  };
  return (
    <>
      <Field label="Mode" hint={MODES[step.mode ?? "board"].about}>
        <select {...bind(step.mode ?? "board", (mode) => editor.set(step.id, { mode: mode as Mode }))}>
          {Object.entries(MODES).map(([mode, { label }]) => (
            <option key={mode} value={mode}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Instructions" hint="A template that tells the agent its role.">
        <select {...bind(step.template ?? "", (template) => editor.set(step.id, { template: template || undefined }))}>
          <option value="">The default</option>
          {[...new Set([...templates, step.template])].map((name) => name && <option key={name}>{name}</option>)}
        </select>
      </Field>
      <Field label="Files to read" hint="One glob a line, such as docs/*.md.">
        <textarea
          className="code"
          rows={2}
          onBlur={() => setTyped(undefined)}
          {...bind(typed ?? step.context?.join("\n") ?? "", setContext)}
        />
      </Field>
    </>
  );
}

function SendingBack({ step }: { step: Step }) {
  const editor = useEditor();
  const writers = earlier(useFlow(), step.id).filter(isTask);
  const setLimit = (text: string) => {
    const sendBack = text ? Math.min(MAX_SEND_BACKS, Math.max(0, Math.round(Number(text)))) : undefined;
    editor.set(step.id, { sendBack }, "sendBack");
  };
  const isLost = step.sendBackTo && !writers.some(({ id }) => id === step.sendBackTo);
  return (
    <>
      <Field label="Send work back to" hint="After a failed check, or your note in a review.">
        <select {...bind(step.sendBackTo ?? "", (id) => editor.set(step.id, { sendBackTo: id || undefined }))}>
          <option value="">The step that wrote it</option>
          {writers.map((it) => (
            <option key={it.id} value={it.id}>
              {nameOf(it)}
            </option>
          ))}
          {isLost && <option>{step.sendBackTo}</option>}
        </select>
      </Field>
      <Field label="Times to send back, at most">
        <input type="number" min={0} max={MAX_SEND_BACKS} placeholder="3" {...bind(step.sendBack ?? "", setLimit)} />
      </Field>
    </>
  );
}

export function StepSettings({ step }: { step: Step }) {
  const editor = useEditor();
  const sendsBack = isRender(step) || step.approve || Boolean(step.sendBackTo);
  return (
    <>
      <Field label="Name">
        <input placeholder={step.id} {...bind(step.title ?? "", (title) => editor.set(step.id, { title }, "title"))} />
      </Field>
      {step.type === "text" && (
        <Choice
          label="Source"
          isBare
          options={WRITERS}
          value={step.written ?? false}
          onChange={(written) => editor.set(step.id, { written, ...(!written && NO_AGENT) })}
        />
      )}
      {step.type === "image" ? <Images step={step} /> : <Prompt step={step} />}
      {isTask(step) && <AgentSelect value={step.agent} onChange={(agent) => editor.set(step.id, { agent })} />}
      <div className="field">
        <div className="row spread">
          <span className="label">Approval</span>
          <ApproveToggle step={step} />
        </div>
        {step.approve && <small>It waits until you click Approve {nameOf(step)} in the flow bar.</small>}
      </div>
      {step.type !== "image" && (
        <Choice
          label="When it starts"
          options={STARTS}
          value={step.start ?? "all"}
          onChange={(start) => editor.set(step.id, { start })}
        />
      )}
      <Wires step={step} />
      {(isTask(step) || sendsBack) && (
        <details>
          <summary>More settings</summary>
          <div className="stack">
            {isTask(step) && <Briefing step={step} />}
            {sendsBack && <SendingBack step={step} />}
          </div>
        </details>
      )}
    </>
  );
}
