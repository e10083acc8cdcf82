import { BaseEdge, EdgeLabelRenderer, getBezierPath, type EdgeProps } from "@xyflow/react";
import { X } from "lucide-react";
import { useEditor } from "../flows/editor";
import { Button } from "../ui/Button";

export function WireEdge(edge: EdgeProps) {
  const editor = useEditor();
  const [path, x, y] = getBezierPath(edge);
  return (
    <>
      <BaseEdge path={path} />
      {edge.selected && (
        <EdgeLabelRenderer>
          <div className="wire-tool nopan" style={{ translate: `${x}px ${y}px` }}>
            <Button small icon={X} label="Remove the wire" onClick={() => editor.remove(new Set([edge.id]))} />
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
