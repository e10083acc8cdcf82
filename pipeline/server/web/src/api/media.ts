import { send } from "./client";
import { cache, queries } from "./queries";
import type { Media, Output } from "./types";

export const MAX_IMAGES = 4;

export function mediaUrl(handle: string, download?: string) {
  const key = cache.getQueryData(queries.workspace.queryKey)?.mediaKey ?? "";
  return `/api/media/${encodeURIComponent(handle)}?${new URLSearchParams({ key, ...(download && { download }) })}`;
}

export const ofKind = (output: Pick<Output, "media">, kind: Media["kind"]) =>
  output.media.filter((media) => media.kind === kind);

export async function upload(file: File) {
  const request = new Request(`/api/media?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
  return (await (await send(request)).json()) as Media;
}

/** Gives the handles of `files`, which join `present` images. */
export async function uploadImages(files: File[], present: number) {
  if (present + files.length > MAX_IMAGES) {
    throw new Error(`An Image step holds up to ${MAX_IMAGES} images, and this would make ${present + files.length}.`);
  }
  const stored = await Promise.all(files.map(upload));
  const other = stored.find((media) => media.kind !== "image");
  if (other) throw new Error(`${other.name} is not an image that twe can read.`);
  return stored.map((media) => media.handle);
}
