import type { Page } from "@playwright/test";
import type { Step } from "../src/api/types";
import {
  button,
  centre,
  choose,
  dot,
  drag,
  dragWire,
  dropFiles,
  expect,
  expectLoaded,
  expectSaved,
  hold,
  node,
  select,
  svg,
  test,
  wire,
} from "./fixtures";

const PAIR: Step[] = [
  { id: "ask", title: "Ask", type: "text", prompt: "A question", position: [0, 0] },
  { id: "answer", title: "Answer", type: "agent", inputs: ["ask"], position: [400, 0] },
];
const nodes = (page: Page) => page.locator(".react-flow__node");

test("a refused wire says why, and wires have their type's colour", async ({ page, twe, open }) => {
  await twe.saveFlow([
    ...PAIR,
    { id: "photos", title: "Photos", type: "image", position: [0, 300] },
    { id: "look", title: "Look", type: "preview", inputs: ["answer", "photos"], position: [400, 300] },
    { id: "film", title: "Film", type: "video", inputs: ["look"], position: [800, 150] },
  ]);
  await open("flows/demo");
  await hold(dot(page, "Film", "right"), await centre(node(page, "Look")));
  await expect(node(page, "Look").getByText("Render preview takes text and images, not video")).toBeVisible();
  await page.mouse.up();
  await expect(page.getByRole("alert")).toContainText("not video");
  await dragWire(page, "Film", "Ask");
  await expect(page.getByRole("alert").last()).toContainText("cycle: Film already comes after Ask");
  await drag(dot(page, "Ask", "right"), await centre(node(page, "Photos")));
  await expect(page.getByRole("alert").last()).toContainText("An Image step takes no wires");
  await expect(page.locator(".react-flow__edge")).toHaveCount(4);
  await drag(dot(page, "Film", "right"), { x: 1000, y: 160 });
  await expect(page.getByRole("menuitem", { name: /^Image.*takes no wires/ })).toBeDisabled();
  await page.keyboard.press("Escape");

  const colours = new Set();
  for (const [kind, from, to] of [
    ["text", "Ask", "Answer"],
    ["image", "Photos", "Look"],
    ["video", "Look", "Film"],
  ] as const) {
    const legend = await page
      .locator(`.legend .wire-${kind}`)
      .evaluate((it) => getComputedStyle(it, "::before").backgroundColor);
    await expect(wire(page, kind, from, to).locator("path").first()).toHaveCSS("stroke", legend);
    colours.add(legend);
  }
  expect(colours.size).toBe(3);
});

test("undo, redo, copy and paste", async ({ page, twe, open }) => {
  await twe.saveFlow(PAIR);
  await open("flows/demo");
  const places = async () => (await twe.steps()).map((step) => step.position);
  await drag(node(page, "Answer").locator("header"), { x: 1000, y: 560 });
  await expect.poll(places).not.toEqual([
    [0, 0],
    [400, 0],
  ]);
  await page.keyboard.press("ControlOrMeta+Z");
  await expect.poll(places).toEqual([
    [0, 0],
    [400, 0],
  ]);

  for (const key of ["A", "C", "V"]) await page.keyboard.press(`ControlOrMeta+${key}`);
  await expect(wire(page, "text", "Ask 2", "Answer 2")).toBeAttached();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(nodes(page)).toHaveCount(2);
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(nodes(page)).toHaveCount(4);

  await page.keyboard.press("Escape");
  await select(page, "Ask");
  await page.keyboard.press("Delete");
  await expect
    .poll(async () => (await twe.steps()).map((step) => [step.id, step.inputs]))
    .toEqual([
      ["answer", undefined],
      ["ask-2", undefined],
      ["answer-2", ["ask-2"]],
    ]);
  await button(page, "Undo").click();
  await expect(wire(page, "text", "Ask", "Answer")).toBeAttached();
});

