import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { queries } from "../api/queries";
import type { Task } from "../api/types";
import { go, to, useTitle } from "../shell/route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Form, bind } from "../ui/Form";
import { gist } from "../ui/format";
import { Pending, When } from "../ui/Notice";
import { Agents } from "./Agents";
import { AgentSelect } from "./AgentSelect";
import { Messages } from "./Messages";
import { TaskDialog, whoHas } from "./TaskDialog";

const LANES: { title: string; states: Task["state"][]; empty: string }[] = [
  { title: "Open", states: ["open"], empty: "Tasks wait here until an agent claims them, or you answer them." },
  { title: "In progress", states: ["claimed"], empty: "No agent is working on a task." },
  { title: "Finished", states: ["done", "failed"], empty: "The latest results show here." },
];

function NewTask({ onClose }: { onClose: () => void }) {
  const [prompt, setPrompt] = useState("");
  const [title, setTitle] = useState("");
  const [agent, setAgent] = useState<string>();
  return (
    <Dialog title="New task" onClose={onClose}>
      <Form
        verb="Create task"
        onSubmit={() => api.POST("/api/tasks", { body: { prompt, title, agent } }).then(onClose)}
      >
        <Field label="Prompt">
          <textarea rows={5} required data-autofocus {...bind(prompt, setPrompt)} />
        </Field>
        <Field label="Title">
          <input placeholder="The prompt’s first line" {...bind(title, setTitle)} />
        </Field>
        <AgentSelect value={agent} onChange={setAgent} />
      </Form>
    </Dialog>
  );
}

function TaskCard({ task }: { task: Task }) {
  const text = task.error ?? task.output?.text ?? task.brief.prompt ?? "";
  return (
    <a className="card task" href={to.task(task.id)}>
      <span className="row spread">
        <b className="clipped">{task.title}</b>
        {task.state !== "open" && <Badge state={task.state} />}
      </span>
      {text !== task.title && <span className="excerpt short muted">{gist(text)}</span>}
      <small>
        {whoHas(task)}
        {task.run != null && ` · run ${task.run}`} · <When millis={task.finished ?? task.created} />
      </small>
    </a>
  );
}

export function Board({ taskId }: { taskId?: number }) {
  const { data: tasks, error } = useQuery(queries.tasks);
  const [isAdding, setAdding] = useState(false);
  useTitle("Board");
  return (
    <main className="board">
      <div className="board-tasks">
        <header className="page-heading">
          <span className="lines">
            <h1>Board</h1>
            <span className="muted">Each agent step of a run becomes a task here.</span>
          </span>
          <Button icon={Plus} look="primary" onClick={() => setAdding(true)}>
            New task
          </Button>
        </header>
        {!tasks ? (
          <Pending error={error} />
        ) : (
          <div className="lanes">
            {LANES.map(({ title, states, empty }) => {
              const own = tasks.filter((task) => states.includes(task.state));
              return (
                <section key={title} className="lane" aria-label={title}>
                  <h2 className="row">
                    {title}
                    <span className="tally">{own.length}</span>
                  </h2>
                  <div className="scrolls">
                    {own.map((task) => (
                      <TaskCard key={task.id} task={task} />
                    ))}
                    {own.length === 0 && <p className="lane-empty">{empty}</p>}
                  </div>
                </section>
              );
            })}
          </div>
        )}
      </div>
      <aside className="board-side">
        <Agents tasks={tasks ?? []} />
        <Messages />
      </aside>
      {isAdding && <NewTask onClose={() => setAdding(false)} />}
      {taskId !== undefined && <TaskDialog key={taskId} id={taskId} onClose={() => go(to.board)} />}
    </main>
  );
}
