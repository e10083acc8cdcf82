// A script beside its picture, for a run's review and for a file alike.

import { useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { ofKind } from "../api/media";
import type { Finding, Output } from "../api/types";
import { Choice } from "../ui/Form";
import { Picture } from "../ui/Media";
import { sceneAt } from "./completion";
import { Findings } from "./Findings";
import { ScriptEditor, type ScriptHandle } from "./ScriptEditor";
import { Scrubber } from "./Scrubber";
import { Stage } from "./Stage";
import { normalised, type CheckedScript } from "./useScript";

const TABS = [
  ["script", "Script"],
  ["sheet", "Contact sheet"],
  ["inputs", "Other inputs"],
] as const;
/** How far into a scene most of it has entered. */
const SETTLED = 0.7;

interface Props {
  text: string;
  onText: (text: string) => void;
  script: CheckedScript;
  preview?: Output;
  activity?: string;
  /** What else is up for approval. */
  inputs?: ReactNode;
  /** Beside the tabs. */
  tools?: ReactNode;
}

export function Studio({ text, onText, script, preview, activity, inputs, tools }: Props) {
  const editor = useRef<ScriptHandle>(null);
  const [tab, setTab] = useState<(typeof TABS)[number][0]>("script");
  const [chosenTime, setTime] = useState<number>();
  const [isPlaying, setPlaying] = useState(false);
  const [finding, setFinding] = useState<Finding>();
  const { timeline, report } = script;
  // A video's very first frame is often empty.
  const time = Math.min(chosenTime ?? (timeline?.scenes[0]?.duration ?? 0) * SETTLED, timeline?.duration ?? 0);

  const seek = (to: number) => {
    setPlaying(false);
    setTime(to);
  };
  const pick = (picked: Finding) => {
    if (picked.time != null) seek(picked.time);
    setFinding(picked);
    flushSync(() => setTab("script"));
    editor.current?.select(picked.span);
  };
  const followCursor = (typed: string, offset: number) => {
    const written = sceneAt(typed, offset);
    // With `if` and the like, the scenes that are shown are not the ones that are written.
    const scene = written && written.of === timeline?.scenes.length ? timeline.scenes[written.index] : undefined;
    if (scene && !isPlaying && (time < scene.start || time >= scene.start + scene.duration))
      seek(scene.start + scene.duration * SETTLED);
  };
  return (
    <main className="studio">
      <section className="viewer" aria-label="Picture">
        <Stage
          script={script}
          video={preview && ofKind(preview, "video")[0]}
          isStale={preview !== undefined && normalised(preview.script ?? "") !== text}
          isUntouched={chosenTime === undefined}
          {...{ activity, time, isPlaying }}
          finding={finding && report?.findings.includes(finding) ? finding : undefined}
          onPlaying={setPlaying}
          onTime={setTime}
          onSeek={seek}
        >
          {timeline && (
            <Scrubber
              timeline={timeline}
              findings={report?.findings ?? []}
              time={time}
              onSeek={seek}
              onFinding={pick}
            />
          )}
        </Stage>
        <Findings script={script} onPick={pick} />
      </section>
      <section className="desk" aria-label="Desk">
        <header className="row spread">
          <Choice label="Show" isBare options={inputs ? TABS : TABS.slice(0, 2)} value={tab} onChange={setTab} />
          <div className="row">{tools}</div>
        </header>
        <div className="desk-page" hidden={tab !== "script"}>
          <ScriptEditor
            ref={editor}
            text={text}
            findings={script.isChecked ? report?.findings : undefined}
            onChange={onText}
            onCursor={followCursor}
          />
        </div>
        {tab === "sheet" && (
          <div className="stack scrolls">
            {preview ? (
              ofKind(preview, "image").map((sheet) => <Picture key={sheet.handle} {...sheet} />)
            ) : (
              <p className="muted">The sheet comes with the draft.</p>
            )}
          </div>
        )}
        {tab === "inputs" && <div className="stack scrolls">{inputs}</div>}
      </section>
    </main>
  );
}
