import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Clapperboard, Trash2, Workflow, X } from "lucide-react";
import { useEffect } from "react";
import { api, byId } from "../api/client";
import { mediaUrl, ofKind } from "../api/media";
import { queries } from "../api/queries";
import type { LibraryItem } from "../api/types";
import { go, to, useTitle } from "../shell/route";
import { Button } from "../ui/Button";
import { Dialog, confirmed } from "../ui/Dialog";
import { clock, moment } from "../ui/format";
import { Downloads, Player, TextBlock } from "../ui/Media";
import { Empty, Notice, Pending, Progress, When } from "../ui/Notice";

/** Renders that came over the API or MCP. A failure shows until a later render has been asked for. */
function Jobs() {
  const jobs = useQuery(queries.jobs).data ?? [];
  const [last] = jobs;
  return (
    <>
      {last?.state === "failed" && (
        <Notice tone="bad">
          <b>Render {last.id} failed</b>
          <div className="error-text">{last.error}</div>
        </Notice>
      )}
      {jobs
        .filter((job) => job.state === "queued" || job.state === "running")
        .map((job) => (
          <div key={job.id} className="card row job">
            <Progress
              value={job.state === "queued" ? 0 : job.progress}
              label={`Render ${job.id}${job.startedBy ? ` for ${job.startedBy}` : ""}: ${job.activity ?? job.state}`}
            />
            <Button
              look="quiet"
              icon={X}
              label={`Cancel render ${job.id}`}
              onClick={() => api.DELETE("/api/jobs/{id}", byId(job.id))}
            />
          </div>
        ))}
    </>
  );
}

function Tile({ item: { id, title, output, created } }: { item: LibraryItem }) {
  const [[poster], [video]] = [ofKind(output, "image"), ofKind(output, "video")];
  return (
    <a className="card video-card" href={to.video(id)}>
      <span className="poster">
        {poster && <img src={mediaUrl(poster.handle)} alt="" loading="lazy" />}
        <span className="screen-note">{clock(video?.duration ?? 0)}</span>
      </span>
      <b className="clipped">{title}</b>
      {output.text && <span className="excerpt short muted">{output.text}</span>}
      <small>
        <When millis={created} />
      </small>
    </a>
  );
}

function Viewer({ item: { id, title, output, run, created } }: { item: LibraryItem }) {
  const [video] = ofKind(output, "video");
  const close = () => go(to.library);
  const remove = async () => {
    if (
      !(await confirmed(`Remove ${title}?`, "It leaves the library. A run that made it still has it.", "Remove video"))
    )
      return;
    await api.DELETE("/api/library/{id}", byId(id));
    close();
  };
  return (
    <Dialog title={title} width="full" onClose={close}>
      <div className="viewing">
        <Player output={output} />
        <div className="stack">
          <small>
            {video?.width} × {video?.height} · {clock(video?.duration ?? 0)} · {moment(created)}
          </small>
          {output.text && <TextBlock label="Caption" text={output.text} />}
          <Downloads media={output.media} />
          <span className="grow" />
          <div className="row">
            {run != null && (
              <a className="button" href={to.run(run)}>
                <Workflow />
                Open its run
              </a>
            )}
            <Button look="quiet" icon={Trash2} onClick={remove}>
              Remove
            </Button>
          </div>
        </div>
      </div>
    </Dialog>
  );
}

export function Library({ videoId }: { videoId?: number }) {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery(queries.library);
  const items = data?.pages.flat();
  const open = items?.find((item) => item.id === videoId);
  const isFurtherBack = videoId !== undefined && !open && hasNextPage;
  useEffect(() => {
    if (isFurtherBack) void fetchNextPage();
  }, [isFurtherBack, fetchNextPage, data]);
  useTitle(open?.title ?? "Library");
  return (
    <main className="page">
      <div className="column wide stack">
        <header className="page-heading">
          <span className="lines">
            <h1>Library</h1>
            <span className="muted">Finished videos, with their captions and subtitles.</span>
          </span>
        </header>
        <Jobs />
        {!items && <Pending error={error} />}
        {items?.length === 0 && (
          <Empty icon={Clapperboard} title="No videos yet">
            <p>What a Render video step makes is kept here.</p>
            <a className="button primary" href={to.home}>
              Make a video
            </a>
          </Empty>
        )}
        <div className="tiles videos">
          {items?.map((item) => (
            <Tile key={item.id} item={item} />
          ))}
        </div>
        {hasNextPage && <Button onClick={() => fetchNextPage()}>Show older videos</Button>}
      </div>
      {open && <Viewer item={open} />}
    </main>
  );
}
