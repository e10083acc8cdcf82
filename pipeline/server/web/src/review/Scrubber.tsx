import type { Finding, Report } from "../api/types";
import { classes, clock, sentence } from "../ui/format";

interface Props {
  timeline: Report;
  findings: Finding[];
  time: number;
  onSeek: (time: number) => void;
  onFinding: (finding: Finding) => void;
}

export function Scrubber({ timeline: { duration, fps, scenes }, findings, time, onSeek, onFinding }: Props) {
  const share = (seconds: number) => `${(100 * Math.min(seconds, duration)) / duration}%`;
  const isNow = ({ start, duration: length }: Report["scenes"][number]) => time >= start && time < start + length;
  return (
    <div className="scrubber">
      <div className="marks">
        {findings.map(
          (finding, at) =>
            finding.time != null && (
              <button
                key={at}
                className={finding.severity === "error" ? "is-bad" : "is-warn"}
                style={{ left: share(finding.time) }}
                title={sentence(finding.message)}
                aria-label={`Finding at ${clock(finding.time, 1)}`}
                onClick={() => onFinding(finding)}
              />
            ),
        )}
      </div>
      <div className="track">
        {scenes.map((scene, at) => (
          <span
            key={at}
            className={classes("scene clipped", isNow(scene) && "is-now")}
            style={{ left: share(scene.start), width: share(scene.duration) }}
          >
            {scene.id}
          </span>
        ))}
        <span className="playhead" style={{ left: share(time) }} />
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={`${clock(time, 1)}, ${scenes.find(isNow)?.id ?? "the end"}`}
          max={Math.max(0, Math.round(duration * fps) - 1)}
          value={Math.round(time * fps)}
          onChange={(event) => onSeek(event.target.valueAsNumber / fps)}
        />
      </div>
    </div>
  );
}
