// The picture. While it plays that is the draft; at rest it is a sharp frame of the script as it now stands.

import { Pause, Play, SkipBack, SkipForward, Volume2, VolumeX } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import { mediaUrl } from "../api/media";
import type { Finding, Media, ScriptDraft } from "../api/types";
import { Button } from "../ui/Button";
import { clock } from "../ui/format";
import { attempt } from "../ui/toasts";
import { useNewest } from "./useNewest";
import type { CheckedScript } from "./useScript";

const frameOf = (request: ScriptDraft & { time: number }) =>
  body<Blob>(api.POST("/api/scripts/frame", { body: request, parseAs: "blob" }));

function useFrame(draft: ScriptDraft, time: number | undefined) {
  const request = useMemo(() => (time === undefined ? undefined : { ...draft, time }), [draft, time]);
  const { of, value: jpeg, error } = useNewest(request, frameOf);
  const url = useMemo(() => jpeg && URL.createObjectURL(jpeg), [jpeg]);
  useEffect(() => () => URL.revokeObjectURL(url ?? ""), [url]);
  return { url, time: of?.time, error };
}

interface Props {
  script: CheckedScript;
  video?: Media;
  /** The draft was made from another text. */
  isStale: boolean;
  /** What is being made, in a few words. */
  activity?: string;
  time: number;
  /** Nobody has chosen `time`, so playing starts at the beginning. */
  isUntouched: boolean;
  isPlaying: boolean;
  /** Has its place outlined. */
  finding?: Finding;
  onPlaying: (isPlaying: boolean) => void;
  onTime: (time: number) => void;
  onSeek: (time: number) => void;
  /** The scrubber. */
  children: ReactNode;
}

export function Stage({ script, video, isStale, activity, finding, children, ...playback }: Props) {
  const { time, isUntouched, isPlaying, onPlaying, onTime, onSeek } = playback;
  const player = useRef<HTMLVideoElement>(null);
  const [isMuted, setMuted] = useState(false);
  /** Where playing last stopped, until the frame of that time comes. */
  const [stopped, setStopped] = useState<number>();
  const frame = useFrame(script.draft, isPlaying ? undefined : time);
  const { width = 16, height = 9, duration = 0, scenes = [] } = script.timeline ?? {};

  useEffect(() => {
    const element = player.current;
    if (!isPlaying || !element) return;
    let request = requestAnimationFrame(function tick() {
      onTime(element.currentTime);
      setStopped(element.currentTime);
      request = requestAnimationFrame(tick);
    });
    return () => {
      cancelAnimationFrame(request);
      element.pause();
    };
  }, [isPlaying, onTime]);

  const toggle = async () => {
    const element = player.current;
    if (!element) return;
    if (!isPlaying) element.currentTime = isUntouched || time > element.duration - 0.1 ? 0 : time;
    if (isPlaying) element.pause();
    else await element.play();
  };
  const starts = scenes.map((scene) => scene.start);
  const showsFrame = !isPlaying && (stopped !== time || frame.time === time);
  const hasErrors = script.report?.ok === false;
  const note =
    activity ??
    (isPlaying
      ? isStale && "This draft is from before your edits"
      : hasErrors
        ? "The script has errors"
        : isStale && "A frame of your edits");
  const box = !isPlaying && finding?.time === time ? finding.box : undefined;
  return (
    <>
      <div className="stage" onClick={() => void attempt(toggle)}>
        <div
          className="screen"
          style={{ aspectRatio: width / height, width: `min(100cqw, ${(100 * width) / height}cqh)` }}
        >
          {video && (
            <video
              ref={player}
              src={mediaUrl(video.handle)}
              aria-label="Draft"
              muted={isMuted}
              playsInline
              onPlay={() => onPlaying(true)}
              onPause={() => onPlaying(false)}
              onEmptied={() => onPlaying(false)}
            />
          )}
          {frame.url && showsFrame && (
            <img
              src={frame.url}
              alt={`The frame at ${clock(frame.time ?? 0, 1)}`}
              className={frame.error ? "is-old" : undefined}
            />
          )}
          {box && (
            <svg viewBox={`0 0 ${width} ${height}`} aria-hidden>
              <rect {...box} />
            </svg>
          )}
          {note && (
            <span className="screen-note" role="status">
              {note}
            </span>
          )}
        </div>
      </div>
      <div className="transport">
        <div className="row">
          <Button
            look="primary"
            icon={isPlaying ? Pause : Play}
            className="play"
            label={isPlaying ? "Pause" : "Play"}
            disabled={!video}
            onClick={toggle}
          />
          <Button
            look="quiet"
            icon={SkipBack}
            label="Previous scene"
            onClick={() => onSeek(starts.findLast((start) => start < time - 0.01) ?? 0)}
          />
          <Button
            look="quiet"
            icon={SkipForward}
            label="Next scene"
            onClick={() => onSeek(starts.find((start) => start > time + 0.01) ?? time)}
          />
          <span className="time">
            {clock(time, 1)} <span className="muted">/ {clock(duration, 1)}</span>
          </span>
          <span className="grow" />
          {script.timeline && (
            <small>
              {width} × {height} · {Number(script.timeline.fps.toFixed(2))} fps
            </small>
          )}
          <Button
            look="quiet"
            icon={isMuted ? VolumeX : Volume2}
            label={isMuted ? "Turn the sound on" : "Mute"}
            onClick={() => setMuted(!isMuted)}
          />
        </div>
        <div
          onKeyDown={(event) => event.key === " " && event.target instanceof HTMLInputElement && void attempt(toggle)}
        >
          {children}
        </div>
      </div>
    </>
  );
}
