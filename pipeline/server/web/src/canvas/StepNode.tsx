import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { Bot, Eye, FastForward, Undo2 } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useStore } from "zustand";
import { ofKind } from "../api/media";
import type { Output, Step, StepKind, StepView } from "../api/types";
import { useEditor } from "../flows/editor";
import { isRender, isTask, nameOf } from "../flows/graph";
import { KINDS, KindIcon, MODES } from "../flows/kinds";
import { ApproveToggle, StepAction } from "../flows/StepControls";
import { to } from "../shell/route";
import { Badge } from "../ui/Badge";
import { keepInside } from "../ui/Dialog";
import { FlowImage, useDrop } from "../ui/files";
import { classes, clock, count, gist, sentence } from "../ui/format";
import { Pictures, Player } from "../ui/Media";
import { Progress } from "../ui/Notice";

export type StepNodeType = Node<{ step: Step; kind: StepKind; view?: StepView; problem?: string }, "step">;

/** What is in it neither drags nor selects the node. */
function Controls({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <div className={classes("nodrag nokey", className)} onClick={keepInside}>
      {children}
    </div>
  );
}

function Result({ step, output }: { step: Step; output: Output }) {
  const { runId = 0 } = useEditor();
  const pictures = ofKind(output, "image");
  if (step.type === "preview") {
    const findings = output.report?.findings.length ?? 0;
    return (
      <Controls className="node-media">
        <Pictures media={pictures.slice(0, 1)} />
        <div className="row spread">
          <small className={findings > 0 ? "is-warn" : undefined}>
            {clock(output.report?.duration ?? 0)} · {findings > 0 ? count(findings, "finding") : "no findings"}
          </small>
          <a className="chip" href={to.review(runId, step.id)}>
            <Eye />
            Watch
          </a>
        </div>
      </Controls>
    );
  }
  const hasVideo = ofKind(output, "video").length > 0;
  const hasMedia = hasVideo || pictures.length > 0;
  return (
    <>
      {hasMedia && (
        <Controls className="node-media">
          {hasVideo ? <Player output={output} /> : <Pictures media={pictures.slice(0, 4)} />}
        </Controls>
      )}
      {output.text && !hasVideo && (
        <div className="node-result">
          <p className={classes("excerpt", hasMedia && "short")}>{gist(output.text)}</p>
        </div>
      )}
      {!output.text && !hasMedia && (
        <p className="muted">
          {step.type === "image"
            ? "No images this time"
            : output.media.length > 0
              ? count(output.media.length, "file")
              : "The result is empty"}
        </p>
      )}
    </>
  );
}

function Body({ step, view, problem }: StepNodeType["data"]) {
  const error = problem ?? view?.error;
  if (error)
    return (
      <div className="node-result is-bad" role="alert">
        <p className="excerpt">{sentence(gist(error))}</p>
      </div>
    );
  if (step.images?.length) {
    return (
      <Controls className="node-media">
        <div className="pictures">
          {step.images.map((image, at) => (
            <FlowImage key={at} image={image} at={at} />
          ))}
        </div>
      </Controls>
    );
  }
  if (view?.phase === "running")
    return <Progress value={view.progress} label={view.activity ?? (view.agent && `${view.agent} is working`)} />;
  if (view?.output) return <Result step={step} output={view.output} />;
  if (step.prompt) return <p className="excerpt short muted">{gist(step.prompt)}</p>;
  return <p className={isRender(step) || step.type === "image" ? "node-slot" : "muted"}>{KINDS[step.type].blank}</p>;
}

function Settings({ step, view }: { step: Step; view?: StepView }) {
  const agent = view?.agent ?? step.agent;
  return (
    <Controls className="node-chips">
      {(step.approve || (isTask(step) && !view)) && <ApproveToggle step={step} />}
      {step.start === "first" && (
        <span className="chip" title="After the first input">
          <FastForward />
          First input
        </span>
      )}
      {agent && (
        <span className="chip" title="Agent">
          <Bot />
          <span className="clipped">{agent}</span>
        </span>
      )}
      {view && view.feedback.length > 0 && view.phase !== "done" && (
        <span className="chip is-warn">
          <Undo2 />
          Sent back
        </span>
      )}
    </Controls>
  );
}

function Card({ data }: { data: StepNodeType["data"] }) {
  const { step, kind, view, problem } = data;
  const editor = useEditor();
  const refusal = useStore(editor.attention, (state) => state.refused?.get(step.id));
  const drop = useDrop((files) => editor.addImages(step.id, files));
  const mode =
    step.mode && step.mode !== "board" ? ` · ${MODES[step.mode].label}` : step.written ? " · by an agent" : "";
  return (
    <div
      className={classes("node", problem ? "phase-failed" : view && `phase-${view.phase}`, refusal && "is-refused")}
      {...(step.type === "image" && drop)}
    >
      {step.type !== "image" && <Handle type="target" position={Position.Left} />}
      <header>
        <KindIcon kind={kind} />
        <span className="lines">
          <b className="clipped">{nameOf(step)}</b>
          <small className="clipped">
            {kind.label}
            {mode}
          </small>
        </span>
      </header>
      <div className="node-body">
        <Body {...data} />
      </div>
      <Settings step={step} view={view} />
      {view && (
        <footer>
          <Badge state={view.phase} />
          <Controls>
            <StepAction step={step} view={view} onReply={() => editor.show([step.id])} />
          </Controls>
        </footer>
      )}
      <Handle type="source" position={Position.Right} className={`wire-${kind.putsOut}`} />
      {refusal && <span className="refusal">{refusal}</span>}
    </div>
  );
}

const StillCard = memo(Card);

/** React Flow gives a node new props at each step of a drag; its card needs only `data`. */
export const StepNode = ({ data }: NodeProps<StepNodeType>) => <StillCard data={data} />;
