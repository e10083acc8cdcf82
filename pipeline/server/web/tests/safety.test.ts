import { button, dropFiles, expect, expectLoaded, node, select, svg, test } from "./fixtures";

test("without the token the page says how to get in, and the link's token leaves the address", async ({
  page,
  twe,
}) => {
  await page.goto(`${twe.url}/#token=wrong`);
  await expect(page.getByRole("heading", { name: "Open twe from its start-up link" })).toBeVisible();
  await page.getByLabel("Link or token").fill("also wrong");
  await button(page, "Open").click();
  await expect(page.getByRole("alert")).toContainText("not this workspace’s token");
  await page.goto(twe.link);
  await expect(page.getByLabel("Your idea")).toBeVisible();
  expect(page.url()).toBe(`${twe.url}/#/`);
  await page.reload();
  await expect(page.getByLabel("Your idea")).toBeVisible();
});

test("an agent's markup stays text", async ({ page, twe, open }) => {
  const markup = '<img src="/planted" onerror="document.title = 1"><b id="planted">Bold</b> [link](/planted)';
  const expectText = async (within: string) => {
    await expect(page.locator(within)).toContainText(markup);
    await expect(page.locator('#planted, [src="/planted"], [href="/planted"]')).toHaveCount(0);
  };
  twe.write("answer", markup);
  twe.agent("cat answer");
  await twe.run([{ id: "say", title: "Say", type: "agent" }]);
  await twe.api("POST", "/messages", { text: markup });
  await open("runs/1");
  await expectText(".node");
  await select(page, "Say");
  await expectText(".inspector");
  await page.getByRole("link", { name: "Board" }).click();
  await expectText(".task");
  await expectText(".messages");
  await page.locator(".task").click();
  await expectText(".dialog");
});

test("an SVG's script runs neither on the canvas nor in a tab of its own", async ({ page, context, twe, open }) => {
  await twe.saveFlow([]);
  await open("flows/demo");
  await dropFiles(page.locator(".react-flow__pane"), {
    "a.svg": svg("red", '<script>localStorage.setItem("ran", "yes"); document.documentElement.id = "ran"</script>'),
  });
  const image = node(page, "Image").locator("img");
  await expectLoaded(image);
  await image.click();
  await expectLoaded(page.getByRole("dialog").locator("img"));
  const tab = await context.newPage();
  await tab.goto(await image.evaluate((it: HTMLImageElement) => it.src));
  await expect(tab.locator("rect")).toBeVisible();
  await expect(tab.locator("#ran")).toHaveCount(0);
  expect(await page.evaluate(() => localStorage.getItem("ran"))).toBeNull();
});
