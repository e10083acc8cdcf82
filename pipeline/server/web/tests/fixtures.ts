import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Twe } from "./twe";

export { expect };

export const test = base.extend<{ twe: Twe; serves: boolean; open: (route?: string) => Promise<void> }>({
  serves: [true, { option: true }],
  async twe({ serves }, use) {
    const twe = new Twe();
    if (serves) await twe.start();
    await use(twe);
    await twe.end();
  },
  // In every test, the page asks no other host for anything, keeps to its policy and throws nothing.
  async page({ page, twe }, use) {
    const faults: string[] = [];
    page.context().on("request", (request) => {
      const url = new URL(request.url());
      if (url.protocol !== "data:" && url.origin !== twe.url) faults.push(`a request to ${url.href}`);
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    await use(page);
    await page.close();
    expect(faults).toEqual([]);
  },
  async open({ page, twe }, use) {
    await use(async (route = "") => {
      await page.goto(twe.link);
      await page.locator("main").waitFor();
      await page.goto(`${twe.url}/#/${route}`);
    });
  },
});

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });
export const node = (page: Page, name: string) =>
  page.locator(".react-flow__nodes").getByRole("group", { name, exact: true });
export const wire = (page: Page, kind: string, from: string, to: string) =>
  page.getByLabel(`Wire of ${kind} from ${from} to ${to}`, { exact: true });
export const select = (page: Page, name: string) => node(page, name).locator("header").click();
export const flowBar = (page: Page) => page.getByRole("region", { name: "Flow bar" });
export const runStrip = (page: Page) => page.getByRole("region", { name: "Run", exact: true });
export const expectState = (page: Page, name: string, state: string) =>
  expect(node(page, name).locator(".badge")).toHaveText(state);
export const expectSaved = (page: Page) => expect(page.locator(".save-state")).toHaveText("Saved");

export async function choose(page: Page, menu: string | RegExp, item: string) {
  await button(page, menu).click();
  await page
    .getByRole("menuitem")
    .filter({ has: page.getByText(item, { exact: true }) })
    .click();
}

export async function centre(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error("It is not on the screen.");
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Leaves the button down. */
export async function hold(from: Locator, to: { x: number; y: number }) {
  await from.hover();
  await from.page().mouse.down();
  await from.page().mouse.move(to.x, to.y, { steps: 3 });
}

export async function drag(from: Locator, to: { x: number; y: number }) {
  await hold(from, to);
  await from.page().mouse.up();
}

export const dot = (page: Page, name: string, side: "left" | "right") =>
  node(page, name).locator(`.react-flow__handle-${side}`);
export const dragWire = async (page: Page, from: string, to: string) =>
  drag(dot(page, from, "right"), await centre(dot(page, to, "left")));

export async function dropFiles(target: Locator, files: Record<string, string>) {
  const dataTransfer = await target.page().evaluateHandle((named) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(named)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  const { x, y } = await centre(target);
  for (const type of ["dragover", "drop"]) await target.dispatchEvent(type, { dataTransfer, clientX: x, clientY: y });
}

export const svg = (fill: string, more = "") =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><rect width="40" height="30" fill="${fill}"/>${more}</svg>`;

export const expectLoaded = (image: Locator) =>
  expect.poll(() => image.evaluate((it: HTMLImageElement) => it.naturalWidth)).toBeGreaterThan(0);

/** Two seconds of red, then two of `second`, small and silent. */
export const script = (second = "blue", more: object = {}) =>
  JSON.stringify(
    {
      title: "Two colours",
      size: [320, 180],
      fps: 10,
      scenes: [
        { id: "first", duration: 2, background: "red" },
        { id: "second", duration: 2, transition: "cut", background: second, ...more },
      ],
    },
    null,
    1,
  );

/** Which of red, green and blue is strongest near the corner of an image or a video. */
export const colourOf = (picture: Locator) =>
  picture.evaluate((source: HTMLImageElement | HTMLVideoElement) => {
    const context = new OffscreenCanvas(8, 8).getContext("2d");
    context?.drawImage(source, 0, 0, 8, 8);
    const pixel = [...(context?.getImageData(1, 1, 1, 1).data.slice(0, 3) ?? [])];
    return Math.max(...pixel) > 100 ? ["red", "green", "blue"][pixel.indexOf(Math.max(...pixel))] : "dark";
  });

export const expectColour = (picture: Locator, colour: string) => expect.poll(() => colourOf(picture)).toBe(colour);
export const timeOf = (video: Locator) => video.evaluate((it: HTMLVideoElement) => it.currentTime);

export async function typeScript(page: Page, text: string) {
  await page.getByRole("textbox", { name: "Script" }).click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(text);
}
