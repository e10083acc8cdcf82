import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { create } from "zustand";
import { messageOf } from "./format";

interface Toast {
  text: string;
  isError: boolean;
}

const useToasts = create<{ shown: Toast[] }>(() => ({ shown: [] }));
const dismiss = (toast: Toast) => useToasts.setState(({ shown }) => ({ shown: shown.filter((it) => it !== toast) }));

export function toast(text: string, isError = false) {
  const added = { text, isError };
  useToasts.setState(({ shown }) => ({ shown: [...shown.filter((it) => it.text !== text).slice(-2), added] }));
  setTimeout(() => dismiss(added), isError ? 8000 : 4000);
}

/** Does something for the user, and tells them if it fails. */
export async function attempt(work: () => unknown) {
  try {
    await work();
  } catch (error) {
    toast(messageOf(error), true);
  }
}

export function Toasts() {
  const { shown } = useToasts();
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Showing it anew lifts it above a dialog that has opened since.
    layer.current?.togglePopover(false);
    layer.current?.togglePopover(true);
  }, [shown]);
  return (
    <div ref={layer} popover="manual" className="toasts" aria-live="polite">
      {shown.map((it) => (
        <div key={it.text} className="toast" role={it.isError ? "alert" : "status"}>
          {it.isError ? <CircleAlert className="is-bad" /> : <CircleCheck className="is-good" />}
          <span>{it.text}</span>
          <button className="button quiet small square" aria-label="Dismiss" onClick={() => dismiss(it)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
