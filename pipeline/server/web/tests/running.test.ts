import type { Step, Task } from "../src/api/types";
import {
  button,
  choose,
  dot,
  drag,
  dragWire,
  expect,
  expectColour,
  expectState,
  flowBar,
  node,
  runStrip,
  script,
  select,
  test,
  timeOf,
} from "./fixtures";

/** An agent that answers once the test has written the file `go`. */
const PATIENT = "until [ -e go ]; do sleep 0.05; done; echo Here it is";
const WORK: Step[] = [
  { id: "brief", title: "Brief", type: "text", prompt: "The facts" },
  { id: "work", title: "Work", type: "agent", prompt: "Do it", inputs: ["brief"] },
  { id: "after", title: "After", type: "text", prompt: "The end", inputs: ["work"] },
];

test("a flow is built by dragging, run and approved, and its video plays and seeks", async ({ page, twe, open }) => {
  twe.write("script.json", script());
  twe.agent('echo "$briefing" > briefing; cat script.json');
  await open("flows");
  await choose(page, /^Flow menu/, "New flow");
  await page.getByLabel("Title").fill("Colours");
  await button(page, "Create").click();
  await expect(page.getByText("Add a first node")).toBeVisible();
  await choose(page, "Add node", "Agent task");
  await page.getByLabel("Prompt").fill("Write a script");
  await choose(page, "Add node", "Render preview");
  await dragWire(page, "Agent task", "Render preview");
  await drag(dot(page, "Render preview", "right"), { x: 760, y: 600 });
  await page.getByRole("menuitem", { name: /^Render video/ }).click();
  await button(page.getByRole("complementary"), "Starts on its own").click();
  await page.getByLabel("Run input").fill("red, then blue");
  await button(page, "Run all").click();

  await expectState(page, "Render video", "Waiting for approval");
  expect(twe.read("briefing")).toMatch(/red, then blue[^]*Write a script/);
  await expect(node(page, "Agent task")).toContainText("Two colours");
  await expect(node(page, "Render preview").getByRole("img", { name: "sheet-1.png" })).toBeVisible();
  await button(flowBar(page), "Approve Render video").click();
  await expectState(page, "Render video", "Done");
  const video = node(page, "Render video").locator("video");
  await button(node(page, "Render video"), "Play two-colours.mp4").click();
  await expect(video).toHaveJSProperty("controls", true);
  await expect.poll(() => timeOf(video)).toBeGreaterThan(0.1);
  for (const [time, colour] of [
    [3, "blue"],
    [1, "red"],
  ] as const) {
    await video.evaluate((it: HTMLVideoElement, to) => {
      it.pause();
      it.currentTime = to;
    }, time);
    await expectColour(video, colour);
  }
});

test("a failed step is mended in the run's copy and run again", async ({ page, twe, open }) => {
  twe.agent("case $briefing in *politely*) echo Gladly;; *) echo Ask nicely >&2; exit 1;; esac");
  await twe.run(WORK);
  await open("runs/1");
  await expectState(page, "Work", "Failed");
  await expect(node(page, "Work")).toContainText("Ask nicely");
  await expectState(page, "After", "Waiting");
  const before = await twe.stepOfRun("brief");

  await button(page, "Show the step").click();
  await page.getByLabel("Prompt").fill("Do it politely");
  await button(node(page, "Work"), "Run Work").click();
  await expectState(page, "After", "Done");
  await expect(node(page, "Work")).toContainText("Gladly");
  expect(await twe.stepOfRun("brief")).toEqual(before);
  await page.getByRole("radio", { name: "Log" }).check();
  await expect(page.getByRole("region", { name: "Briefing" })).toContainText("Do it politely");

  expect((await twe.steps())[1]?.prompt).toBe("Do it");
  await button(page, "Save to the flow too").click();
  await expect(button(page, "Save to the flow too")).toBeHidden();
  expect((await twe.steps())[1]?.prompt).toBe("Do it politely");

  twe.agent("echo Once more");
  await button(node(page, "Work"), "Run again").click();
  await expect(node(page, "Work")).toContainText("Once more");
});

