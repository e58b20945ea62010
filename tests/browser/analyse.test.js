import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as ui from "./harness.js";

const { click, movesOf, openText, press, sees } = ui;
const { url } = await ui.serve();
after(ui.stopAll);

const analyse = (game, use) => ui.withPage(`${url}#/analyse/${game}`, use);
const shows = (page, position) => page.locator(`.board[data-position^="${position}"]`).waitFor();

test("several best lines are listed and drawn, and a click plays one", () =>
  analyse("amazons", async (page) => {
    await page.locator(".suggestion").nth(2).waitFor();
    await page.getByLabel("Lines").selectOption("2");
    await sees(page, ".variations button:nth-child(2):last-child", /^[+−]?\d.*\w\d+-\w\d+\/\w\d+/);
    await page.locator(".variations button").first().click();
    await sees(page, ".status", "Black to move");
  }));

test("Go shows candidate moves, and who will own each point", () =>
  analyse("go", async (page) => {
    await openText(page, "(;GM[1]SZ[9]KM[7.5]AB[ac:ic]AW[ae:ie][eb])");
    await page.locator(".suggestion.best").waitFor();
    await page.locator(".expected.side1").first().waitFor();
    const heights = (kind) =>
      page.locator(kind).evaluateAll((marks) => marks.map((mark) => mark.getBBox().y));
    const [black, white] = [await heights(".expected.side0"), await heights(".expected.side1")];
    const mean = (numbers) => numbers.reduce((sum, y) => sum + y) / numbers.length;
    assert.ok(black.length >= 15 && white.length >= 30 && mean(black) < mean(white));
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
    assert.deepEqual(await movesOf(page), ["b2", "a2"]);
    await page.reload();
    await press(page, "Back to the game");
    await sees(page, ".moves", "c3");
    assert.deepEqual(await movesOf(page), ["b2", "a1", "c3"]);
  }));

test("a review graphs every position, and the graph can be clicked", () =>
  analyse("connect4", async (page) => {
    await openText(page, "4453");
    await sees(page, ".moves .current", "3");
    await press(page, "Review");
    await page.waitForFunction(
      () => document.querySelector(".graph .curve")?.getAttribute("d").split("L").length === 5,
    );
    await page.locator(".graph").click({ position: { x: 3, y: 40 } });
    await shows(page, "7/7/7/7/7/7 x");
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
    await sees(page, ".comment", "<img src=x onerror=alert(1)>");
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
    await openText(page, "b2 c3 b2");
    await sees(page, "dialog .problem", "'b2' (move 3)");
    assert.deepEqual(await movesOf(page), ["a1"]);
  }));
