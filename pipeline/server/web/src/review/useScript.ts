import { useEffect, useMemo, useState } from "react";
import { api, body } from "../api/client";
import type { Report, ScriptDraft } from "../api/types";
import { useNewest } from "./useNewest";

/** Long enough not to have each half-typed line spoken. */
const TYPING_MS = 150;

const check = (draft: ScriptDraft) => body(api.POST("/api/scripts/check", { body: draft }));

/** As the editor and the server both count it. */
export const normalised = (script: string) => script.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Checks a script as it is typed. */
export function useScript(text: string, { run, bundle, file }: Omit<ScriptDraft, "script">, first?: Report | null) {
  const [script, setScript] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setScript(text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const draft = useMemo(() => ({ script, run, bundle, file }), [script, run, bundle, file]);
  const { of, value: report, error } = useNewest(draft, check);
  const [timeline, setTimeline] = useState(first ?? undefined);
  if (report?.ok && report !== timeline) setTimeline(report);
  return {
    draft,
    report,
    /** `report` is about `text`, and not about an earlier one. */
    isChecked: of?.script === text && !error,
    error,
    /** The last report that had scenes. */
    timeline,
  };
}

export type CheckedScript = ReturnType<typeof useScript>;