test("a node that is added to a run waits to be started", async ({ page, twe, open }) => {
  twe.agent("echo Asked");
  await twe.run(WORK.slice(0, 1));
  await open("runs/1");
  await choose(page, "Add node", "Agent task");
  await expectState(page, "Agent task", "Waiting");
  expect(await twe.api("GET", "/tasks")).toEqual([]);
  await button(node(page, "Agent task"), "Run Agent task").click();
  await expect(node(page, "Agent task")).toContainText("Asked");
});

test("a reload or a restart in mid-run comes back to the run, live", async ({ page, twe, open }) => {
  twe.agent(PATIENT);
  await twe.saveFlow(WORK);
  await open("flows/demo");
  await page.getByLabel("Run input").fill("Monday");
  await page.keyboard.press("Enter");
  await expectState(page, "Work", "Running");
  await page.reload();
  await expectState(page, "Work", "Running");
  await expect(page.getByLabel("Run input")).toHaveValue("Monday");

  await twe.stop();
  await expect(page.getByRole("alert")).toContainText("twe does not answer");
  const resumed = page.waitForRequest((request) => "last-event-id" in request.headers());
  await twe.start(["serve", "--no-open", "--port", new URL(twe.url).port]);
  await resumed;
  await expect(page.getByRole("alert")).toBeHidden();
  twe.write("go", "");
  await expect(node(page, "Work")).toContainText("Here it is");
  await expect(runStrip(page)).toContainText("3 of 3 done");
});

test("Stop leaves the task on the board, and an earlier run can be opened", async ({ page, twe, open }) => {
  await twe.run(WORK, "The first");
  await open("runs/1");
  await expectState(page, "Work", "Waiting for an agent");
  await expect(page.getByText("No agent is set up")).toBeVisible();
  await button(page, "Stop").click();
  await expect(runStrip(page)).toContainText("Stopped");
  expect(await twe.api<Task[]>("GET", "/tasks")).toMatchObject([{ state: "open" }]);

  await select(page, "Brief");
  await page.getByRole("radio", { name: "Settings" }).check();
  await page.getByRole("textbox", { name: "Text" }).fill("Other facts");
  await page.getByLabel("Run input").fill("The second");
  await button(page, "Run all").click();
  await button(page, "Save to the flow and run").click();
  await expect(page).toHaveURL(/runs\/2$/);
  await expect(node(page, "Brief")).toContainText("Other facts");

  await choose(page, "Runs", "The first");
  await expect(node(page, "Brief")).toContainText("The facts");
  // A flow that has moved on since the run is not overwritten unasked.
  await twe.saveFlow(WORK.slice(0, 1));
  await button(page, "Save to the flow too").click();
  await button(page, "Cancel").click();
  expect(await twe.steps()).toHaveLength(1);
  await button(page, "Resume").click();
  await expectState(page, "Work", "Waiting for an agent");
});

test("a plan from the terminal is laid out, started step by step, and its chat completed", async ({
  page,
  twe,
  open,
}) => {
  twe.agent("case $briefing in *shorter*) echo Short answer;; *) echo Long answer;; esac");
  twe.write("recipe/01-talk.md", "---\ntitle: Talk\nmode: chat\n---\nWhat next?\n");
  twe.write("recipe/02-build.md", "---\ntitle: Build\nmode: headless_agent\ninputs: [talk]\n---\nBuild it.\n");
  twe.command("flow", "init", "plan", "--recipe", "./recipe", "--input", "A shed");
  await open();
  await page.getByRole("link", { name: /A shed/ }).click();
  await expect(node(page, "Build")).toContainText("Headless agent");
  const [talk, build] = [await node(page, "Talk").boundingBox(), await node(page, "Build").boundingBox()];
  expect(build?.x).toBeGreaterThan((talk?.x ?? NaN) + (talk?.width ?? NaN));

  await button(node(page, "Talk"), "Run Talk").click();
  await button(node(page, "Talk"), "Reply").click();
  await page.getByLabel("Your reply").fill("Make it shorter");
  await button(page, "Send").click();
  await expect(page.getByRole("list", { name: "Turns" }).locator("p")).toContainText([
    "What next?",
    "Long answer",
    "Make it shorter",
    "Short answer",
  ]);
  await button(page, "Complete").click();
  await expectState(page, "Talk", "Done");
  await expectState(page, "Build", "Waiting");
  await button(page, "Run all").click();
  await expectState(page, "Build", "Done");
  await expect(page).toHaveURL(/runs\/1$/);
});
