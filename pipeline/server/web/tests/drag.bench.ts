// Drags one node of a 200-node flow, with all of them in view, and records the times between frames.

import { writeFileSync } from "node:fs";
import type { Step } from "../src/api/types";
import { button, centre, expect, hold, node, test } from "./fixtures";

const [COLUMNS, ROWS, MOVES] = [20, 10, 300];

test("drag", async ({ page, twe, open }) => {
  const steps = Array.from({ length: COLUMNS * ROWS }, (_, at): Step => {
    const [column, row] = [Math.floor(at / ROWS), at % ROWS];
    const inputs = column === 0 ? [] : [row, (row + 1) % ROWS].map((from) => `s${(column - 1) * ROWS + from}`);
    return {
      id: `s${at}`,
      type: "agent",
      prompt: "Carry the work one step further.",
      inputs,
      position: [column * 290, row * 320],
    };
  });
  await twe.saveFlow(steps);
  await open("flows/demo");
  await button(page, "Fit in view").click();
  await expect(node(page, "s199")).toBeInViewport();
  const handle = node(page, "s105").locator("header");
  const { x, y } = await centre(handle);
  await hold(handle, { x: x + 10, y });
  const before = await centre(handle);
  // The page moves the pointer itself, so that every frame has a move to draw.
  const times = await page.evaluate(
    async ([left, top, moves]) => {
      const frames = [];
      for (let move = 1; move <= moves; move++) {
        frames.push(await new Promise<number>(requestAnimationFrame));
        dispatchEvent(
          new MouseEvent("mousemove", {
            view: window,
            clientX: left + 200 * Math.sin(move / 20),
            clientY: top + 120 * Math.sin(move / 13),
          }),
        );
      }
      return frames;
    },
    [x, y, MOVES] as const,
  );
  expect((await centre(handle)).x - before.x).toBeGreaterThan(50);
  await page.mouse.up();
  await expect.poll(async () => (await twe.steps())[105]?.position).not.toEqual(steps[105]?.position);

  const gaps = times
    .slice(1)
    .map((time, at) => time - (times[at] ?? 0))
    .sort((one, other) => one - other);
  const ms = (share: number) => Number(gaps[Math.floor(share * (gaps.length - 1))]?.toFixed(1));
  const wires = steps.flatMap((step) => step.inputs).length;
  writeFileSync(
    "test-results/drag.json",
    `${JSON.stringify({ nodes: steps.length, wires, frames: gaps.length, medianMs: ms(0.5), p95Ms: ms(0.95), worstMs: ms(1) })}\n`,
  );
});
