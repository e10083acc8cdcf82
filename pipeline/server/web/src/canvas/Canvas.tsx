import { Background, MiniMap, ReactFlow } from "@xyflow/react";
import { Workflow } from "lucide-react";
import { useCallback, useMemo, useRef, useState, type MouseEvent } from "react";
import { uploadImages } from "../api/media";
import { useWorkspace } from "../api/queries";
import type { RunView } from "../api/types";
import { useEditor } from "../flows/editor";
import { KindIcon, kindOf } from "../flows/kinds";
import { tidy } from "../flows/layout";
import { useDrop } from "../ui/files";
import { Empty } from "../ui/Notice";
import { AddMenu, useAddStep, type Spot } from "./AddMenu";
import { StepNode, type StepNodeType } from "./StepNode";
import { ShortcutsDialog, Tools } from "./Tools";
import { MIN_ZOOM, useCamera } from "./useCamera";
import { useGraph } from "./useGraph";
import { useShortcuts } from "./useShortcuts";
import { useWiring } from "./useWiring";
import { WireEdge } from "./WireEdge";

const NODE_TYPES = { step: StepNode };
const EDGE_TYPES = { wire: WireEdge };
const ADDING_KEYS = ["Meta", "Control", "Shift"];
/** With fewer nodes, a map would only be in the way. */
const MAPPED = 12;
const ACTIVE = ["failed", "approval", "chatting", "running", "posted"];

export function Canvas({ name, run, isStarter }: { name: string; run?: RunView; isStarter?: boolean }) {
  const [editor, addStep, camera] = [useEditor(), useAddStep(), useCamera(name)];
  const kinds = useWorkspace().stepTypes;
  const area = useRef<HTMLDivElement>(null);
  const [offer, setOffer] = useState<Spot & { isForKey?: boolean }>();
  const [showsKeys, showKeys] = useState(false);
  const [isReady, setReady] = useState(false);
  const graph = useGraph(run);
  const wiring = useWiring(setOffer);

  const takeImages = useCallback(
    async (files: File[], spot?: Spot) =>
      addStep(kindOf(kinds, "image"), spot, { images: await uploadImages(files, 0) }),
    [addStep, kinds],
  );
  const drop = useDrop((files, event) => takeImages(files, { x: event.clientX, y: event.clientY }));
  const actions = useMemo(
    () => ({
      f: camera.fit,
      t() {
        editor.edit(tidy);
        camera.fit();
      },
      n: () => setOffer({ x: 0, y: 0, isForKey: true }),
      "?": () => showKeys(true),
    }),
    [camera, editor],
  );
  useShortcuts(actions, takeImages);

  const offerHere = useCallback((event: MouseEvent | globalThis.MouseEvent) => {
    event.preventDefault();
    setOffer({ x: event.clientX, y: event.clientY });
  }, []);
  // The side panel may have come to cover it.
  const reveal = useCallback(
    (_: unknown, { id }: StepNodeType) => editor.attention.setState({ revealed: [id] }),
    [editor],
  );
  const { left = 0, top = 0 } = (offer && area.current?.getBoundingClientRect()) ?? {};
  const open = () => {
    camera.open(run?.steps.find((step) => ACTIVE.includes(step.phase))?.id);
    setReady(true);
  };

  return (
    <div ref={area} className="canvas" data-ready={isReady} {...drop}>
      <ReactFlow
        {...graph}
        {...wiring}
        aria-label="Canvas"
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onInit={open}
        onMoveEnd={camera.note}
        onNodeClick={reveal}
        onPaneContextMenu={offerHere}
        minZoom={MIN_ZOOM}
        connectionRadius={28}
        connectOnClick={false}
        selectNodesOnDrag={false}
        multiSelectionKeyCode={ADDING_KEYS}
        deleteKeyCode={null}
        edgesFocusable={false}
        zoomOnDoubleClick={false}
        attributionPosition="bottom-center"
      >
        <Background gap={20} size={1.4} />
        <Tools isStarter={isStarter} actions={actions} />
        {graph.nodes.length > MAPPED && <MiniMap pannable zoomable ariaLabel="Map of the flow" />}
      </ReactFlow>
      {graph.nodes.length === 0 && (
        <Empty icon={Workflow} title="Add a first node">
          <p>Then drag from its right-hand dot to the next node’s left-hand dot. A wire means “after”.</p>
          <div className="row wrap">
            {kinds.map((kind) => (
              <button key={kind.type} className="button roomy" onClick={() => addStep(kind)}>
                <KindIcon kind={kind} />
                {kind.label}
              </button>
            ))}
          </div>
        </Empty>
      )}
      {offer && (
        <AddMenu
          open
          onOpenChange={() => setOffer(undefined)}
          spot={offer.isForKey ? undefined : offer}
          trigger={
            <span
              role="button"
              aria-label="Add a node here"
              style={{ position: "absolute", left: Math.max(16, offer.x - left), top: Math.max(10, offer.y - top) }}
            />
          }
        />
      )}
      {showsKeys && <ShortcutsDialog onClose={() => showKeys(false)} />}
    </div>
  );
}
