import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as ui from "./harness.js";

const { click, movesOf, press, sees, spot, start } = ui;
const SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>";

writeFileSync(
  join(ui.scratch, "engines.toml"),
  `[[connect4]]
name = "${SCRIPT}"
command = "'${ui.MOCK}' connect4 --score 0"
[[connect4]]
name = "fragile"
command = "'${ui.MOCK}' connect4 --fault crash --after 1"
[[connect4]]
name = "confident"
command = "'${ui.MOCK}' connect4 --score -300"
[[go]]
name = "gtp"
command = "gtp:'${ui.MOCK}' go --prefer C3"
`,
);
const { url } = await ui.serve("--engines", "engines.toml");
after(ui.stopAll);

const play = (game, choices, use, device) =>
  ui.withPage(
    `${url}#/play/${game}`,
    async (page) => {
      await start(page, choices);
      await use(page);
    },
    device,
  );
const plies = (page, count) =>
  page
    .locator(".moves button")
    .nth(count - 1)
    .waitFor();
const targets = (page) =>
  page
    .locator('.hits [role="button"]')
    .evaluateAll((all) => all.map((it) => it.dataset.spot).sort());
const NEEDS_TOUCH = { skip: ui.IS_FIREFOX && "Firefox emulates no phone" };
const FRIEND = { engine: "" };

test("in each of the twelve games, clicks make a move and the engine answers", async () => {
  const openings = {
    wari: ["F", "F"],
    kalah: ["A", "A"],
    tictactoe: ["b2", "b2"],
    tictactoe3d: ["Aa1", "Aa1"],
    supertictactoe: ["d4", "d4"],
    qubic: ["Db3", "Db3"],
    ultimate: ["e5", "e5"],
    connect4: ["4", "4"],
    delta: ["b2", "b2"],
    amazons: ["d1 d7 g7", "d1-d7/g7"],
    fanorona: ["e2 e3", "e2e3+"],
    go: ["Q16", "Q16"],
  };
  await ui.withPage(url, async (page) => {
    await page.locator(".gallery").waitFor();
    assert.equal(await page.locator(".gallery .card").count(), 12);
    for (const [game, [clicks, move]] of Object.entries(openings)) {
      await page.locator(`a[href="#/play/${game}"]`).click();
      await start(page, { level: "1" });
      await click(page, clicks);
      await plies(page, 2);
      assert.equal((await movesOf(page))[0], move);
      await page.getByRole("link", { name: "Play", exact: true }).click();
    }
  });
});

test("whole games end with their result and winning line", async () => {
  const games = [
    ["connect4", "1 2 1 2 1 2 1", "Red wins: four in a row"],
    ["qubic", "Aa1 Aa2 Bb2 Aa3 Cc3 Ab1 Dd4", "X wins: four in a row"],
    ["supertictactoe", "a1 b2 a4 c2 d1 b3 a2 c3", "O wins: a 2×2 block"],
  ];
  for (const [game, clicks, result] of games) {
    await play(game, FRIEND, async (page) => {
      await click(page, clicks);
      await sees(page, ".status.over", result);
      assert.equal(await page.locator(".winning").count(), 1);
      assert.deepEqual(await targets(page), []);
    });
  }
});

test("a whole game of Delta, with lifts, by touch on a phone", NEEDS_TOUCH, async () => {
  const cases = readFileSync(join(import.meta.dirname, "../cases/games/delta.jsonl"), "utf8");
  const games = cases.trim().split("\n").map(JSON.parse);
  const { moves } = games.find(
    (game) => game.result === "p1win" && game.moves.length < 24 && game.moves.join().includes("/"),
  );
  const tapOut = async (page) => {
    for (const name of moves.join(" ").match(/[a-e]\d/g)) await spot(page, name).tap();
    await sees(page, ".status.over", "Red wins");
    assert.deepEqual(await movesOf(page), moves);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  };
  await play("delta", FRIEND, tapOut, ui.PHONE);
});

test("the engine, playing first at full strength, never loses tic-tac-toe", () =>
  play("tictactoe", { side: "O", level: "10" }, async (page) => {
    const [target, over] = [page.locator('.hits [role="button"]').first(), page.locator(".over")];
    for (;;) {
      await target.or(over).waitFor();
      if (await over.isVisible()) break;
      await target.click();
    }
    assert.match(await over.textContent(), /X wins|Draw/);
  }));

