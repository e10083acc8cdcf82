import type { Page, Route } from "@playwright/test";
import type { Step } from "../src/api/types";
import { button, expect, expectColour, expectState, flowBar, script, test, timeOf, typeScript } from "./fixtures";

const VIDEO: Step[] = [
  { id: "write", title: "Write", type: "agent", prompt: "Write a script" },
  { id: "look", title: "Look", type: "preview", inputs: ["write"] },
  { id: "film", title: "Film", type: "video", inputs: ["look"], approve: true },
];
const frame = (page: Page) => page.getByRole("img", { name: /^The frame at/ });
const findings = (page: Page) => page.getByRole("region", { name: "Findings" });
const editor = (page: Page) => page.getByRole("textbox", { name: "Script" });

test("an edit in the review is shown at once, and must be applied before approval", async ({ page, twe, open }) => {
  twe.write("script.json", script());
  twe.agent("cat script.json");
  await twe.run(VIDEO);
  await open("runs/1");
  await flowBar(page).getByRole("link", { name: "Review" }).click();
  await expectColour(frame(page), "red");
  await button(page, "Play").click();
  await expect.poll(() => timeOf(page.getByLabel("Draft"))).toBeGreaterThan(0.1);
  await page.getByRole("slider", { name: "Time" }).fill("30");
  await expectColour(frame(page), "blue");

  await typeScript(page, script("lime", { duraton: 1 }));
  await findings(page)
    .getByRole("button", { name: /duraton/ })
    .click();
  expect(await page.evaluate(() => getSelection()?.toString())).toContain("duraton");
  await expect(page.locator(".cm-lintRange-error")).toContainText("duraton");
  await expect(button(page, "Apply edits")).toBeDisabled();
  await typeScript(page, script("lime"));
  await expectColour(frame(page), "green");
  await expect(button(page, "Approve Film")).toBeDisabled();

  // Neither leaving nor reloading gets round it.
  await page.getByRole("link", { name: "Back to the canvas" }).click();
  await page.reload();
  await button(flowBar(page), "Approve Film").click();
  await expect(editor(page)).toContainText("lime");
  expect((await twe.stepOfRun("film"))?.phase).toBe("approval");

  await button(page, "Apply edits").click();
  await button(page, "Approve Film").click();
  await expectState(page, "Film", "Done");
  expect((await twe.stepOfRun("film"))?.output?.script).toContain("lime");
});

test("a note sends the script back to its writer", async ({ page, twe, open }) => {
  twe.write("blue.json", script());
  twe.write("green.json", script("lime"));
  twe.agent('case $briefing in *"End on green"*) cat green.json;; *) cat blue.json;; esac');
  await twe.run(VIDEO);
  await open("runs/1/review/film");
  await expect(editor(page)).toContainText("blue");
  await button(page, "Send back").click();
  await page.getByLabel("What should change?").fill("End on green");
  await button(page, "Send back with the note").click();
  await flowBar(page).getByRole("link", { name: "Review" }).click();
  await expect(editor(page)).toContainText("lime");
  await expect(button(page, "Approve Film")).toBeEnabled();
});

test("an approval covers only what was shown", async ({ page, twe, open }) => {
  twe.agent("cat answer");
  twe.write("answer", "The first change");
  await twe.run([
    { id: "build", title: "Build", type: "agent" },
    { id: "ship", title: "Ship", type: "agent", inputs: ["build"], approve: true },
  ]);
  await open("runs/1/review/ship");
  await expect(page.getByRole("main")).toContainText("The first change");
  // The result changes while the click is on its way.
  await page.route(
    "**/approve",
    async (route) => {
      twe.write("answer", "Another change");
      await twe.api("POST", "/runs/1/steps/build/rerun");
      await expect.poll(async () => (await twe.stepOfRun("ship"))?.phase).toBe("approval");
      await route.continue();
    },
    { times: 1 },
  );
  await button(page, "Approve Ship").click();
  await expect(page.getByRole("alert")).toContainText("have changed since they were shown");
  await expect(page.getByRole("main")).toContainText("Another change");
  await button(page, "Approve Ship").click();
  await expectState(page, "Ship", "Done");
});

test.describe("preview --open", () => {
  test.use({ serves: false });

  test("scrubbing keeps one frame in flight, and then asks only for the newest", async ({ page, twe, open }) => {
    twe.write("clip.json", script());
    await twe.start(["preview", "clip.json", "--open"]);
    await open();
    await expectColour(frame(page), "red");
    const asked: Route[] = [];
    await page.route("**/api/scripts/frame", (route) => asked.push(route));
    for (const at of ["5", "10", "15", "30"]) await page.getByRole("slider", { name: "Time" }).fill(at);
    await expect.poll(() => asked.length).toBe(1);
    await asked[0]?.continue();
    await expect
      .poll(() => asked.map((route) => (route.request().postDataJSON() as { time: number }).time))
      .toEqual([0.5, 3]);
    await asked[1]?.continue();
    await expectColour(frame(page), "blue");
  });

  test("shows only the review, completes from the schema, and saves the file", async ({ page, twe, open }) => {
    twe.write("clip.json", script());
    await twe.start(["preview", "clip.json", "--open"]);
    await open();
    await expect(page.getByRole("heading", { name: "clip.json" })).toBeVisible();
    await expect(page.getByRole("navigation")).toHaveCount(0);
    await expect(button(page, "Play")).toBeEnabled();

    // The frame follows the cursor into its scene.
    await editor(page).getByText('"blue"').click();
    await expectColour(frame(page), "blue");
    await page.keyboard.press("End");
    const complete = async (typed: string, option: string) => {
      await page.keyboard.type(typed);
      await page.getByRole("option", { name: option, exact: true }).click();
    };
    await complete(', "lay', "layers");
    await complete('[{"ty', "type");
    await complete('"cha', "chart");
    await complete(', "ki', "kind");
    await complete('"pi', "pie");
    await expect(editor(page)).toContainText('"layers": [{"type": "chart", "kind": "pie"}]');

    await typeScript(page, script("lime"));
    await expectColour(frame(page), "green");
    expect(twe.read("clip.json")).toBe(script());
    await page.keyboard.press("ControlOrMeta+S");
    await expect.poll(() => twe.read("clip.json")).toBe(script("lime"));

    twe.write("clip.json", script("navy"));
    await expect(editor(page)).toContainText("navy");
    await typeScript(page, script("teal"));
    twe.write("clip.json", script("pink"));
    await button(page, "Keep mine").click();
    await expect.poll(() => twe.read("clip.json")).toBe(script("teal"));
  });

  test("places a finding on the scrubber and in the frame", async ({ page, twe, open }) => {
    twe.write("clip.json", script("white", { layers: [{ type: "text", text: "Pale", color: "#fafafa" }] }));
    await twe.start(["preview", "clip.json", "--open"]);
    await open();
    await button(page, /^Finding at/)
      .last()
      .click();
    await expect(page.getByRole("slider", { name: "Time" })).toHaveAttribute("aria-valuetext", /second$/);
    await expect(page.locator(".screen rect")).toBeVisible();
  });
});
