// Follows the server's changes, and has what they name read again.

import { createParser } from "eventsource-parser";
import { create } from "zustand";
import { send } from "./client";
import { cache } from "./queries";
import type { Change } from "./types";

const BURST_MS = 60;
const RETRY_MS = 1000;

export const useLink = create(() => ({ isLost: false }));

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const stale = new Set<Change["topic"]>();
let isRefetching = false;

/** One round at a time, so that a stream of events neither piles up requests nor keeps cancelling them. */
async function refetch(topic: Change["topic"]) {
  stale.add(topic);
  if (isRefetching) return;
  isRefetching = true;
  while (stale.size > 0) {
    const topics = new Set<unknown>(stale);
    stale.clear();
    await cache.invalidateQueries({ predicate: ({ queryKey }) => topics.has("reset") || topics.has(queryKey[0]) });
    await pause(BURST_MS);
  }
  isRefetching = false;
}

async function listen(signal: AbortSignal, last: { id?: string }) {
  const headers: HeadersInit = last.id ? { "Last-Event-ID": last.id } : {};
  const response = await send(new Request("/api/events", { headers, signal }));
  if (useLink.getState().isLost) void refetch("reset");
  useLink.setState({ isLost: false });
  const parser = createParser({
    onEvent({ id, data }) {
      last.id = id;
      void refetch((JSON.parse(data) as Change).topic);
    },
  });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (it) => parser.feed(it) }));
}

/** Gives the function that ends it. A hidden tab lets go of its stream: a browser allows six connections a host. */
export function followChanges() {
  const last = {};
  let stream = new AbortController();
  const follow = async (signal: AbortSignal) => {
    const isWanted = () => !signal.aborted;
    while (isWanted()) {
      await listen(signal, last).catch(() => undefined);
      if (isWanted()) useLink.setState({ isLost: true });
      await pause(RETRY_MS);
    }
  };
  const restart = () => {
    stream.abort();
    stream = new AbortController();
    if (!document.hidden) void follow(stream.signal);
  };
  const onFocus = () => void refetch("reset");
  restart();
  document.addEventListener("visibilitychange", restart);
  addEventListener("focus", onFocus);
  return () => {
    stream.abort();
    document.removeEventListener("visibilitychange", restart);
    removeEventListener("focus", onFocus);
  };
}
