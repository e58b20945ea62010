import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import * as ui from "./harness.js";

const { movesOf, press, sees } = ui;
const SCRIPT = "</script><script>alert(1)</script><!--";
after(ui.stopAll);

const mock = (game, flags) => `'${ui.MOCK}' ${game} ${flags}`;
const engines = (game, ...flags) => flags.flatMap((each) => ["--engine", mock(game, each)]);
const gamesIn = (folder) =>
  readFileSync(join(ui.scratch, folder, "games.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse);

test("a running event shows live boards and clocks, and its games as they end", async () => {
  const slow = engines("connect4", "--delay 150 --seed 1", `--delay 150 --name '${SCRIPT}'`);
  const limits = ["--games", "1000", "--tc", "300+0", "--concurrency", "2"];
  const match = ui.ludus("match", "connect4", ...slow, ...limits, "--out", "live");
  while (!existsSync(join(ui.scratch, "live", "event.json"))) await sleep(50);
  const { url } = await ui.serve("live");
  await ui.withPage(url, async (page) => {
    await sees(page, "h1 .chip", "Live");
    await page.locator(".live-games .board .pip").first().waitFor();
    await sees(page, ".live-games time.running", /^[45]:\d\d$/);
    await sees(page, ".live-games strong", SCRIPT);
    await page.locator(".games tbody tr").first().waitFor();
    // These games are so short that one may end between a mouse's press and its release.
    await page.locator(".live-games .card").last().dispatchEvent("click");
    await page.waitForURL(/watch\/game\/\d+/);
    await sees(page, ".status", /wins|Draw/);
    await press(page, "Back to the event");
    await match.kill();
    await sees(page, "h1 .chip", "Unfinished");
    assert.equal(await page.locator(".live-games .card").count(), 0);
  });
});

test("a finished SPRT shows its path and verdict, and any of its games", async () => {
  const unequal = engines("connect4", "--prefer 4,3 --score 50 --name keen", "--name idle");
  await ui.run("match", "connect4", ...unequal, "--nodes", "1", "--sprt", "0,15", "--out", "sprt");
  const { url } = await ui.serve("sprt");
  await ui.withPage(url, async (page) => {
    await sees(page, ".figures", "H1 accepted");
    assert.equal(await page.locator(".sprt .bound").count(), 2);
    assert.ok((await page.locator(".sprt .curve").getAttribute("d")).split("L").length > 10);
    await sees(page, ".standings tr", /keen.*\+\d+ ± \d+/);
    await press(page, "Earlier");
    await sees(page, ".games tbody tr:first-child a", String(gamesIn("sprt").at(-21).id));
    await page.getByLabel("Game id").fill("3");
    await page.keyboard.press("Enter");
    await page.locator(".graph").waitFor();
    assert.deepEqual(await movesOf(page), gamesIn("sprt")[2].moves);
    await press(page, "Analyse");
    await page.locator(".engine").waitFor();
    assert.deepEqual(await movesOf(page), gamesIn("sprt")[2].moves);
  });
});

test("report --html is one file with the medals, crosstables and replays of an olympiad", async () => {
  const entrants = (game) =>
    [SCRIPT, "North", "South"].map(
      (name, seed) =>
        `[[engine]]\nname = "${name}"\nplays = ["${game}"]\ncommand = "${mock(game, `--seed ${seed}`)}"`,
    );
  const contests = ["wari", "qubic"].flatMap((id) => [`[[game]]\nid = "${id}"`, ...entrants(id)]);
  const head = [`name = "${SCRIPT}"`, 'format = "olympiad"', "nodes = 1"];
  writeFileSync(join(ui.scratch, "olympiad.toml"), [...head, ...contests].join("\n"));
  await ui.run("tournament", "olympiad.toml", "--out", "olympiad");
  await ui.run("report", "olympiad", "--html", "page.html");
  const address = pathToFileURL(join(ui.scratch, "page.html")).href;
  await ui.withPage("about:blank", async (page) => {
    const requests = [];
    page.on("request", (request) => /^data:/.test(request.url()) || requests.push(request.url()));
    await page.goto(address);
    await sees(page, ".medals .name", SCRIPT);
    assert.equal(await page.title(), SCRIPT);
    await press(page, "Qubic");
    await sees(page, ".lead", "Qubic");
    assert.equal(await page.locator(".crosstable .cross[title]").count(), 6);
    await page.locator(".games tbody tr").last().click();
    await page.locator(".steps").waitFor();
    const id = Number(page.url().split("/").at(-1));
    assert.deepEqual(await movesOf(page), gamesIn("olympiad").find((game) => game.id === id).moves);
    assert.deepEqual(
      requests.filter((it) => it !== address),
      [],
    );
  });
});

const match = (out, ...more) => ["match", "connect4", "--nodes", "1", "--out", out, ...more];
const pair = (first, second) => engines("connect4", `--name ${first}`, `--seed 2 --name ${second}`);
const shownIds = (page) => page.locator(".games tbody a").allTextContents();

async function begun(folder) {
  while (!existsSync(join(ui.scratch, folder, "event.json"))) await sleep(50);
}

function writeEvent(file, head, entrants) {
  const tables = entrants.map(([name, keys]) => `[[engine]]\nname = "${name}"\n${keys}`);
  writeFileSync(join(ui.scratch, file), [head, ...tables].join("\n"));
}

test("the page outlasts a late start, a failed request and a new event in its folder", async () => {
  mkdirSync(join(ui.scratch, "again"));
  const { url } = await ui.serve("again");
  await ui.withPage(url, async (page) => {
    await sees(page, ".notice", "The event has not begun");
    const running = ui.ludus(
      ...match("again", "--games", "100000", ...pair("old --delay 20", "rival")),
    );
    await sees(page, "h1 .chip", "Live");
    await page.route("**/api/event", (route) => route.fulfill({ status: 500, body: "it broke" }));
    await sees(page, ".notice", "It broke. This page keeps trying");
    assert.equal(await page.locator("h1 .chip").count(), 0);
    await page.unroute("**/api/event");
    await sees(page, "h1 .chip", "Live");
    await running.kill();
    rmSync(join(ui.scratch, "again"), { recursive: true });
    await ui.run(...match("again", "--games", "2", ...pair("new", "rival")));
    await sees(page, "h1 .chip", "Finished");
    await sees(page, ".games tbody", "new");
    assert.deepEqual(await shownIds(page), ["2", "1"]);
    await page.getByText("keeps trying").waitFor({ state: "detached" });
  });
});

test("a click lands while results arrive, and the way back finds the same place", async () => {
  const running = ui.ludus(...match("busy", "--games", "100000", ...pair("a --delay 5", "b")));
  await begun("busy");
  const { url } = await ui.serve("busy");
  await ui.withPage(url, async (page) => {
    const total = async () =>
      parseInt((await page.locator(".pager small").textContent()).replace(",", ""));
    await page.getByLabel("Engine").selectOption("b");
    await page.locator(".games tbody tr").nth(19).waitFor();
    await page.locator('[data-kind="games"]').locator("..").hover();
    const [before, rows, top] = [
      await total(),
      await shownIds(page),
      await page.evaluate(() => scrollY),
    ];
    const box = await page.locator(".games tbody tr").nth(10).boundingBox();
    await page.mouse.move(box.x + 200, box.y + box.height / 2);
    await page.mouse.down();
    while ((await total()) < before + 5) await sleep(50);
    await page.mouse.up();
    await sees(page, ".game-facts", `Game ${rows[10]}`);
    await press(page, "Back to the event");
    await sees(page, ".pager small", "of them later");
    assert.deepEqual(await shownIds(page), rows);
    assert.equal(await page.getByLabel("Engine").inputValue(), "b");
    assert.ok(top > 100 && Math.abs((await page.evaluate(() => scrollY)) - top) < 60);
  });
  await running.kill();
});

test("a click on a live game lands although a move redraws it", async () => {
  const slow = engines("go", "--delay 300 --seed 1", "--delay 300 --seed 2");
  const kinds = { drawn: ["go"], told: ["stones", "--referee", mock("go", "")] };
  for (const [folder, game] of Object.entries(kinds)) {
    const limits = ["-o", "Size=19", "--nodes", "1", "--games", "1"];
    const running = ui.ludus("match", ...game, ...slow, ...limits, "--out", folder);
    await begun(folder);
    await ui.withPage((await ui.serve(folder)).url, async (page) => {
      await page.locator(".live-games .card").hover();
      await page.mouse.down();
      const pressed = await page.locator(".live-games :is(.board, .sketch)").elementHandle();
      await page.waitForFunction((element) => !element.isConnected, pressed);
      await page.mouse.up();
      await page.waitForURL(/watch\/live\/\d+/);
    });
    await running.kill();
  }
});

test("filters find an engine's losses and a forfeit, whose id leads to its transcript", async () => {
  const entrants = [
    ["steady", ""],
    ["other", "--seed 5"],
    ["frail", "--fault crash --after 12"],
  ];
  const tables = entrants.map(([name, flags]) => [name, `command = "${mock("{game}", flags)}"`]);
  writeEvent("two.toml", 'nodes = 1\n[[game]]\nid = "connect4"\n[[game]]\nid = "wari"', tables);
  await ui.run("tournament", "two.toml", "--out", "two");
  await ui.run("event", "two", "overrule", "1", "draw", "--why", SCRIPT);
  await ui.run("report", "two", "--html", "two.html");
  const idsOf = (passes) =>
    gamesIn("two")
      .filter(passes)
      .map(({ id }) => String(id))
      .reverse();
  const lost = idsOf(
    (game) => game.id !== 1 && game[{ p1win: "p2", p2win: "p1" }[game.result]] === "frail",
  );
  const crashed = idsOf((game) => game.reason === "crash");
  const { url } = await ui.serve("two");
  for (const address of [pathToFileURL(join(ui.scratch, "two.html")).href, url]) {
    await ui.withPage(address, async (page) => {
      await sees(page, ".rulings q", SCRIPT);
      await page.getByLabel("Engine").selectOption("frail");
      await page.getByLabel("Result").selectOption("lost");
      await sees(page, ".pager small", new RegExp(`^${lost.length} games`));
      assert.deepEqual(await shownIds(page), lost);
      await page.getByLabel("Ended by").selectOption("forfeit");
      await sees(page, ".pager small", new RegExp(`^${crashed.length} games`));
      await page.locator(".games tbody a").first().click();
      await sees(page, ".comment", "frail exited with status 3");
      await sees(page, ".game-facts", `${crashed[0]}.transcript.txt`);
      if (address !== url) return;
      const link = await page.getByRole("link", { name: "transcript" }).getAttribute("href");
      assert.match(await (await fetch(url + link)).text(), /> go nodes 1/);
      assert.equal((await fetch(url + link.replace(/[^/]*$/, "..%2Fevent.json"))).status, 400);
    });
  }
});

test("a tuning shows its values, a referee's game its boards, and a cut page what it lacks", async () => {
  const tunable = engines("connect4", "--declare 'Depth type spin default 5 min 1 max 9'");
  await ui.run(
    "tune",
    "connect4",
    ...tunable,
    "--param",
    "Depth",
    "--games",
    "4",
    "--nodes",
    "1",
    "--out",
    "tuned",
  );
  await ui.withPage((await ui.serve("tuned")).url, (page) => sees(page, ".tuned", /Depth\d/));

  const refereed = [
    "--referee",
    mock("connect4", "--delay 100"),
    "--nodes",
    "1",
    "--games",
    "1000",
  ];
  const running = ui.ludus("match", "four", ...refereed, "--out", "four");
  await begun("four");
  await ui.withPage((await ui.serve("four")).url, async (page) => {
    await sees(page, ".live-games .sketch", ". . .");
    await page.locator(".games tbody a").last().click();
    await page.locator(".told-moves").waitFor();
    const moves = gamesIn("four")[0].moves.map((move, index) => `${index + 1}. ${move}`);
    assert.deepEqual(await page.locator(".told-moves button").allTextContents(), moves);
    await page.keyboard.press("Home");
    await sees(page, ".sketch", "7/7/7/7/7/7");
  });
  await running.kill();

  await ui.run(
    "match",
    "go",
    ...engines("go", "", ""),
    "--nodes",
    "1",
    "--games",
    "60",
    "--max-moves",
    "4",
    "--out",
    "long",
  );
  const long = gamesIn("long").map((game) =>
    JSON.stringify({ ...game, detail: "x".repeat(100_000) }),
  );
  writeFileSync(join(ui.scratch, "long", "games.jsonl"), long.join("\n"));
  await ui.run("report", "long", "--html", "long.html");
  await ui.withPage(pathToFileURL(join(ui.scratch, "long.html")).href, (page) =>
    sees(page, ".notice", /only the latest \d+ of 60 games/),
  );
});

test("a league's page draws its ratings over time", async () => {
  const tables = ["4", "4,3", "1"].map((moves) => [
    `on ${moves}`,
    `command = "${mock("connect4", `--prefer ${moves}`)}"`,
  ]);
  writeEvent(
    "league.toml",
    'format = "league"\ngames = 80\nnodes = 1\n[[game]]\nid = "connect4"',
    tables,
  );
  await ui.run("tournament", "league.toml", "--out", "league");
  await ui.withPage((await ui.serve("league")).url, async (page) => {
    await sees(page, ".history text", "80 games");
    assert.deepEqual(
      await page.locator(".legend span").allTextContents(),
      await page.locator(".standings .name").allTextContents(),
    );
    assert.ok(
      (await page.locator(".series path").first().getAttribute("d")).split("L").length > 30,
    );
  });
});

test("an entrant by hand plays through the Operate page, and agrees the dead stones", async () => {
  const flags = "--prefer a1,pass --dead a1 --declare 'DeadStones type check default true'";
  const head = 'preset = "computer-olympiad"\n[[game]]\nid = "go"\noptions.Size = 5';
  writeEvent("hand.toml", head, [
    ["Ann", "by_hand = true"],
    ["bot", `command = "${mock("go", flags)}"`],
  ]);
  const running = ui.ludus("tournament", "hand.toml", "--out", "hand");
  await begun("hand");
  await ui.withPage(`${(await ui.serve("hand")).url}#/operate`, async (page) => {
    await page.getByRole("link", { name: "Ann – bot" }).click();
    await press(page, "Begin the game");
    await ui.click(page, "D4");
    await press(page, "Take back");
    await ui.click(page, "C3");
    await press(page, "Confirm");
    await sees(page, ".notice", "The last move was A1");
    await page.reload();
    await page.getByLabel("Type a move").fill("pass");
    await page.keyboard.press("Enter");
    await press(page, "Confirm");
    await press(page, "These are dead");
    await page.waitForURL(/watch\/game\/1$/);
    await sees(page, ".status", "Black wins");
    assert.deepEqual(
      [gamesIn("hand")[0].moves, gamesIn("hand")[0].dead],
      [["C3", "A1", "pass", "pass"], "A1"],
    );
  });
  await running.kill();
});
