// Results and stored files. Text is only ever a text node, and a picture only ever an <img>, so neither can run.

import { Download, Play } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { mediaUrl, ofKind } from "../api/media";
import type { Media, Output } from "../api/types";
import { CopyButton } from "./Button";
import { Dialog } from "./Dialog";
import { size } from "./format";

type Result = Pick<Output, "text" | "media">;

export function Picture({ handle, name }: Pick<Media, "handle" | "name">) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="picture" title="Enlarge" onClick={() => setOpen(true)}>
        <img src={mediaUrl(handle)} alt={name} loading="lazy" draggable={false} />
      </button>
      {isOpen && (
        <Dialog title={name} width="full" onClose={() => setOpen(false)}>
          <img className="enlarged" src={mediaUrl(handle)} alt={name} />
        </Dialog>
      )}
    </>
  );
}

export function Pictures({ media }: { media: Pick<Media, "handle" | "name">[] }) {
  return (
    <div className="pictures">
      {media.map((it, at) => (
        <Picture key={at} {...it} />
      ))}
    </div>
  );
}

/** A result's video, with its poster and subtitles. The controls would hide a small poster, so they come on playing. */
export function Player({ output }: { output: Result }) {
  const element = useRef<HTMLVideoElement>(null);
  const [started, setStarted] = useState<string>();
  const [video] = ofKind(output, "video");
  const poster = output.media.find((media) => media.mime === "image/jpeg");
  const subtitles = output.media.find((media) => media.mime === "text/vtt");
  if (!video) return null;
  const isStarted = started === video.handle;
  const start = () => {
    flushSync(() => setStarted(video.handle));
    element.current?.focus();
    // Pausing at once rejects this, and the player shows a file's own faults.
    element.current?.play().catch(() => undefined);
  };
  return (
    <div className="player">
      <video
        key={video.handle}
        ref={element}
        src={mediaUrl(video.handle)}
        poster={poster && mediaUrl(poster.handle)}
        aria-label={video.name}
        preload="metadata"
        controls={isStarted}
        playsInline
      >
        {subtitles && <track kind="subtitles" label="Subtitles" src={mediaUrl(subtitles.handle)} />}
      </video>
      {!isStarted && (
        <button type="button" aria-label={`Play ${video.name}`} onClick={start}>
          <Play />
        </button>
      )}
    </div>
  );
}

export function Downloads({ media }: { media: Media[] }) {
  return (
    <div className="downloads">
      {media.map((it, at) => (
        <a key={at} href={mediaUrl(it.handle, it.name)} download aria-label={`Download ${it.name}`}>
          <Download />
          <span className="file-name">
            {it.name.split(/(?=\.\w+$)/).map((part, index) => (
              <span key={index} className="clipped">
                {part}
              </span>
            ))}
          </span>
          <small>{size(it.bytes)}</small>
        </a>
      ))}
    </div>
  );
}

export function TextBlock({ label, text, isCode }: { label: string; text: string; isCode?: boolean }) {
  return (
    <section className="field" aria-label={label}>
      <div className="row spread">
        <span className="label">{label}</span>
        <CopyButton text={text} label={`Copy the ${label.toLowerCase()}`} />
      </div>
      <div className={(isCode ?? /^\s*(\{|```)/.test(text)) ? "text-block code" : "text-block"} tabIndex={0}>
        {text}
      </div>
    </section>
  );
}

/** All of a result. */
export function ResultView({ output, textLabel = "Text" }: { output: Result; textLabel?: string }) {
  const hasVideo = ofKind(output, "video").length > 0;
  const pictures = ofKind(output, "image").filter((media) => !hasVideo || media.mime !== "image/jpeg");
  return (
    <div className="stack">
      <Player output={output} />
      {pictures.length > 0 && <Pictures media={pictures} />}
      {ofKind(output, "sound").map((it) => (
        <audio key={it.handle} src={mediaUrl(it.handle)} aria-label={it.name} controls />
      ))}
      {output.text && <TextBlock label={textLabel} text={output.text} />}
      {output.media.length > 0 && <Downloads media={output.media} />}
      {!output.text && output.media.length === 0 && <p className="muted">The result is empty.</p>}
    </div>
  );
}