test("a flow is built, wired and tidied with the keyboard alone", async ({ page, twe, open }) => {
  await twe.saveFlow([{ id: "ask", title: "Ask", type: "text", position: [900, 500] }]);
  await open("flows/demo");
  await node(page, "Ask").waitFor();
  await page.keyboard.press("n");
  await page.getByRole("menuitem", { name: /^Agent task/ }).press("Enter");
  await expect(page.getByRole("menu")).toBeHidden();
  await page.keyboard.press("e");
  await expect(page.getByLabel("Name")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("Sum up");
  await button(page, "Wire from a step").press("Enter");
  await page.getByRole("menuitem", { name: "Ask" }).press("Enter");
  await page.getByRole("radio", { name: "After all inputs" }).press("ArrowRight");
  await button(page.getByRole("complementary"), "Starts on its own").press("Enter");
  await page.keyboard.press("Escape");
  await expect(node(page, "Sum up")).toBeFocused();
  await page.keyboard.press("t");
  await expect
    .poll(() => twe.steps())
    .toMatchObject([
      { position: [0, 0] },
      { title: "Sum up", inputs: ["ask"], start: "first", approve: true, position: [290, 0] },
    ]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowDown");
  await expect.poll(async () => (await twe.steps())[1]?.position).toEqual([290, 5]);
});

test("dropped images make a node, or join one, up to four", async ({ page, twe, open }) => {
  await twe.saveFlow([]);
  await open("flows/demo");
  await dropFiles(page.locator(".react-flow__pane"), { "a.svg": svg("red") });
  const images = node(page, "Image").locator("img");
  await expectLoaded(images);
  await dropFiles(node(page, "Image").locator("header"), { "notes.txt": "Words" });
  await expect(page.getByRole("alert")).toContainText("is not an image");
  await dropFiles(node(page, "Image").locator("header"), {
    "b.svg": svg("blue"),
    "c.svg": svg("green"),
    "d.svg": svg("pink"),
  });
  await expect(images).toHaveCount(4);
  await dropFiles(node(page, "Image").locator("header"), { "e.svg": svg("grey") });
  await expect(page.getByRole("alert").last()).toContainText("up to 4 images");
  await button(page, "Remove image 1").click();
  await expect.poll(async () => (await twe.steps()).map((step) => step.images?.length)).toEqual([3]);
});

test("a save conflict loses neither side's edit until the user chooses", async ({ page, twe, open }) => {
  await twe.saveFlow(PAIR);
  await open("flows/demo");
  await select(page, "Ask");
  const text = page.getByRole("textbox", { name: "Text" });
  const file = ".twe/flows/demo/01-ask.md";
  const editOnDisk = (words: string) => twe.write(file, twe.read(file).replace(/.*\n$/, `${words}\n`));
  const clash = async (mine: string, theirs: string) => {
    // The other edit lands while this one is on its way.
    await page.route("**/api/flows/demo", async (route) => {
      if (route.request().method() === "PUT") editOnDisk(theirs);
      await route.continue();
    });
    await text.fill(mine);
    await expect(page.getByRole("alert")).toContainText("changed elsewhere");
    await page.unrouteAll();
    await expect(text).toHaveValue(mine);
    expect(twe.read(file)).toContain(theirs);
  };
  await clash("Mine", "Theirs");
  await button(page, "Keep mine").click();
  await expectSaved(page);
  expect(twe.read(file)).toContain("Mine");

  await clash("Mine again", "Theirs again");
  await button(page, "Take the other version").click();
  await expect(text).toHaveValue("Theirs again");
  await button(page, "Undo").click();
  await expect.poll(() => twe.read(file)).toContain("Mine again");

  await expectSaved(page);
  editOnDisk("With nothing unsaved");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(text).toHaveValue("With nothing unsaved");
});

test("what the server refuses is shown on its step", async ({ page, twe, open }) => {
  await twe.saveFlow([
    ...PAIR,
    { id: "film", title: "Film", type: "video", inputs: ["answer"], sendBackTo: "answer", position: [800, 0] },
  ]);
  await open("flows/demo");
  await select(page, "Answer");
  await button(page, "Remove the wire from Answer to Film").click();
  await expect(node(page, "Film")).toContainText("not an earlier step");
  await expect(page.locator(".save-state")).toHaveText("Not saved");
  await button(page, "Undo").click();
  await expectSaved(page);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("editing a starter makes the user's own flow, and typing goes on", async ({ page, twe, open }) => {
  await open();
  await page.getByRole("link", { name: "Flows", exact: true }).click();
  await choose(page, /^Flow menu/, "Build and review");
  await select(page, "Build");
  await page.getByLabel("Prompt").fill("Make it");
  await expect(page).toHaveURL(/flows\/my-build-and-review$/);
  await page.keyboard.type(" well");
  await expect.poll(async () => (await twe.steps("my-build-and-review"))[0]?.prompt).toBe("Make it well");
  expect(await twe.api("GET", "/flows/build-and-review")).toMatchObject({ isStarter: true });

  await choose(page, "Flow menu: My Build and review", "Delete flow");
  await button(page, "Delete flow").click();
  await expect(button(page, "Flow menu: TWE-1 Video")).toBeVisible();
  await expect(twe.steps("my-build-and-review")).rejects.toThrow("no flow");
});
