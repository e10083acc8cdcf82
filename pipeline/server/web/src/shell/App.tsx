import { useQuery } from "@tanstack/react-query";
import { Component, Suspense, lazy, useEffect, type ReactNode } from "react";
import { useAccess } from "../api/client";
import { followChanges, useLink } from "../api/events";
import { queries } from "../api/queries";
import { Board } from "../board/Board";
import { FlowPage } from "../flows/FlowPage";
import { Home } from "../home/Home";
import { Library } from "../library/Library";
import { Button } from "../ui/Button";
import { Questions } from "../ui/Dialog";
import { Notice, Pending } from "../ui/Notice";
import { Toasts } from "../ui/toasts";
import { VIDEO_STARTER, useRoute } from "./route";
import { SignIn } from "./SignIn";
import { TopBar } from "./TopBar";

// The script editor is a third of the code, and most visits do not need it.
const review = () => import("../review/review");
const RunReview = lazy(async () => ({ default: (await review()).RunReview }));
const FileReview = lazy(async () => ({ default: (await review()).FileReview }));

function View() {
  const [view, name, part, step] = useRoute().parts;
  const id = name ? Number(name) : undefined;
  if (view === "runs" && id && part === "review" && step)
    return <RunReview key={`${id}/${step}`} id={id} stepId={step} />;
  if (view === "runs" && id) return <FlowPage runId={id} />;
  if (view === "flows") return <FlowPage name={name || VIDEO_STARTER} />;
  if (view === "board") return <Board taskId={id} />;
  if (view === "library") return <Library videoId={id} />;
  return <Home />;
}

function Workspace() {
  const { data: workspace, error } = useQuery(queries.workspace);
  const { isLost } = useLink();
  useEffect(followChanges, []);
  if (!workspace) return <Pending error={error} />;
  return (
    <>
      {!workspace.file && <TopBar />}
      {isLost && <Notice tone="warn">twe does not answer. This page goes on by itself once it is back.</Notice>}
      <Suspense fallback={<Pending />}>{workspace.file ? <FileReview path={workspace.file} /> : <View />}</Suspense>
    </>
  );
}

class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};
  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Pending error={this.state.error}>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Pending>
    );
  }
}

export function App() {
  const { isRefused } = useAccess();
  return (
    <Boundary>
      {isRefused ? <SignIn /> : <Workspace />}
      <Questions />
      <Toasts />
    </Boundary>
  );
}
