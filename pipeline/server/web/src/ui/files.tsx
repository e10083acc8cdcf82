// Taking files from the user: by a drop, or from the system's picker.

import { ImagePlus, X } from "lucide-react";
import { useRef, useState, type ComponentProps, type DragEvent } from "react";
import { MAX_IMAGES } from "../api/media";
import { Button } from "./Button";
import { Picture } from "./Media";
import { attempt } from "./toasts";

const hasFiles = (event: DragEvent) => event.dataTransfer.types.includes("Files");

/** The props that make an element take dropped files. It has `data-dropping` while they are over it. */
export function useDrop(take: (files: File[], event: DragEvent) => Promise<unknown>) {
  const [isOver, setOver] = useState(false);
  return {
    "data-dropping": isOver || undefined,
    onDragOver(event: DragEvent) {
      if (!hasFiles(event)) return;
      setOver(!event.defaultPrevented);
      event.preventDefault();
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      setOver(false);
      if (!hasFiles(event) || event.defaultPrevented) return;
      event.preventDefault();
      void attempt(() => take([...event.dataTransfer.files], event));
    },
  };
}

interface FileButtonProps extends ComponentProps<typeof Button> {
  accept?: string;
  onFiles: (files: File[]) => Promise<unknown>;
}

export function FileButton({ accept, onFiles, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const [isBusy, setBusy] = useState(false);
  const take = async (picker: HTMLInputElement) => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    setBusy(true);
    await attempt(() => onFiles(files));
    setBusy(false);
  };
  return (
    <>
      <Button {...button} isBusy={isBusy} onClick={() => input.current?.click()} />
      <input ref={input} type="file" accept={accept} multiple hidden onChange={(event) => void take(event.target)} />
    </>
  );
}

/** An image of a flow: a handle, or a file in its folder, which has no handle until it runs. */
export function FlowImage({ image, at }: { image: string; at: number }) {
  if (image.startsWith("media:")) return <Picture handle={image} name={`Image ${at + 1}`} />;
  return (
    <span className="picture unseen" title={image}>
      <span className="clipped">{image}</span>
    </span>
  );
}

interface ImagesProps {
  images: string[];
  onAdd: (files: File[]) => Promise<unknown>;
  onChange: (images: string[]) => void;
}

export function ImagePicker({ images, onAdd, onChange }: ImagesProps) {
  return (
    <div className="image-picker">
      {images.map((image, at) => (
        <div key={at} className="thumbnail">
          <FlowImage image={image} at={at} />
          <Button icon={X} label={`Remove image ${at + 1}`} small onClick={() => onChange(images.toSpliced(at, 1))} />
        </div>
      ))}
      {images.length < MAX_IMAGES && (
        <FileButton icon={ImagePlus} accept="image/*" onFiles={onAdd}>
          Add images
        </FileButton>
      )}
    </div>
  );
}
