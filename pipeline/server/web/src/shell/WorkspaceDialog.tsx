import { useState } from "react";
import { api } from "../api/client";
import { useWorkspace } from "../api/queries";
import { Dialog } from "../ui/Dialog";
import { Field, Form, bind } from "../ui/Form";
import { Command } from "../ui/Notice";

export function WorkspaceDialog({ onClose }: { onClose: () => void }) {
  const { folder, version, settings } = useWorkspace();
  const [slots, setSlots] = useState(String(settings.slots));
  const [lease, setLease] = useState(String(settings.lease));
  const save = () => api.PUT("/api/settings", { body: { slots: Number(slots), lease: Number(lease) } }).then(onClose);
  const about = (
    <small className="grow">
      twe {version} ·{" "}
      <a href="/licenses.txt" target="_blank">
        Licences
      </a>
    </small>
  );
  return (
    <Dialog title="Workspace" onClose={onClose}>
      <Form verb="Save" onSubmit={save} others={about}>
        <div className="field">
          <span className="label">Folder</span>
          <Command>{folder}</Command>
          <small>Flows, runs and videos are kept in its .twe folder.</small>
        </div>
        <Field label="Steps at once" hint="Across all runs, so that one big flow does not take every agent.">
          <input type="number" min={1} max={256} required {...bind(slots, setSlots)} />
        </Field>
        <Field
          label="Lease in seconds"
          hint="A claimed task goes back on the board if its agent is silent for this long."
        >
          <input type="number" min={1} max={86400} required {...bind(lease, setLease)} />
        </Field>
      </Form>
    </Dialog>
  );
}
