import { useQuery } from "@tanstack/react-query";
import { Check, ChevronDown, CopyPlus, FilePlus2, Settings2, Sparkles, Trash2, Workflow } from "lucide-react";
import { useState } from "react";
import { queries } from "../api/queries";
import type { Flow, RunView, StoredFlow } from "../api/types";
import { go, to } from "../shell/route";
import { Dialog, confirmed } from "../ui/Dialog";
import { Checkbox, Field, Form, bind } from "../ui/Form";
import { count } from "../ui/format";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { useEditor, useFlow } from "./editor";
import { createFlow, deleteFlow } from "./storage";

interface DetailsProps {
  title: string;
  verb: string;
  flow: Flow;
  onSave: (flow: Flow) => unknown;
  onClose: () => void;
}

function Details({ title, verb, flow: first, onSave, onClose }: DetailsProps) {
  const [flow, setFlow] = useState(first);
  const text = (key: "title" | "description" | "inputHint") =>
    bind(flow[key] ?? "", (value) => setFlow({ ...flow, [key]: value }));
  const submit = async () => {
    await onSave(flow);
    onClose();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <Form verb={verb} onSubmit={submit}>
        <Field label="Title">
          <input required data-autofocus {...text("title")} />
        </Field>
        <Field label="Description">
          <textarea rows={2} {...text("description")} />
        </Field>
        <Field label="What the run input is" hint="Shown in the empty input, such as “The question to research”.">
          <input {...text("inputHint")} />
        </Field>
        <Checkbox
          label="Give each run a git worktree of its own"
          checked={flow.worktree ?? false}
          onChange={(worktree) => setFlow({ ...flow, worktree })}
        />
      </Form>
    </Dialog>
  );
}

export function FlowMenu({ name, stored, run }: { name: string; stored?: StoredFlow; run?: RunView }) {
  const [editor, flow] = [useEditor(), useFlow()];
  const flows = useQuery(queries.flows).data ?? [];
  const [dialog, setDialog] = useState<"new" | "copy" | "details">();
  const title = flow.title || name;
  const close = () => setDialog(undefined);
  const create = async (made: Flow) => go(to.flow((await createFlow(made, made.title ?? "")).name));
  const remove = async () => {
    if (await confirmed(`Delete ${title}?`, "Its files are removed. Its runs and videos stay.", "Delete flow"))
      await deleteFlow(name);
  };
  const list = (label: string, isStarter: boolean) => {
    const listed = flows.filter((it) => it.isStarter === isStarter);
    return (
      listed.length > 0 && (
        <MenuGroup label={label}>
          {listed.map((it) => (
            <MenuItem
              key={it.name}
              icon={isStarter ? <Sparkles /> : <Workflow />}
              title={it.title}
              detail={it.error ?? (it.owner ? `Made by ${it.owner}` : it.description || count(it.steps, "step"))}
              aside={it.name === name && <Check />}
              onSelect={() => go(to.flow(it.name))}
            />
          ))}
        </MenuGroup>
      )
    );
  };
  const trigger = (
    <button className="button quiet flow-title" aria-label={`Flow menu: ${title}`}>
      <span className="clipped">{title}</span>
      <ChevronDown />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        <MenuGroup>
          <MenuItem icon={<FilePlus2 />} title="New flow" onSelect={() => setDialog("new")} />
          <MenuItem icon={<CopyPlus />} title="Save a copy" onSelect={() => setDialog("copy")} />
          <MenuItem icon={<Settings2 />} title="Flow settings" onSelect={() => setDialog("details")} />
          {!run && stored?.isStarter === false && <MenuItem icon={<Trash2 />} title="Delete flow" onSelect={remove} />}
        </MenuGroup>
        {list("Your flows", false)}
        {list("Starters", true)}
      </Menu>
      {dialog === "new" && <Details title="New flow" verb="Create" flow={{}} onSave={create} onClose={close} />}
      {dialog === "copy" && (
        <Details
          title="Save a copy"
          verb="Save"
          flow={{ ...flow, title: `${title} copy` }}
          onSave={create}
          onClose={close}
        />
      )}
      {dialog === "details" && (
        <Details
          title="Flow settings"
          verb="Save"
          flow={{ ...flow, title }}
          onSave={(made) => editor.edit(({ steps }) => ({ ...made, steps }))}
          onClose={close}
        />
      )}
    </>
  );
}
