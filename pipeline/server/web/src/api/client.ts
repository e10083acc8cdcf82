// The typed client, and the token that it sends.

import createClient from "openapi-fetch";
import { create } from "zustand";
import type { paths } from "./schema";
import type { Problem } from "./types";

const TOKEN = "twe.token";

export const useAccess = create(() => ({ isRefused: false }));

export class ApiError extends Error {
  constructor(
    /** 0 if the server did not answer. */
    readonly status: number,
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

/** `fetch` with the token. Any answer but a success is thrown. */
export async function send(request: Request): Promise<Response> {
  const usesStored = !request.headers.has("Authorization");
  if (usesStored) request.headers.set("Authorization", `Bearer ${localStorage.getItem(TOKEN) ?? ""}`);
  const response = await fetch(request).catch(() => {
    throw new ApiError(0, "twe does not answer. Is `twe serve` still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && usesStored) useAccess.setState({ isRefused: true });
  const refusal = (await response.json().catch(() => ({}))) as { error?: string; problems?: Problem[] };
  throw new ApiError(response.status, refusal.error ?? `The server answered ${response.status}`, refusal.problems);
}

export const api = createClient<paths>({ fetch: send });

/** An answer's body. `send` has thrown if there is none. */
export const body = async <T>(call: Promise<{ data?: T }>) => (await call).data as T;

/** Trades a start-up link's token for the lasting one. */
export async function signIn(token: string) {
  const session = await body(api.POST("/api/session", { headers: { Authorization: `Bearer ${token}` } }));
  localStorage.setItem(TOKEN, session.token);
  useAccess.setState({ isRefused: false });
}

export const byId = (id: number) => ({ params: { path: { id } } });
export const byName = (name: string) => ({ params: { path: { name } } });
export const byStep = (id: number, step: string) => ({ params: { path: { id, step } } });
