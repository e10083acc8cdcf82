// A twe of the test's own: a new workspace and home, a cleared environment, and only agents that are written here.

import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Flow, RunView, Step, StoredFlow } from "../src/api/types";

const BINARY = process.env.TWE ?? "";
if (!BINARY) throw new Error("Set TWE to the twe binary's absolute path.");

export class Twe {
  private readonly root = mkdtempSync(join(tmpdir(), "twe-web-"));
  readonly folder = join(this.root, "studio");
  readonly home = join(this.root, "home");
  url = "";
  link = "";
  private server?: ChildProcess;
  private readonly options = {
    cwd: this.folder,
    env: {
      PATH: "/usr/bin:/bin",
      HOME: this.home,
      TWE_HOME: this.home,
      TZ: "UTC",
      TWE_WEB: process.env.TWE_WEB && resolve(process.env.TWE_WEB),
    },
  };

  constructor() {
    for (const folder of [this.home, join(this.folder, ".twe")]) mkdirSync(folder, { recursive: true });
  }

  async start(args = ["serve", "--port", "0", "--no-open"]) {
    const server = spawn(BINARY, [...args, "--json"], { ...this.options, stdio: ["ignore", "pipe", "pipe"] });
    this.server = server;
    let [printed, log] = ["", ""];
    server.stderr.on("data", (chunk) => (log += String(chunk)));
    for await (const line of createInterface(server.stdout)) {
      printed += line;
      if (line.endsWith("}")) break;
    }
    if (!printed.includes('"link"')) throw new Error(`twe did not start: ${printed}${log}`);
    ({ url: this.url, link: this.link } = JSON.parse(printed) as { url: string; link: string });
  }

  async stop() {
    if (this.server?.exitCode === null && this.server.kill("SIGINT")) await once(this.server, "exit");
    this.server = undefined;
  }

  async end() {
    await this.stop();
    rmSync(this.root, { recursive: true, maxRetries: 5 });
  }

  command(...args: string[]) {
    return execFileSync(BINARY, args, { ...this.options, encoding: "utf8", stdio: "pipe", timeout: 60_000 });
  }

  write(name: string, text: string) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  read(name: string) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** `script` is shell. It runs in the workspace's folder, with its briefing in `$briefing`. */
  agent(script: string, name = "writer") {
    const path = this.write(`.agents/${name}`, `briefing=$(cat)\ncd '${this.folder}'\n${script}\n`);
    this.command("setup", name, "--command", `sh '${path}'`);
  }

  async api<T>(method: string, path: string, body?: unknown) {
    const headers = {
      Authorization: `Bearer ${this.link.split("token=")[1] ?? ""}`,
      "Content-Type": "application/json",
    };
    const response = await fetch(`${this.url}/api${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  saveFlow(steps: Step[], name = "demo") {
    return this.api<StoredFlow>("PUT", `/flows/${name}`, { flow: { steps } satisfies Flow });
  }

  async steps(name = "demo") {
    return (await this.api<StoredFlow>("GET", `/flows/${name}`)).flow.steps ?? [];
  }

  async run(steps: Step[], input = "") {
    await this.saveFlow(steps);
    return this.api<RunView>("POST", "/flows/demo/runs", { input });
  }

  async stepOfRun(id: string, run = 1) {
    return (await this.api<RunView>("GET", `/runs/${run}`)).steps.find((step) => step.id === id);
  }
}
