import { useQuery } from "@tanstack/react-query";
import { CalendarClock, ListTodo, MessageSquare, Pause, Pencil, Play, Plus, Trash2, Workflow } from "lucide-react";
import { useState } from "react";
import { api, byId } from "../api/client";
import { queries } from "../api/queries";
import type { Schedule } from "../api/types";
import { Button } from "../ui/Button";
import { Dialog, confirmed } from "../ui/Dialog";
import { count, moment, sentence } from "../ui/format";
import { Empty, Pending, When } from "../ui/Notice";
import { ACTIONS, ScheduleForm, repeatName } from "./ScheduleForm";

const ICONS = { run_flow: Workflow, create_task: ListTodo, post_message: MessageSquare };

function Row({ schedule, onEdit }: { schedule: Schedule; onEdit: () => void }) {
  const { id, action, timetable, paused, next, firings, error } = schedule;
  const flows = useQuery(queries.flows).data;
  const Icon = ICONS[action.type];
  const subject =
    action.type === "run_flow"
      ? [flows?.find((it) => it.name === action.flow)?.title ?? action.flow, action.input].filter(Boolean).join(", ")
      : action.type === "create_task"
        ? action.task.title || action.task.prompt
        : action.text;
  const toggle = () => api.PUT("/api/schedules/{id}", { ...byId(id), body: { action, timetable, paused: !paused } });
  const remove = async () => {
    if (await confirmed("Delete this schedule?", "What it has started already goes on.", "Delete schedule"))
      await api.DELETE("/api/schedules/{id}", byId(id));
  };
  return (
    <li className="row">
      <span className="kind-icon">
        <Icon />
      </span>
      <span className="lines">
        <b className="clipped">
          {ACTIONS[action.type]}: {subject}
        </b>
        <small>
          {repeatName(timetable.every)} ·{" "}
          {next == null ? (
            paused ? (
              "paused"
            ) : (
              "over"
            )
          ) : (
            <>
              next <When millis={next} />, {moment(next, timetable.timeZone)} ({timetable.timeZone})
            </>
          )}
          {firings > 0 && ` · fired ${count(firings, "time")}`}
        </small>
        {error && <small className="is-bad">{sentence(error)}</small>}
      </span>
      {(paused || next != null) && (
        <Button look="quiet" icon={paused ? Play : Pause} label={paused ? "Resume" : "Pause"} onClick={toggle} />
      )}
      <Button look="quiet" icon={Pencil} label="Edit" onClick={onEdit} />
      <Button look="quiet" icon={Trash2} label="Delete" onClick={remove} />
    </li>
  );
}

/** `flow` and `input` are what a new schedule starts with. */
export function Schedules({ flow, input, onClose }: { flow?: string; input: string; onClose: () => void }) {
  const { data: schedules, error } = useQuery(queries.schedules);
  const [editing, setEditing] = useState<{ old?: Schedule }>();
  return (
    <Dialog title="Schedules" width="wide" onClose={onClose}>
      {!schedules ? (
        <Pending error={error} />
      ) : schedules.length === 0 ? (
        <Empty icon={CalendarClock} title="Nothing is scheduled">
          <p>Run a flow, create a task or post a message at a time that you pick.</p>
        </Empty>
      ) : (
        <ul className="card rows">
          {schedules.map((it) => (
            <Row key={it.id} schedule={it} onEdit={() => setEditing({ old: it })} />
          ))}
        </ul>
      )}
      <footer className="actions">
        <small className="grow">
          Schedules fire while twe runs. One that missed its time fires once when twe is back.
        </small>
        <Button icon={Plus} look="primary" data-autofocus onClick={() => setEditing({})}>
          New schedule
        </Button>
      </footer>
      {editing && <ScheduleForm old={editing.old} flow={flow} input={input} onClose={() => setEditing(undefined)} />}
    </Dialog>
  );
}
