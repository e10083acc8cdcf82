import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api } from "../api/client";
import { queries } from "../api/queries";
import { Form, bind } from "../ui/Form";
import { Pending, When } from "../ui/Notice";

export function Messages() {
  const { data: messages, error } = useQuery(queries.messages);
  const [text, setText] = useState("");
  const list = useRef<HTMLOListElement>(null);
  const last = messages?.at(-1)?.id;
  useEffect(() => {
    list.current?.scrollTo(0, list.current.scrollHeight);
  }, [last]);
  return (
    <section className="messages" aria-label="Messages">
      <h2>Messages</h2>
      {!messages && <Pending error={error} />}
      {messages?.length === 0 && <p className="muted">You, agents and schedules can post here.</p>}
      <ol ref={list} className="chat scrolls">
        {messages?.map(({ id, author, created, text: said }) => (
          <li key={id} className={author ? "agent" : "user"}>
            <small>
              {author ?? "You"} · <When millis={created} />
            </small>
            <p className="prose">{said}</p>
          </li>
        ))}
      </ol>
      <Form
        verb="Post"
        className="inline"
        disabled={!text.trim()}
        onSubmit={() => api.POST("/api/messages", { body: { text } }).then(() => setText(""))}
      >
        <input aria-label="Message" placeholder="Write a message" {...bind(text, setText)} />
      </Form>
    </section>
  );
}
