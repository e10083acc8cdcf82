// What part of the canvas is in view.

import { useReactFlow, useStoreApi, type Rect, type Viewport } from "@xyflow/react";
import { useEffect, useMemo } from "react";
import { useStore } from "zustand";
import type { Step } from "../api/types";
import { useEditor } from "../flows/editor";
import { stepsOf } from "../flows/graph";
import { NODE, placeOf } from "../flows/layout";

export const MIN_ZOOM = 0.1;
/** Below this, a node's text is too small to read. */
const READABLE_ZOOM = 0.7;
const MARGIN = 32;
/** The tools along the bottom. */
const TOOLS = 40;

/** By flow, so that starting a run or coming back from a review does not move the view. */
const viewports = new Map<string, { viewport: Viewport; places: string }>();
const placesOf = (steps: Step[]) => steps.map(placeOf).join(" ");

function boundsOf(steps: Step[]): Rect {
  const places = steps.length > 0 ? steps.map(placeOf) : [[0, 0] as const];
  const [xs, ys] = [places.map(([x]) => x), places.map(([, y]) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + NODE.width, height: Math.max(...ys) - y + NODE.maxHeight };
}

/** The offset nearest to `offset` at which a span is in view; of one that is too long, its start. */
const within = (offset: number, start: number, length: number, room: number) =>
  Math.max(Math.min(offset, room - MARGIN - start - length), MARGIN - start);

export function useCamera(name: string) {
  const [editor, view, canvas] = [useEditor(), useReactFlow(), useStoreApi()];
  const camera = useMemo(() => {
    const room = () => {
      const { clientWidth = 0, clientHeight = 0 } = canvas.getState().domNode ?? {};
      return { width: clientWidth, height: clientHeight - TOOLS };
    };
    const showing = ({ x, y, zoom }: Viewport, steps: Step[]) => {
      const [box, { width, height }] = [boundsOf(steps), room()];
      return {
        zoom,
        x: within(x, box.x * zoom, box.width * zoom, width),
        y: within(y, box.y * zoom, box.height * zoom, height),
      };
    };
    const fitted = (least: number) => {
      const [box, { width, height }] = [boundsOf(stepsOf(editor.flow)), room()];
      const zoom = Math.max(least, Math.min(1, (width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height));
      return { zoom, x: width / 2 - (box.x + box.width / 2) * zoom, y: height / 2 - (box.y + box.height / 2) * zoom };
    };
    const glide = (viewport: Viewport) =>
      void view.setViewport(viewport, {
        duration: matchMedia("(prefers-reduced-motion)").matches ? 0 : 200,
        interpolate: "linear",
      });
    const named = (ids: string[]) => stepsOf(editor.flow).filter((step) => ids.includes(step.id));
    return {
      fit: () => glide(fitted(MIN_ZOOM)),
      reveal: (ids: string[]) => named(ids).length > 0 && glide(showing(view.getViewport(), named(ids))),
      /** As it was left, or else as much as can be read, with the step `wanted` or the first one in view. */
      open(wanted?: string) {
        const [steps, left] = [stepsOf(editor.flow), viewports.get(name)];
        const first = wanted
          ? named([wanted])
          : steps.toSorted((one, other) => placeOf(one)[0] - placeOf(other)[0]).slice(0, 1);
        void view.setViewport(left?.places === placesOf(steps) ? left.viewport : showing(fitted(READABLE_ZOOM), first));
      },
      /** Only where the user has put it: a view that made room for the side panel would be off centre without it. */
      note: (event: unknown, viewport: Viewport) => {
        if (event) viewports.set(name, { viewport, places: placesOf(stepsOf(editor.flow)) });
      },
    };
  }, [editor, view, canvas, name]);
  const revealed = useStore(editor.attention, (state) => state.revealed);
  useEffect(() => {
    if (revealed.length === 0) return;
    camera.reveal(revealed);
    editor.attention.setState({ revealed: [] });
  }, [camera, editor, revealed]);
  return camera;
}
