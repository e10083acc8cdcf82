import { readFileSync } from "node:fs";
import type { Schedule } from "../src/api/types";
import {
  button,
  choose,
  dropFiles,
  expect,
  expectLoaded,
  expectState,
  flowBar,
  node,
  script,
  svg,
  test,
} from "./fixtures";

test("with no agent, the first screen says what to do, and its idea becomes a task", async ({ page, open }) => {
  await open();
  await expect(page.getByRole("region", { name: "No agent is set up" })).toContainText("twe setup");
  await page.getByLabel("Your idea").fill("Why ice floats");
  await dropFiles(page.getByLabel("Your idea"), { "ice.svg": svg("blue") });
  await expectLoaded(page.getByRole("img", { name: "Image 1" }));
  await button(page, "Make the video").click();
  await expectLoaded(node(page, "Your images").locator("img"));
  await button(node(page, "Write the script"), "Answer by hand").click();
  await expect(page.getByRole("region", { name: "Run input" })).toContainText("Why ice floats");
});

test("the sample gets to a draft without an agent or a finding", async ({ page, open }) => {
  await open();
  await button(page, "Try a sample").click();
  await expect(button(flowBar(page), "Approve Final video")).toBeVisible();
  await expect(node(page, "Preview")).toContainText("no findings");
});

test("a task is answered by hand, with an attachment, and messages come live", async ({ page, twe, open }) => {
  await open("board");
  await expect(page.getByText("Tasks wait here")).toBeVisible();
  await twe.run([{ id: "draw", title: "Draw", type: "agent", prompt: "Draw a flag" }]);
  await page
    .getByRole("region", { name: "Open" })
    .getByRole("link", { name: /Draw a flag/ })
    .click();
  await page.getByLabel("Your answer").fill("A red one");
  await dropFiles(page.getByLabel("Your answer"), { "flag.svg": svg("red") });
  await expect(button(page, "Remove flag.svg")).toBeVisible();
  await button(page, "Complete the task").click();
  await expect(page.getByRole("region", { name: "Finished" })).toContainText("A red one");

  await button(page, "New task").click();
  await page.getByLabel("Prompt").fill("Sweep up");
  await button(page, "Create task").click();
  await page.getByRole("link", { name: /Sweep up/ }).click();
  await button(page, "Withdraw").click();
  await expect(page.getByText("Tasks wait here")).toBeVisible();

  await page.getByRole("textbox", { name: "Message" }).fill("From the page");
  await button(page, "Post").click();
  await expect(page.getByRole("textbox", { name: "Message" })).toBeEmpty();
  twe.command("message", "From the terminal");
  await expect(page.getByRole("region", { name: "Messages" }).locator("li p")).toHaveText([
    "From the page",
    "From the terminal",
  ]);

  await page.goto(`${twe.url}/#/runs/1`);
  await expectState(page, "Draw", "Done");
  await expectLoaded(node(page, "Draw").getByRole("img", { name: "flag.svg" }));
});

test("an agent is given a token and loses it, and the settings are saved", async ({ page, twe, open }) => {
  await open("board");
  await button(page, "Add an agent").click();
  await page.getByLabel("The agent’s name").fill("scout");
  await button(page, "Make a token").click();
  await expect(page.getByText("Copy the token now")).toBeVisible();
  const headers = { Authorization: `Bearer ${await page.getByRole("dialog").locator("code").last().innerText()}` };
  const status = async () => (await fetch(`${twe.url}/api/tasks`, { headers })).status;
  expect(await status()).toBe(200);
  await page.keyboard.press("Escape");
  await button(page, "Revoke the token of scout").click();
  await button(page, "Revoke token").click();
  await expect.poll(status).toBe(401);

  await button(page, "Workspace studio").click();
  await expect(page.getByLabel("Steps at once")).toHaveValue("4");
  await page.getByLabel("Steps at once").fill("2");
  await button(page, "Save").click();
  await expect.poll(() => twe.api("GET", "/workspace")).toMatchObject({ settings: { slots: 2 } });
});

test("schedules are made, paused, edited and deleted, and show their next time", async ({ page, twe, open }) => {
  await open("flows/research-and-synthesize");
  await page.getByLabel("Run input").fill("The news");
  await button(page, "Schedules").click();
  await button(page, "New schedule").click();
  await page.getByLabel("Time", { exact: true }).fill("2020-01-06T09:00");
  await button(page, "Save schedule").click();
  await expect(page.getByRole("alert")).toContainText("has passed");
  await page.getByRole("radio", { name: "Weekly" }).check();
  await page.getByLabel("First time").fill("2099-01-05T09:00");
  await page.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await button(page, "Save schedule").click();
  const row = page.getByRole("dialog").getByRole("listitem");
  await expect(row).toContainText("Run flow: Research and synthesize, The news");
  await expect(row).toContainText(/Weekly · next .*5 Jan 2099, 09:00/);
  expect(await twe.api<Schedule[]>("GET", "/schedules")).toMatchObject([{ next: Date.UTC(2099, 0, 5, 0) }]);

  await button(row, "Pause").click();
  await expect(row).toContainText("paused");
  for (const [action, field] of [
    ["Create task", "Prompt"],
    ["Post message", "Message"],
  ] as const) {
    await button(row, "Edit").click();
    await page.getByRole("radio", { name: action }).check();
    await page.getByRole("textbox", { name: field }).fill("Good morning");
    await button(page, "Save schedule").click();
    await expect(row).toContainText(`${action}: Good morning`);
  }
  await button(row, "Delete").click();
  await button(page, "Delete schedule").click();
  await expect(page.getByText("Nothing is scheduled")).toBeVisible();
});

test("the library has a finished video with its caption, subtitles and download", async ({ page, twe, open }) => {
  await open("library");
  await expect(page.getByText("No videos yet")).toBeVisible();
  const spoken = JSON.stringify({ ...(JSON.parse(script("blue", { say: "Hello there" })) as object), voice: "espeak" });
  await twe.run([
    { id: "caption", type: "text", prompt: "Watch this #colours" },
    { id: "film", type: "video", inputs: ["caption"], prompt: spoken },
  ]);
  await page.getByRole("link", { name: /Two colours/ }).click();
  await expect(page.getByRole("region", { name: "Caption" })).toContainText("Watch this #colours");
  const firstCue = () =>
    page.locator("video").evaluate(({ textTracks: [track] }: HTMLVideoElement) => {
      if (track) track.mode = "showing";
      return (track?.cues?.[0] as VTTCue | undefined)?.getCueAsHTML().textContent;
    });
  await expect.poll(firstCue).toContain("Hello there");
  for (const [name, content] of [
    ["two-colours.mp4", "ftyp"],
    ["two-colours.srt", "Hello there"],
  ] as const) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: `Download ${name}` }).click(),
    ]);
    expect(download.suggestedFilename()).toBe(name);
    expect(readFileSync(await download.path(), "latin1")).toContain(content);
  }
  await button(page, "Remove").click();
  await button(page, "Remove video").click();
  await expect(page.getByText("No videos yet")).toBeVisible();
});

test("the theme follows the system until one is chosen", async ({ page, open }) => {
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)) < 128);
  await open();
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await choose(page, "Theme", "Light");
  await page.reload();
  await expect.poll(isDark).toBe(false);
});
