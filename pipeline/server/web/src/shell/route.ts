// The address names what is open, so that a reload or the back button comes back to it.

import { useEffect } from "react";
import { create } from "zustand";

export const VIDEO_STARTER = "twe-1-video";
const LAST_CANVAS = "twe.canvas";

export const to = {
  home: "#/",
  flow: (name: string) => `#/flows/${encodeURIComponent(name)}`,
  run: (id: number) => `#/runs/${id}`,
  review: (run: number, step: string) => `#/runs/${run}/review/${encodeURIComponent(step)}`,
  board: "#/board",
  task: (id: number) => `#/board/${id}`,
  library: "#/library",
  video: (id: number) => `#/library/${id}`,
  /** The flow or the run that this tab showed last. */
  canvas: (): string => sessionStorage.getItem(LAST_CANVAS) ?? to.flow(VIDEO_STARTER),
};

function parts() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export const useRoute = create(() => ({ parts: parts() }));
addEventListener("hashchange", () => useRoute.setState({ parts: parts() }));

export function go(address: string, how: "pushState" | "replaceState" = "pushState") {
  history[how](null, "", address);
  useRoute.setState({ parts: parts() });
}

export function rememberCanvas(address?: string) {
  if (address) sessionStorage.setItem(LAST_CANVAS, address);
  else sessionStorage.removeItem(LAST_CANVAS);
}

/** Follows a flow to its new address, unless the user has opened another since. */
export function renameCanvas(old: string, address: string) {
  if (to.canvas() !== old) return;
  rememberCanvas(address);
  if (parts()[0] === "flows") go(address, "replaceState");
}

export function useTitle(title?: string) {
  useEffect(() => {
    document.title = title ? `${title} · twe` : "twe";
  }, [title]);
}
