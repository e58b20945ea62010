import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as ui from "./harness.js";

const { click, movesOf, press, sees } = ui;
after(ui.stopAll);

test("a match survives mistakes, a closed tab and a killed server, and is handed in", async () => {
  const flags = ["--matches", "kept", "--engine", `connect4='${ui.MOCK}' connect4 --prefer 7`];
  const first = await ui.serve(...flags);
  await ui.withPage(`${first.url}#/operate/connect4`, async (page) => {
    await ui.start(page, {
      engine: "mock-engine",
      side: "Yellow",
      opponent: "Rival",
      event: "Cup",
    });
    await click(page, "1");
    await sees(page, ".notice.call b", "7");
    await press(page, "Take back");
    await sees(page, ".notice", "Paused");
    await press(page, "Take back");
    // The status would not tell, since a board that is still catching up also has Red to move.
    await page.locator(".moves button").first().waitFor({ state: "detached" });
    await sees(page, ".status", "Red to move");
    await page.getByLabel("Type a move").fill("d");
    await page.keyboard.press("Enter");
    await sees(page, ".moves", "4");
    await press(page, "Set clocks");
    await page.getByLabel("Rival").fill("12:99");
    await press(page, "Set");
    await sees(page, "dialog .problem", "is no time");
    await page.getByLabel("Rival").fill("12:34");
    await press(page, "Set");
    await sees(page, '.seat[data-side="0"] time', "12:34");
    await press(page, "Resume");
    await sees(page, ".notice.call b", "7");
  });

  await ui.withPage(`${first.url}#/operate`, async (page) => {
    await page.getByRole("link", { name: "Rival – mock-engine" }).click();
    await sees(page, ".notice.call b", "7");
    await first.kill();
    await page.getByText("Reconnecting").waitFor();
    await ui.serve("--port", new URL(first.url).port, ...flags);
    await page.getByText("Reconnecting").waitFor({ state: "hidden" });
    await sees(page, '.seat[data-side="0"] time.running', /^1[12]:/);
    await click(page, "3");
    await page.locator(".moves button").nth(3).waitFor();
    assert.deepEqual(await movesOf(page), ["4", "7", "3", "7"]);

    await press(page, "Result");
    await page.locator("dialog select").first().selectOption("1");
    await press(page, "Finish");
    await sees(page, ".status", "Yellow wins by resignation");
    const { text } = await ui.saved(page, () => press(page, "Save record"));
    for (const part of ['"Cup"', '"Rival"', '"mock-engine"', "1. 4 7 2. 3 7", "0-1"]) {
      assert.ok(text.includes(part), `${part} in ${text}`);
    }
  });
});

test("a move that is taken back returns the clocks, and a draw is by agreement", async () => {
  const { url } = await ui.serve("--engine", `connect4='${ui.MOCK}' connect4 --prefer 7`);
  await ui.withPage(`${url}#/operate/connect4`, async (page) => {
    const clock = (side, text) => sees(page, `.seat[data-side="${side}"] time`, text);
    await ui.start(page, {
      engine: "mock-engine",
      side: "Yellow",
      minutes: "10",
      increment: "600",
    });
    await click(page, "1");
    await sees(page, ".notice.call b", "7");
    await clock(1, /^(19|20):/);
    await press(page, "Take back");
    await sees(page, ".clocks", "The clocks are stopped.");
    await clock(1, /^(9|10):/);
    await press(page, "Take back");
    await clock(0, /^(9|10):/);
    await press(page, "Resume");
    await sees(page, ".clocks", "The clock of Opponent is running.");
    await press(page, "Result");
    await page.locator("dialog select").first().selectOption("");
    await press(page, "Finish");
    await sees(page, ".status", "Draw by agreement");
  });
});

test("a button keeps a click and the focus while the board catches up", async () => {
  const { url } = await ui.serve("--engine", `connect4='${ui.MOCK}' connect4 --prefer 7`);
  await ui.withPage(`${url}#/operate/connect4`, async (page) => {
    const named = (name) => page.getByRole("button", { name, exact: true });
    /** Holds a button down while the last move comes onto the board. */
    async function pressSlowly(name) {
      await page.keyboard.press("Home");
      await named(name).hover();
      await page.mouse.down();
      await page.keyboard.press("End");
      await page.mouse.up();
    }
    await ui.start(page, { engine: "mock-engine", side: "Yellow" });
    await click(page, "1");
    await sees(page, ".notice.call b", "7");
    await pressSlowly("Take back");
    await sees(page, ".notice", "Paused");
    await pressSlowly("Resume");
    await sees(page, ".notice.call b", "7");

    await named("Take back").focus();
    await page.keyboard.press("Enter");
    await sees(page, ".notice", "Paused");
    await page.keyboard.press("Enter");
    await sees(page, ".status", "Red to move");
  });
});

test("a page follows its game again after an answer that broke off", async () => {
  const { url } = await ui.serve("--engine", `connect4='${ui.MOCK}' connect4 --prefer 7`);
  await ui.withPage(`${url}#/operate/connect4`, async (page) => {
    await ui.start(page, { engine: "mock-engine", side: "Yellow" });
    await page.evaluate(() => {
      const broken = () => Promise.reject(new TypeError("network error"));
      window.whole = window.fetch;
      window.fetch = async () => ({ ok: true, json: broken, text: broken });
    });
    const table = `${url}api/tables/${page.url().split("/").at(-1)}`;
    await fetch(table, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ action: "move", text: "1", after: 0 }),
    });
    await page.getByText("Reconnecting").waitFor();
    await page.evaluate(() => (window.fetch = window.whole));
    await sees(page, ".notice.call b", "7");
  });
});
