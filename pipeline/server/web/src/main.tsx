import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { signIn } from "./api/client";
import { cache } from "./api/queries";
import { App } from "./shell/App";
import { go, to } from "./shell/route";
import { applyTheme } from "./shell/Theme";
import "./styles/index.css";

/** A link that has been used already is no fault: the stored token may still do. */
async function takeToken() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return;
  go(to.home, "replaceState");
  await signIn(token).catch(() => undefined);
}

applyTheme();
addEventListener("hashchange", () => void takeToken());
void takeToken().then(() => {
  createRoot(document.getElementById("root") as HTMLElement).render(
    <QueryClientProvider client={cache}>
      <App />
    </QueryClientProvider>,
  );
});
