// One task: what its agent is told, and its result or a form to answer it by hand.

import { useQuery } from "@tanstack/react-query";
import { Check, Paperclip, X } from "lucide-react";
import { useState } from "react";
import { api, byId } from "../api/client";
import { upload } from "../api/media";
import { queries } from "../api/queries";
import type { Media, Task } from "../api/types";
import { to } from "../shell/route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { FileButton, useDrop } from "../ui/files";
import { Field, Form, bind } from "../ui/Form";
import { usageLine } from "../ui/format";
import { ResultView, TextBlock } from "../ui/Media";
import { Notice, Pending, When } from "../ui/Notice";
import { Notes } from "./Notes";

export const whoHas = ({ holder, agent, state }: Task) =>
  state === "open" ? `For ${agent ?? "any agent"}` : (holder ?? "By hand");

function Answer({ task, onClose }: { task: Task; onClose: () => void }) {
  const [text, setText] = useState("");
  const [files, setFiles] = useState<Media[]>([]);
  const at = byId(task.id);
  const attach = async (picked: File[]) => {
    const stored = await Promise.all(picked.map(upload));
    setFiles((old) => [...old, ...stored]);
  };
  const complete = () =>
    api
      .POST("/api/tasks/{id}/complete", { ...at, body: { result: text, attachments: files.map((it) => it.handle) } })
      .then(onClose);
  const fail = () =>
    api.POST("/api/tasks/{id}/fail", { ...at, body: { error: text.trim() || "Failed by hand." } }).then(onClose);
  const others = (
    <>
      <FileButton icon={Paperclip} look="quiet" onFiles={attach}>
        Attach
      </FileButton>
      <span className="grow" />
      {(task.run == null || !task.isCurrent) && (
        <Button look="quiet" onClick={() => api.DELETE("/api/tasks/{id}", at).then(onClose)}>
          Withdraw
        </Button>
      )}
      <Button title="What you typed becomes its error" onClick={fail}>
        Fail the task
      </Button>
    </>
  );
  return (
    <div className="ruled" {...useDrop(attach)}>
      <Form
        verb="Complete the task"
        icon={Check}
        disabled={!text.trim() && files.length === 0}
        onSubmit={complete}
        others={others}
      >
        <Field
          label="Your answer"
          hint={task.state === "claimed" && `${whoHas(task)} is working on it. If you answer first, yours counts.`}
        >
          <textarea rows={5} autoFocus data-autofocus {...bind(text, setText)} />
        </Field>
        {files.length > 0 && (
          <div className="row wrap">
            {files.map((file, index) => (
              <Button
                key={index}
                small
                icon={X}
                label={`Remove ${file.name}`}
                onClick={() => setFiles(files.toSpliced(index, 1))}
              >
                {file.name}
              </Button>
            ))}
          </div>
        )}
      </Form>
    </div>
  );
}

function Details({ task, onClose }: { task: Task; onClose: () => void }) {
  const { prompt = "", input, earlier = [], feedback = [], turns = [], previous } = task.brief;
  const isOpen = task.state === "open" || task.state === "claimed";
  return (
    <>
      <div className="row wrap muted">
        <Badge state={task.state} />
        <span>
          Task {task.id} · {whoHas(task)} · <When millis={task.created} />
          {task.run != null && (
            <>
              {" "}
              · <a href={to.run(task.run)}>Run {task.run}</a>
            </>
          )}
        </span>
      </div>
      {isOpen && task.run != null && !task.isCurrent && (
        <Notice tone="info">Its run was stopped or has moved on, so an answer changes no run.</Notice>
      )}
      {turns.length === 0 && <TextBlock label="Prompt" text={prompt} />}
      {turns.map((turn, at) => (
        <TextBlock key={at} label={turn.role === "user" ? "Question" : "Reply"} text={turn.text} />
      ))}
      {input && <TextBlock label="Run input" text={input} />}
      <Notes feedback={feedback} />
      {previous && (
        <details className="card">
          <summary>The answer that came back</summary>
          <ResultView output={previous} />
        </details>
      )}
      {earlier.map((result) => (
        <details key={result.step} className="card">
          <summary>Result of {result.title}</summary>
          <ResultView output={result} />
        </details>
      ))}
      {task.error && (
        <Notice tone="bad">
          <div className="error-text">{task.error}</div>
        </Notice>
      )}
      {task.output && <ResultView output={task.output} textLabel="Result" />}
      {task.usage && <small>{usageLine(task.usage)}</small>}
      {isOpen && <Answer task={task} onClose={onClose} />}
    </>
  );
}

export function TaskDialog({ id, onClose }: { id: number; onClose: () => void }) {
  const { data: task, error } = useQuery(queries.task(id));
  return (
    <Dialog title={task?.title ?? `Task ${id}`} width="wide" onClose={onClose}>
      {task ? <Details task={task} onClose={onClose} /> : <Pending error={error} />}
    </Dialog>
  );
}