test("a Fanorona chain offers approach or withdrawal, and may stop", () =>
  play("fanorona", FRIEND, async (page) => {
    await click(page, "d3 e3");
    await sees(page, ".prompt", "Take which row?");
    await page.locator('.victim[data-spot="withdrawal"]').click();
    await click(page, "d4 d3");
    assert.equal(await page.locator(".piece.taken").count(), 2);
    await press(page, "Stop here");
    await plies(page, 2);
    assert.deepEqual(await movesOf(page), ["d3e3-", "d4d3+"]);

    await press(page, "Undo");
    await sees(page, ".status", "Black to move");
    await click(page, "d4 d3 c3");
    await press(page, "Withdrawal");
    await click(page, "d2 e3");
    await plies(page, 2);
    assert.deepEqual(await movesOf(page), ["d3e3-", "d4d3+c3-d2+e3-"]);
  }));

test("only legal targets are offered", async () => {
  await play("ultimate", FRIEND, async (page) => {
    await click(page, "d4");
    await sees(page, ".status", "O to move");
    assert.deepEqual(await targets(page), "a1 a2 a3 b1 b2 b3 c1 c2 c3".split(" "));
    assert.equal(await page.locator(".tile.active").count(), 1);
  });
  await play("amazons", { ...FRIEND, Size: "6" }, async (page) => {
    assert.deepEqual(await targets(page), ["a2", "b1", "e1", "f2"]);
    await click(page, "b1");
    assert.deepEqual(await targets(page), "a1 b2 b3 b4 b5 c1 c2 d1 d3 e4".split(" "));
  });
});

test("Amazons is played on an oblong board", () =>
  play("amazons", { ...FRIEND, Size: "6x5" }, async (page) => {
    await click(page, "b1");
    assert.deepEqual(await targets(page), "a1 b2 b3 b4 c1 c2 d1 d3 e4 f5".split(" "));
    await click(page, "f5 d3");
    await plies(page, 1);
    assert.deepEqual(await movesOf(page), ["b1-f5/d3"]);
    // The move is listed before the board takes the next.
    await page.locator('.hits [role="button"][data-spot="a4"]').waitFor();
    assert.deepEqual(await targets(page), ["a4", "b5", "e5", "f4"]);
  }));

test("Go is counted with the dead stones that are clicked", () =>
  play("go", { ...FRIEND, Size: "3", Komi: "0.5" }, async (page) => {
    await click(page, "B2 A1");
    await plies(page, 2);
    for (const count of [3, 4]) {
      await press(page, "Pass");
      await plies(page, count);
    }
    await sees(page, ".status", "Counting: Black 1, White 1.5");
    await press(page, "Resume play");
    for (const count of [5, 6]) {
      await press(page, "Pass");
      await plies(page, count);
    }
    await sees(page, ".status", "Counting");
    await page.locator('[data-spot="A1"]').click();
    await sees(page, ".status", "Counting: Black 9, White 0.5");
    await press(page, "Accept the count");
    await sees(page, ".status", "Black wins, 9 to 0.5");
    assert.equal(await page.locator(".territory.side0").count(), 8);
  }));

test(
  "a finger confirms its stone on a large board, against a GTP engine with a handicap",
  NEEDS_TOUCH,
  () =>
    play(
      "go",
      { engine: "gtp", handicap: "2" },
      async (page) => {
        await spot(page, "K10").tap();
        await page.locator(".ghost .piece").waitFor();
        assert.deepEqual(await movesOf(page), ["C3"]);
        await spot(page, "K10").tap();
        await plies(page, 3);
        assert.equal((await movesOf(page))[1], "K10");
      },
      ui.PHONE,
    ),
);

test("hint, undo, reload and resignation", () =>
  play("connect4", { level: "1", clock: "5+3" }, async (page) => {
    await press(page, "Hint");
    await page.locator(".suggestion.best").waitFor();
    await click(page, "1");
    await plies(page, 2);
    await page.reload();
    await sees(page, '.seat[data-side="0"] time.running', /^(4:\d\d|5:0\d)$/);
    await press(page, "Undo");
    await page.locator(".moves button").first().waitFor({ state: "detached" });
    await press(page, "Resign");
    await page.locator("dialog .primary").click();
    await sees(page, ".status", "Yellow wins by resignation");
  }));

