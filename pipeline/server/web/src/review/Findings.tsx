import { CircleAlert, CircleCheck, LoaderCircle, TriangleAlert } from "lucide-react";
import type { Finding } from "../api/types";
import { clock, messageOf, sentence } from "../ui/format";
import { Notice } from "../ui/Notice";
import type { CheckedScript } from "./useScript";

export function Findings({
  script: { report, isChecked, error },
  onPick,
}: {
  script: CheckedScript;
  onPick: (finding: Finding) => void;
}) {
  return (
    <section className="findings" aria-label="Findings" aria-busy={!isChecked && !error}>
      <h2 className="row">
        Findings
        {report && <span className="tally">{report.findings.length}</span>}
        {!isChecked && !error && <LoaderCircle className="spin late muted" />}
      </h2>
      <div className="scrolls">
        {error !== undefined && <Notice tone="bad">{messageOf(error)}</Notice>}
        {report?.findings.length === 0 && (
          <p className="row muted">
            <CircleCheck className="is-good" />
            The check found nothing wrong.
          </p>
        )}
        {report?.findings.map((finding, at) => (
          <button key={at} className="finding" onClick={() => onPick(finding)}>
            {finding.severity === "error" ? (
              <CircleAlert className="is-bad" aria-label="Error" />
            ) : (
              <TriangleAlert className="is-warn" aria-label="Warning" />
            )}
            <span className="lines">
              {sentence(finding.message)}
              {finding.hint && <small>{sentence(finding.hint)}</small>}
            </span>
            <small>
              {finding.time != null && `${clock(finding.time, 1)} · `}line {finding.line}
            </small>
          </button>
        ))}
      </div>
    </section>
  );
}
