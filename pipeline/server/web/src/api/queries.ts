// What the page reads. Each key starts with the topic of the events that make it stale.

import { QueryClient, infiniteQueryOptions, queryOptions, useQuery, type QueryKey } from "@tanstack/react-query";
import { api, body, byId, byName, byStep } from "./client";
import type { Overview, RunView } from "./types";

export const cache = new QueryClient({
  // The server is on this computer, so being offline stops nothing.
  defaultOptions: { queries: { retry: false, networkMode: "always" } },
});

/** Files that are edited on disk send no event. */
const ON_DISK = { refetchInterval: 4000 };
const LIBRARY_PAGE = 100;

const read = <T>(queryKey: QueryKey, call: () => Promise<{ data?: T }>, more?: { refetchInterval: number }) =>
  queryOptions({ queryKey, queryFn: () => body(call()), ...more });

export const queries = {
  workspace: read(["agent"], () => api.GET("/api/workspace"), ON_DISK),
  flows: read(["flow"], () => api.GET("/api/flows"), ON_DISK),
  flow: (name: string) => read(["flow", name], () => api.GET("/api/flows/{name}", byName(name)), ON_DISK),
  runs: read(["run"], () => api.GET("/api/runs")),
  runsOf: (flow: string) => read(["run", "of", flow], () => api.GET("/api/runs", { params: { query: { flow } } })),
  run: (id: number) => read(["run", id], () => api.GET("/api/runs/{id}", byId(id)), ON_DISK),
  artifacts: (id: number, step: string) =>
    read(["run", id, step], () => api.GET("/api/runs/{id}/steps/{step}/artifacts", byStep(id, step)), ON_DISK),
  tasks: read(["task"], () => api.GET("/api/tasks")),
  task: (id: number) => read(["task", id], () => api.GET("/api/tasks/{id}", byId(id))),
  messages: read(["message"], () => api.GET("/api/messages")),
  schedules: read(["schedule"], () => api.GET("/api/schedules")),
  jobs: read(["job"], () => api.GET("/api/jobs")),
  file: read(["file"], () => api.GET("/api/file"), { refetchInterval: 1000 }),
  scriptSchema: { ...read(["schema"], () => api.GET("/api/scripts/schema")), staleTime: "static" as const },
  library: infiniteQueryOptions({
    queryKey: ["library"],
    queryFn: ({ pageParam }) => body(api.GET("/api/library", { params: { query: { before: pageParam } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page[LIBRARY_PAGE - 1]?.id,
  }),
};

/** Stores the answer to a change, and starts anew any reading that began before it. */
export function remember<T>({ queryKey }: { queryKey: QueryKey }, value: T) {
  cache.setQueryData(queryKey, value);
  void cache.invalidateQueries({ queryKey, exact: true });
  return value;
}

export const rememberRun = (view: RunView) => remember(queries.run(view.run.id), view);

/** For all that `App` shows, which waits for the workspace and keeps it fresh. */
export function useWorkspace() {
  return useQuery({ ...queries.workspace, enabled: false }).data as Overview;
}
