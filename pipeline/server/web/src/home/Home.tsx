// The first screen: from an idea to a video.

import { useQuery } from "@tanstack/react-query";
import { ArrowRight, ChevronRight, Play, Sparkles, Workflow } from "lucide-react";
import { Fragment, useState } from "react";
import { uploadImages } from "../api/media";
import { queries, useWorkspace } from "../api/queries";
import { runName } from "../flows/RunsMenu";
import { runFlow } from "../flows/steering";
import { createFlow } from "../flows/storage";
import { VIDEO_STARTER, to, useTitle } from "../shell/route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { ImagePicker, useDrop } from "../ui/files";
import { Form, bind } from "../ui/Form";
import { count } from "../ui/format";
import { Notice, When } from "../ui/Notice";
import { AgentWays, hasAgents } from "./AgentHelp";
import { SAMPLE } from "./sample";

const STAGES = ["An agent writes the script", "You review the draft", "twe renders it with sound"];
const RECENT = 5;

function Idea() {
  const [input, setInput] = useState("");
  const [images, setImages] = useState<string[]>([]);
  const add = async (files: File[]) => {
    const handles = await uploadImages(files, images.length);
    setImages((old) => [...old, ...handles]);
  };
  const others = (
    <>
      <ImagePicker images={images} onAdd={add} onChange={setImages} />
      <span className="grow" />
    </>
  );
  return (
    <div className="idea" {...useDrop(add)}>
      <Form
        verb="Make the video"
        icon={ArrowRight}
        others={others}
        onSubmit={() => runFlow(VIDEO_STARTER, { input, images })}
      >
        <textarea
          aria-label="Your idea"
          rows={3}
          required
          autoFocus
          placeholder="Why the sky is blue, in 30 seconds. Or: a dog denies eating the cake."
          {...bind(input, setInput)}
        />
      </Form>
    </div>
  );
}

function NoAgent() {
  const trySample = async () => runFlow((await createFlow(SAMPLE, SAMPLE.title ?? "")).name, { input: "" });
  return (
    <section className="stack" aria-label="No agent is set up">
      <span className="lines">
        <h2>No agent is set up yet</h2>
        <span className="muted">
          Until there is one, a script’s task waits on the board, where you can also answer it yourself.
        </span>
      </span>
      <div className="tiles ways">
        <AgentWays />
        <section className="way">
          <h3>Or start without one</h3>
          <p className="muted">
            Run a short script that is written already. Change its words in the review, then approve it.
          </p>
          <Button icon={Play} onClick={trySample}>
            Try a sample
          </Button>
        </section>
      </div>
    </section>
  );
}

function Lists() {
  const runs = useQuery(queries.runs).data?.slice(0, RECENT) ?? [];
  const flows = useQuery(queries.flows).data ?? [];
  return (
    <>
      {runs.length > 0 && (
        <section className="stack" aria-label="Recent runs">
          <h2>Recent runs</h2>
          <div className="card rows">
            {runs.map((run) => (
              <a key={run.id} className="row" href={to.run(run.id)}>
                <b className="clipped grow">{run.input || run.title}</b>
                <small>
                  {run.title} · {runName(run)} · <When millis={run.created} />
                </small>
                <Badge state={run.state} />
              </a>
            ))}
          </div>
        </section>
      )}
      <section className="stack" aria-label="Open a flow">
        <h2>Open a flow</h2>
        <div className="tiles">
          {flows
            .toSorted((one, other) => Number(one.isStarter) - Number(other.isStarter))
            .map((flow) => (
              <a key={flow.name} className="card flow-card" href={to.flow(flow.name)}>
                <b className="row">
                  {flow.isStarter ? <Sparkles /> : <Workflow />}
                  <span className="clipped">{flow.title}</span>
                </b>
                <span className="excerpt muted grow">{flow.error ?? flow.description}</span>
                <small>
                  {flow.isStarter ? "Starter" : flow.owner ? `Made by ${flow.owner}` : "Yours"} ·{" "}
                  {count(flow.steps, "step")}
                </small>
              </a>
            ))}
        </div>
      </section>
    </>
  );
}

export function Home() {
  const workspace = useWorkspace();
  useTitle();
  return (
    <main className="page home">
      <div className="column">
        <section className="hero">
          <h1>What is your video about?</h1>
          <p className="stages">
            {STAGES.map((stage, at) => (
              <Fragment key={stage}>
                {at > 0 && <ChevronRight />}
                <span>{stage}</span>
              </Fragment>
            ))}
          </p>
          <Idea />
        </section>
        {workspace.agentsError && (
          <Notice tone="bad">The agents’ settings cannot be read: {workspace.agentsError}</Notice>
        )}
        {!hasAgents(workspace) && <NoAgent />}
        <Lists />
      </div>
    </main>
  );
}
