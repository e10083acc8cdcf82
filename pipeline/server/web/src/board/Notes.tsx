import type { StepView } from "../api/types";
import { Notice } from "../ui/Notice";

/** Why work came back. */
export function Notes({ feedback }: Pick<StepView, "feedback">) {
  return feedback.map(({ from, rejected, note }, at) => (
    <Notice key={at} tone="info">
      <b>{rejected ? `Sent back from ${from} with a note` : `Sent back by the check of ${from}`}</b>
      <div className={rejected ? "prose" : "error-text"}>{note}</div>
    </Notice>
  ));
}