test("an engine that is ahead declines a draw", () =>
  play("connect4", { engine: "confident" }, async (page) => {
    await click(page, "4");
    await plies(page, 2);
    await press(page, "Draw");
    await sees(page, ".toast", "declines");
  }));

test("an engine named like a script is shown as text, and agrees to a level game's draw", () =>
  play("connect4", { engine: SCRIPT }, async (page) => {
    await click(page, "4");
    await plies(page, 2);
    await sees(page, ".seat strong", SCRIPT);
    assert.equal(await page.locator("main script, main img").count(), 0);
    await press(page, "Draw");
    await sees(page, ".status", "Draw by agreement");
  }));

test("a crashed engine is a message, and the game can go on", () =>
  play("connect4", { engine: "fragile" }, async (page) => {
    await click(page, "4 4");
    await sees(page, ".notice.fault", "out of cheese");
    await press(page, "Try again");
    await plies(page, 4);
  }));

test("a game is still open after the server has been killed, until it is discarded", async () => {
  const first = await ui.serve("--matches", "restarted");
  await ui.withPage(`${first.url}#/play/connect4`, async (page) => {
    await start(page, FRIEND);
    await click(page, "4 5");
    await plies(page, 2);
    await first.kill();
    await page.goto((await ui.serve("--matches", "restarted")).url);
    await page.getByRole("link", { name: /Connect Four.*2 moves/ }).click();
    await click(page, "4");
    await plies(page, 3);
    await page.getByRole("link", { name: "Play", exact: true }).click();
    await press(page, "Discard");
    await page.locator("dialog .primary").click();
    await page.locator(".matches").waitFor({ state: "detached" });
  });
});

test("a double click is one move, and either of two people can resign", () =>
  play("connect4", FRIEND, async (page) => {
    await spot(page, "4").click();
    await plies(page, 1);
    await spot(page, "4").dispatchEvent("click", { detail: 2 });
    await click(page, "5");
    await plies(page, 2);
    assert.deepEqual(await movesOf(page), ["4", "5"]);
    await press(page, "Resign");
    await press(page, "Yellow resigns");
    await sees(page, ".status", "Red wins by resignation");
  }));

test("a handicap brings a komi of 0.5, and each move of Go has a number", () =>
  ui.withPage(`${url}#/play/go`, async (page) => {
    const komi = page.locator('[name="Komi"]');
    for (const [stones, points] of [
      ["2", "0.5"],
      ["0", "7.5"],
      ["4", "0.5"],
    ]) {
      await page.locator('[name="handicap"]').selectOption(stones);
      assert.equal(await komi.inputValue(), points);
    }
    await start(page, FRIEND);
    await click(page, "A1 B2 C3");
    await plies(page, 3);
    const numbers = page
      .locator(".moves button")
      .evaluateAll((all) => all.map((it) => it.dataset.number));
    assert.deepEqual(await numbers, ["1", "2", "3"]);
    assert.match((await ui.saved(page, () => press(page, "Save"))).text, /KM\[0\.5\]/);
  }));

test("no page of any game scrolls sideways at 360 pixels", () =>
  ui.withQuietStudy(
    url,
    "go",
    async (page) => {
      const fits = async (what) =>
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360), what);
      await fits("analyse");
      const { games } = await (await fetch(`${url}api/catalogue`)).json();
      for (const { id, title } of games) {
        await page.evaluate((hash) => (location.hash = hash), `#/play/${id}`);
        await sees(page, ".setup h1", title);
        await fits(`set-up of ${id}`);
        await start(page, { ...FRIEND, clock: "60+30" });
        if (id === "fanorona") await click(page, "d3 e3");
        await fits(id);
      }
      for (const name of ["Operate", "Analyse", "Play"]) {
        await page.getByRole("link", { name, exact: true }).click();
        await sees(page, "h1", name);
        await fits(name);
      }
    },
    { viewport: { width: 360, height: 700 } },
  ));
