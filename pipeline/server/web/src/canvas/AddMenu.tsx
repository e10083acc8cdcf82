import { useReactFlow, useStoreApi } from "@xyflow/react";
import { useCallback, type ComponentProps } from "react";
import { useWorkspace } from "../api/queries";
import type { Step, StepKind } from "../api/types";
import { useEditor } from "../flows/editor";
import { connect, findStep, newStep, stepsOf, type Point } from "../flows/graph";
import { KINDS, KindIcon, kindOf } from "../flows/kinds";
import { COLUMN, NODE, freePlace, placeOf } from "../flows/layout";
import { sentence } from "../ui/format";
import { Menu, MenuItem } from "../ui/Menu";

/** A place on the screen, and the wire that was dropped there. */
export interface Spot {
  x: number;
  y: number;
  wire?: { id: string; end: "source" | "target" };
}

/** From a node's top to its dots. */
const DOT_Y = 27;

/** Adds a step at a spot, or else beside the selected one, or else in view. */
export function useAddStep() {
  const [editor, view, canvas] = [useEditor(), useReactFlow(), useStoreApi()];
  return useCallback(
    (kind: StepKind, spot?: Spot, settings?: Partial<Step>) => {
      const { left = 0, top = 0, width = 0, height = 0 } = canvas.getState().domNode?.getBoundingClientRect() ?? {};
      const { x, y } = view.screenToFlowPosition(spot ?? { x: left + width / 8, y: top + height / 3 });
      const [beside] = editor.selectedSteps;
      const position: Point = spot
        ? [Math.round(spot.wire?.end === "target" ? x - NODE.width : x), Math.round(y - DOT_Y)]
        : freePlace(beside ? placeOf(beside) : [x, y], stepsOf(editor.flow).map(placeOf), [COLUMN, 0]);
      const step = { ...newStep(editor.flow, kind.type, kind.label, position), ...settings };
      const wire = spot?.wire;
      editor.add(
        [step],
        wire && ((flow) => (wire.end === "source" ? connect(flow, wire.id, step.id) : connect(flow, step.id, wire.id))),
      );
    },
    [editor, view, canvas],
  );
}

export function AddMenu({ spot, ...menu }: { spot?: Spot } & Omit<ComponentProps<typeof Menu>, "children">) {
  const [editor, addStep] = [useEditor(), useAddStep()];
  const kinds = useWorkspace().stepTypes;
  const wired = spot?.wire && findStep(editor.flow, spot.wire.id);
  return (
    <Menu {...menu}>
      {kinds.map((kind) => {
        const refusal =
          wired &&
          (spot.wire?.end === "source" ? kind.refuses[wired.type] : kindOf(kinds, wired.type).refuses[kind.type]);
        return (
          <MenuItem
            key={kind.type}
            icon={<KindIcon kind={kind} />}
            title={kind.label}
            detail={refusal ? `${sentence(refusal)}.` : KINDS[kind.type].about}
            disabled={Boolean(refusal)}
            onSelect={() => addStep(kind, spot)}
          />
        );
      })}
    </Menu>
  );
}
