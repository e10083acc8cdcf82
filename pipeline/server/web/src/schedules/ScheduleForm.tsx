import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, byId } from "../api/client";
import { queries, useWorkspace } from "../api/queries";
import type { Action, Schedule } from "../api/types";
import { AgentSelect } from "../board/AgentSelect";
import { VIDEO_STARTER } from "../shell/route";
import { Dialog } from "../ui/Dialog";
import { Choice, Field, Form, bind } from "../ui/Form";
import { sentence } from "../ui/format";

export const ACTIONS = { run_flow: "Run flow", create_task: "Create task", post_message: "Post message" };
const REPEATS = [null, "hourly", "daily", "weekly"];
const HOUR_MS = 3_600_000;

export const repeatName = (every?: string | null) =>
  !every ? "Once" : every.endsWith("ly") ? sentence(every) : `Every ${every}`;

/** On the zone's clock, as `2027-03-01T09:00`, which Swedish writes but for the T. */
const nextHour = (timeZone: string) =>
  `${new Date(Date.now() + HOUR_MS).toLocaleString("sv", { timeZone }).slice(0, 13).replace(" ", "T")}:00`;

function ActionFields({ action, onChange }: { action: Action; onChange: (action: Action) => void }) {
  const flows = useQuery(queries.flows).data ?? [];
  switch (action.type) {
    case "run_flow":
      return (
        <>
          <Field label="Flow">
            <select {...bind(action.flow, (flow) => onChange({ ...action, flow }))}>
              {!flows.some(({ name }) => name === action.flow) && <option>{action.flow}</option>}
              {flows.map(({ name, title }) => (
                <option key={name} value={name}>
                  {title}
                </option>
              ))}
            </select>
          </Field>
          <Field label="Run input">
            <textarea rows={2} {...bind(action.input ?? "", (input) => onChange({ ...action, input }))} />
          </Field>
        </>
      );
    case "create_task":
      return (
        <>
          <Field label="Prompt">
            <textarea
              rows={2}
              required
              {...bind(action.task.prompt, (prompt) => onChange({ ...action, task: { ...action.task, prompt } }))}
            />
          </Field>
          <AgentSelect
            value={action.task.agent}
            onChange={(agent) => onChange({ ...action, task: { ...action.task, agent } })}
          />
        </>
      );
    case "post_message":
      return (
        <Field label="Message">
          <textarea rows={2} required {...bind(action.text, (text) => onChange({ ...action, text }))} />
        </Field>
      );
  }
}

export function ScheduleForm({
  old,
  flow = VIDEO_STARTER,
  input,
  onClose,
}: {
  old?: Schedule;
  flow?: string;
  input: string;
  onClose: () => void;
}) {
  const ownZone = useWorkspace().timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [type, setType] = useState(old?.action.type ?? "run_flow");
  const [actions, setActions] = useState<Record<Action["type"], Action>>({
    run_flow: { type: "run_flow", flow, input },
    create_task: { type: "create_task", task: { prompt: "" } },
    post_message: { type: "post_message", text: "" },
    ...(old && { [old.action.type]: old.action }),
  });
  const [timetable, setTimetable] = useState(
    () => old?.timetable ?? { start: nextHour(ownZone), every: null, timeZone: ownZone },
  );
  const zone = timetable.timeZone ?? ownZone;
  const repeats = [...new Set([...REPEATS, old?.timetable.every ?? null])].map(
    (every) => [every, repeatName(every)] as const,
  );
  const save = () => {
    const body = { action: actions[type], timetable, paused: old?.paused };
    return (
      old ? api.PUT("/api/schedules/{id}", { ...byId(old.id), body }) : api.POST("/api/schedules", { body })
    ).then(onClose);
  };
  return (
    <Dialog title={old ? "Edit schedule" : "New schedule"} onClose={onClose}>
      <Form verb="Save schedule" onSubmit={save}>
        <Choice
          label="What it does"
          options={Object.entries(ACTIONS) as [Action["type"], string][]}
          value={type}
          onChange={setType}
        />
        <ActionFields action={actions[type]} onChange={(action) => setActions({ ...actions, [type]: action })} />
        <Choice
          label="Repeat"
          options={repeats}
          value={timetable.every ?? null}
          onChange={(every) => setTimetable({ ...timetable, every })}
        />
        <div className="pair">
          <Field label={timetable.every ? "First time" : "Time"}>
            <input
              type="datetime-local"
              required
              {...bind(timetable.start.slice(0, 16), (start) => setTimetable({ ...timetable, start }))}
            />
          </Field>
          <Field label="Time zone">
            <select {...bind(zone, (timeZone) => setTimetable({ ...timetable, timeZone }))}>
              {[...new Set([ownZone, zone, ...Intl.supportedValuesOf("timeZone")])].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
        </div>
      </Form>
    </Dialog>
  );
}
