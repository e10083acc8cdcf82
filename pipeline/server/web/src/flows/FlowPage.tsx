import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useEffect } from "react";
import { hasStatus } from "../api/client";
import { queries } from "../api/queries";
import { Canvas } from "../canvas/Canvas";
import { Inspector } from "../inspector/Inspector";
import { VIDEO_STARTER, rememberCanvas, to, useTitle } from "../shell/route";
import { DraftNotice } from "../ui/DraftNotice";
import { messageOf } from "../ui/format";
import { Notice, Pending } from "../ui/Notice";
import { EditorContext } from "./editor";
import { FlowBar } from "./FlowBar";
import { RunStrip } from "./RunStrip";
import { flowEditor, runEditor, storedOf } from "./storage";

/** The canvas, on the flow called `name` or on a run's own copy. */
export function FlowPage({ name, runId }: { name?: string; runId?: number }) {
  const ofRun = useQuery({ ...queries.run(runId ?? 0), enabled: runId !== undefined });
  const run = ofRun.data;
  const flowName = name ?? run?.run.flow ?? "";
  const flows = useQuery(queries.flows).data;
  // A run outlives its flow, and a plan can be made from a folder.
  const hasFlow = name !== undefined || flows?.some((it) => it.name === flowName) === true;
  const ofFlow = useQuery({ ...queries.flow(flowName), enabled: hasFlow });
  const stored = hasFlow ? ofFlow.data : undefined;
  const source = runId === undefined ? stored : run;
  const editor = source && ("run" in source ? runEditor(source) : flowEditor(source));
  useEffect(() => {
    if (source) editor?.draft.receive(storedOf(source));
    rememberCanvas(source && ("run" in source ? to.run(source.run.id) : to.flow(source.name)));
  }, [editor, source]);
  const title = run ? `${run.run.title}, run ${run.run.id}` : stored?.flow.title || flowName;
  useTitle(title);
  const { error } = runId === undefined ? ofFlow : ofRun;
  if (!editor) {
    return (
      <Pending error={error}>
        <a className="button" href={to.flow(VIDEO_STARTER)}>
          Open a starter
        </a>
      </Pending>
    );
  }
  return (
    <EditorContext value={editor}>
      <ReactFlowProvider key={editor.key}>
        <FlowBar name={flowName} stored={stored} run={run} />
        {run && <RunStrip run={run} stored={stored} />}
        {error && !hasStatus(error, 0) && <Notice tone="bad">This shows what was last read. {messageOf(error)}</Notice>}
        <DraftNotice draft={editor.draft} noun={run ? "run" : "flow"} />
        <main className="workbench">
          <h1 className="unseen-heading">{title}</h1>
          <Canvas name={flowName} run={run} isStarter={!run && stored?.isStarter} />
          <Inspector run={run} />
        </main>
      </ReactFlowProvider>
    </EditorContext>
  );
}
