import { useEffect, useRef, useState } from "react";
import { hasStatus } from "../api/client";

const BUSY_MS = 250;

interface Answer<Request, Value> {
  /** The request that was answered last. */
  of?: Request;
  /** The last that did not fail. */
  value?: Value;
  error?: unknown;
}

/** Asks for `request` with one call in flight. Of the requests that come meanwhile, only the newest is sent. */
export function useNewest<Request, Value>(request: Request | undefined, call: (request: Request) => Promise<Value>) {
  const [answer, setAnswer] = useState<Answer<Request, Value>>({});
  const line = useRef<{ next?: Request; isBusy?: boolean }>({});
  useEffect(() => {
    const waiting = line.current;
    const drain = async () => {
      waiting.isBusy = true;
      while (waiting.next !== undefined) {
        const of = waiting.next;
        try {
          setAnswer({ of, value: await call(of) });
        } catch (error) {
          if (hasStatus(error, 429)) {
            await new Promise((resolve) => setTimeout(resolve, BUSY_MS));
            continue;
          }
          setAnswer(({ value }) => ({ of, value, error }));
        }
        if (waiting.next === of) waiting.next = undefined;
      }
      waiting.isBusy = false;
    };
    waiting.next = request;
    if (!waiting.isBusy) void drain();
    return () => {
      waiting.next = undefined;
    };
  }, [request, call]);
  return answer;
}
