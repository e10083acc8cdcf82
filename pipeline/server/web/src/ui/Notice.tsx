// Ways of saying where things stand.

import { CircleAlert, Info, LoaderCircle, TriangleAlert, type LucideIcon } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { CopyButton } from "./Button";
import { messageOf, moment, relative } from "./format";

const ICONS = { bad: CircleAlert, warn: TriangleAlert, info: Info };

export function Notice({
  tone,
  children,
  actions,
}: {
  tone: keyof typeof ICONS;
  children: ReactNode;
  actions?: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div className={`notice is-${tone}`} role={tone === "info" ? "status" : "alert"}>
      <Icon />
      <div className="notice-text">{children}</div>
      {actions}
    </div>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Stands in for what has not been read yet, or cannot be. */
export function Pending({ error, children }: { error?: Error | null; children?: ReactNode }) {
  return error ? (
    <Empty icon={CircleAlert} title="This cannot be shown">
      <p className="prose" role="alert">
        {messageOf(error)}
      </p>
      {children}
    </Empty>
  ) : (
    <div className="empty late" role="status" aria-label="Loading">
      <LoaderCircle className="spin" />
    </div>
  );
}

export function Progress({ value, label }: { value?: number | null; label?: string | null }) {
  const percent = value == null ? undefined : Math.round(value * 100);
  return (
    <div className="progress">
      <div className="row spread">
        <span className="clipped">{label ?? "Working"}</span>
        {percent !== undefined && <span>{percent}%</span>}
      </div>
      <div className="progress-track" role="progressbar" aria-label={label ?? "Working"} aria-valuenow={percent}>
        <div style={percent === undefined ? undefined : { width: `${percent}%` }} />
      </div>
    </div>
  );
}

export function Command({ children }: { children: string }) {
  return (
    <div className="command">
      <code className="clipped" title={children}>
        {children}
      </code>
      <CopyButton text={children} label={`Copy ${children}`} />
    </div>
  );
}

/** "5 minutes ago", kept true. */
export function When({ millis }: { millis: number }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((ticks) => ticks + 1), 20_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={new Date(millis).toISOString()} title={moment(millis)}>
      {relative(millis, Date.now())}
    </time>
  );
}
