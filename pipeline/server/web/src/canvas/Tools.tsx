// What floats over the canvas's edges.

import { Panel, useReactFlow, useStore as useCanvas } from "@xyflow/react";
import { Keyboard, Maximize, Minus, Network, Plus, Redo2, Undo2 } from "lucide-react";
import { memo } from "react";
import { useStore } from "zustand";
import { useEditor } from "../flows/editor";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SaveState } from "../ui/DraftNotice";
import { SHORTCUTS } from "./useShortcuts";

interface Props {
  isStarter?: boolean;
  actions: Record<"f" | "t" | "?", () => void>;
}

export const Tools = memo(function Tools({ isStarter, actions }: Props) {
  const [{ draft }, view] = [useEditor(), useReactFlow()];
  const zoom = useCanvas((state) => Math.round(state.transform[2] * 100));
  const canUndo = useStore(draft.store, (state) => state.past.length > 0);
  const canRedo = useStore(draft.store, (state) => state.future.length > 0);
  return (
    <>
      <Panel position="bottom-left" className="tools" role="group" aria-label="Canvas tools">
        <Button look="quiet" icon={Undo2} label="Undo" disabled={!canUndo} onClick={() => draft.undo()} />
        <Button look="quiet" icon={Redo2} label="Redo" disabled={!canRedo} onClick={() => draft.redo()} />
        <hr />
        <Button look="quiet" icon={Minus} label="Zoom out" onClick={() => void view.zoomOut()} />
        <Button
          look="quiet"
          className="zoom"
          label={`${zoom}%: zoom to 100%`}
          onClick={() => void view.zoomTo(1)}
        >{`${zoom}%`}</Button>
        <Button look="quiet" icon={Plus} label="Zoom in" onClick={() => void view.zoomIn()} />
        <Button look="quiet" icon={Maximize} label="Fit in view" onClick={actions.f} />
        <hr />
        <Button look="quiet" icon={Network} className="tidy" label="Tidy layout" onClick={actions.t} />
        <Button look="quiet" icon={Keyboard} label="Keyboard shortcuts" onClick={actions["?"]} />
      </Panel>
      <Panel position="bottom-right" className="tools legend" role="group" aria-label="Wire colours">
        <span className="wire-text">Text</span>
        <span className="wire-image">Image</span>
        <span className="wire-video">Video</span>
      </Panel>
      <Panel position="top-right">
        {isStarter && !canUndo ? (
          <span className="save-state">A starter: your first edit saves it as your own flow</span>
        ) : (
          <SaveState draft={draft} />
        )}
      </Panel>
    </>
  );
});

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="shortcuts">
        {SHORTCUTS.map(([keys, does]) => (
          <div key={does} className="row spread">
            <dt>{does}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
