// The flow as React Flow's nodes and edges. One that has not changed stays the same object, so is not drawn again.

import { applyNodeChanges, type Edge, type EdgeChange, type NodeChange } from "@xyflow/react";
import { useCallback, useMemo, useState } from "react";
import { useStore } from "zustand";
import { useWorkspace } from "../api/queries";
import type { RunView } from "../api/types";
import { useEditor, useFlow, type Editor } from "../flows/editor";
import { move, nameOf, stepsOf, wireId, type Point } from "../flows/graph";
import { kindOf } from "../flows/kinds";
import { placeOf } from "../flows/layout";
import type { StepNodeType } from "./StepNode";

/** Keeps what React Flow has measured, and the place of a node that is being dragged. */
function mergeNodes(old: StepNodeType[], wanted: StepNodeType[]) {
  const known = new Map(old.map((node) => [node.id, node]));
  return wanted.map((node) => {
    const was = known.get(node.id);
    if (!was) return node;
    const isSame = (["step", "kind", "view", "problem"] as const).every((key) => was.data[key] === node.data[key]);
    if (isSame && was.selected === node.selected) return was;
    return {
      ...was,
      ...node,
      data: isSame ? was.data : node.data,
      position: was.dragging ? was.position : node.position,
    };
  });
}

function mergeEdges(old: Edge[], wanted: Edge[]) {
  const known = new Map(old.map((edge) => [JSON.stringify(edge), edge]));
  return wanted.map((edge) => known.get(JSON.stringify(edge)) ?? edge);
}

function takeSelection(editor: Editor, changes: (NodeChange<StepNodeType> | EdgeChange)[]) {
  const picks = changes.filter((change) => change.type === "select");
  if (picks.length === 0) return;
  const selected = new Set(editor.attention.getState().selected);
  picks.forEach((pick) => (pick.selected ? selected.add(pick.id) : selected.delete(pick.id)));
  editor.select([...selected]);
}

/** A drag reaches the flow only when it ends. */
function takeMoves(editor: Editor, changes: NodeChange<StepNodeType>[]) {
  const places = new Map<string, Point>();
  for (const change of changes) {
    if (change.type !== "position" || change.dragging || !change.position) continue;
    places.set(change.id, [Math.round(change.position.x), Math.round(change.position.y)]);
  }
  if (places.size > 0) editor.edit((flow) => move(flow, places), [...places.keys()].join("/"));
}

export function useGraph(run?: RunView) {
  const [editor, flow] = [useEditor(), useFlow()];
  const kinds = useWorkspace().stepTypes;
  const selected = useStore(editor.attention, (state) => state.selected);
  const problems = useStore(editor.draft.store, (state) => state.problems);
  const wanted = useMemo(() => {
    const views = new Map(run?.steps.map((view) => [view.id, view]));
    const steps = new Map(stepsOf(flow).map((step) => [step.id, step]));
    const nodes = stepsOf(flow).map((step): StepNodeType => {
      const [[x, y], kind] = [placeOf(step), kindOf(kinds, step.type)];
      const data = {
        step,
        kind,
        view: views.get(step.id),
        problem: problems.find((it) => it.step === step.id)?.message,
      };
      return {
        id: step.id,
        type: "step",
        position: { x, y },
        data,
        selected: selected.has(step.id),
        ariaLabel: nameOf(step),
      };
    });
    const edges = stepsOf(flow).flatMap((to) =>
      [...new Set(to.inputs)].flatMap((source): Edge[] => {
        const [from, id] = [steps.get(source), wireId(source, to.id)];
        if (!from) return [];
        const wire = kindOf(kinds, from.type).putsOut;
        const isWrong = problems.some((it) => it.step === to.id && it.input === source);
        return [
          {
            id,
            source,
            target: to.id,
            type: "wire",
            className: isWrong ? "wire-wrong" : `wire-${wire}`,
            ariaLabel: `Wire of ${wire} from ${nameOf(from)} to ${nameOf(to)}`,
            animated: views.get(to.id)?.phase === "running",
            selected: selected.has(id),
          },
        ];
      }),
    );
    return { nodes, edges };
  }, [flow, kinds, problems, run?.steps, selected]);

  const [shown, setShown] = useState({ of: wanted, ...wanted });
  if (shown.of !== wanted) {
    setShown({
      of: wanted,
      nodes: mergeNodes(shown.nodes, wanted.nodes),
      edges: mergeEdges(shown.edges, wanted.edges),
    });
  }

  const onNodesChange = useCallback(
    (changes: NodeChange<StepNodeType>[]) => {
      setShown((old) => ({ ...old, nodes: applyNodeChanges(changes, old.nodes) }));
      takeSelection(editor, changes);
      takeMoves(editor, changes);
    },
    [editor],
  );
  const onEdgesChange = useCallback((changes: EdgeChange[]) => takeSelection(editor, changes), [editor]);
  return { nodes: shown.nodes, edges: shown.edges, onNodesChange, onEdgesChange };
}
