import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as ui from "./harness.js";

const { click, movesOf, openText, press, sees, shows } = ui;
const { url } = await ui.serve();
after(ui.stopAll);

const analyse = (game, use) => ui.withPage(`${url}#/analyse/${game}`, use);

test("several best lines are listed and drawn, and a click plays one", () =>
  analyse("amazons", async (page) => {
    await page.locator(".suggestion").nth(2).waitFor();
    await page.getByLabel("Lines").selectOption("2");
    await sees(page, ".variations button:nth-child(2):last-child", /^\d+%.*\w\d+-\w\d+\/\w\d+/);
    await sees(page, ".outlook", /^White's chance of winning: \d+%$/);
    await page.locator(".variations button").first().click();
    await sees(page, ".status", "Black to move");
  }));

test("Go shows candidate moves, and who will own each point", () =>
  analyse("go", async (page) => {
    await openText(page, "(;GM[1]SZ[9]KM[7.5]AB[ac:ic]AW[ae:ie][eb])");
    await page.locator(".suggestion.best").waitFor();
    // The first few visits leave many points in doubt.
    await page.locator(".expected.side0").nth(9).waitFor();
    await page.locator(".expected.side1").nth(19).waitFor();
    await sees(page, ".outlook", /^Black's chance of winning: \d+%, [+−]?[\d.]+ points$/);
    // Each report replaces the marks, and one that is off the page has no place. So they are
    // found and measured in one step.
    const [black, white] = await page.evaluate(() =>
      [".expected.side0", ".expected.side1"].map((kind) =>
        [...document.querySelectorAll(kind)].map((mark) => mark.getBBox().y),
      ),
    );
    const mean = (numbers) => numbers.reduce((sum, y) => sum + y) / numbers.length;
    assert.ok(mean(black) < mean(white));
  }));

test("keys step through pasted moves, and a variation leaves the game whole", () =>
  analyse("tictactoe", async (page) => {
    await openText(page, "b2 a1 c3");
    await shows(page, "2x/1x1/o2 o");
    await page.keyboard.press("ArrowLeft");
    await shows(page, "3/1x1/o2 x");
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    await shows(page, "3/1x1/3 o");
    await click(page, "a2");
    await sees(page, ".notice", "In a variation");
    await page.reload();
    await shows(page, "3/ox1/3 x");
    assert.deepEqual(await movesOf(page), ["b2", "a1", "a2", "c3"]);
    await page.keyboard.press("ArrowUp");
    await shows(page, "3/1x1/o2 x");
    await page.keyboard.press("ArrowDown");
    await press(page, "Back to the game");
    await shows(page, "3/1x1/3 o");
  }));

test("a study that is opened takes keys while the last is still being discarded", () =>
  ui.withQuietStudy(url, "tictactoe", async (page) => {
    await page.route("**/api/studies/*", (route) => {
      if (route.request().method() !== "DELETE") return route.continue();
    });
    await openText(page, "b2 a1");
    await page.keyboard.press("ArrowLeft");
    await shows(page, "3/1x1/3 o");
  }));

test("a solved position shows every move's value, with any number of lines", () =>
  analyse("connect4", async (page) => {
    await openText(page, "4444355");
    for (const lines of ["3", "1"]) {
      await page.getByLabel("Lines").selectOption(lines);
      await sees(page, ".outlook", "Proven: Yellow wins");
      await page.locator(".proven").nth(6).waitFor();
      const labels = await page.locator(".proven").allTextContents();
      assert.deepEqual(labels, ["loss", "loss", "loss", "loss", "win", "loss", "loss"]);
      await sees(page, ".variations button:first-child", /^Win5/);
    }
  }));

test("a position is pasted in any form and size, and a typed move is played where one is", () =>
  ui.withQuietStudy(url, "connect4", async (page) => {
    await openText(page, "fen 7/7/7/7/7/3x3 o moves 4");
    await shows(page, "7/7/7/7/3o3/3x3 x");
    await openText(page, "5/5/5/2x2 o");
    await shows(page, "5/5/5/2x2 o");
    await sees(page, ".notice", "Size=5x4");
    await openText(page, "startpos moves 1 2 3");
    await page.keyboard.press("ArrowLeft");
    await shows(page, "5/5/5/xo3 x");
    await ui.typeMove(page, "5");
    await shows(page, "5/5/5/xo2x o");
  }));

test("an SGF file opens on its own board, with its text as text, and is saved again", () =>
  analyse("wari", async (page) => {
    const sgf = `(;GM[1]FF[4]CA[ISO-8859-1]SZ[5]KM[6.5]PB[René]PW[<b>White</b>]RE[W+R]AB[aa]
      ;W[cc];B[bb];B[dd]C[<img src=x onerror=alert(1)>])`;
    await press(page, "Open");
    const file = { name: "game.sgf", mimeType: "text/plain", buffer: Buffer.from(sgf, "latin1") };
    await page.locator('dialog [type="file"]').setInputFiles(file);
    await shows(page, "X4/1X3/2O2/3X1/5");
    await sees(page, ".status", "White wins by resignation");
    assert.equal(await page.getByLabel("Comment").inputValue(), "<img src=x onerror=alert(1)>");
    const names = await page.locator(".seat strong").allTextContents();
    assert.deepEqual(names, ["René", "<b>White</b>"]);
    await press(page, "Save");
    const { name, text } = await ui.saved(page, () => press(page, "Save the record"));
    assert.match(name, /^go-René.*\.sgf$/);
    assert.match(text.replace(/\s/g, ""), /RE\[W\+R.*;W\[cc\];B\[bb\];B\[dd\]C\[<img/);
  }));

test("a position can be pasted, saved and played on from", () =>
  analyse("wari", async (page) => {
    const position = "0-0-0-0-1-1-1-0-0-0-0-3-20-22-S";
    await openText(page, position);
    await shows(page, position);
    await press(page, "Save");
    const { text } = await ui.saved(page, () => press(page, "Save the position"));
    assert.equal(text.trim(), position);
    await press(page, "Cancel");
    await press(page, "Play on");
    await ui.start(page, { engine: "" });
    await shows(page, position);
  }));

test("a wrong move is named, and the game on the board stays", () =>
  analyse("tictactoe", async (page) => {
    await click(page, "a1");
    await shows(page, "3/3/x2 o");
    await ui.submitText(page, "b2 c3 b2");
    await sees(page, "dialog .problem", "'b2' (move 3)");
    assert.deepEqual(await movesOf(page), ["a1"]);
  }));
