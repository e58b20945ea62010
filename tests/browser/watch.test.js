import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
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
    await page.locator(".live-games .card").last().click();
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
  await ui.run("match", "connect4", ...unequal, "--nodes", "1", "--sprt", "0,30", "--out", "sprt");
  const { url } = await ui.serve("sprt");
  await ui.withPage(url, async (page) => {
    await sees(page, ".figures", "H1 accepted");
    assert.equal(await page.locator(".sprt .bound").count(), 2);
    assert.ok((await page.locator(".sprt .curve").getAttribute("d")).split("L").length > 10);
    await sees(page, ".standings tr", /keen.*\+\d+ ± \d+/);
    await press(page, "Earlier");
    await sees(page, ".games tbody tr:first-child a", String(gamesIn("sprt").length - 20));
    await page.getByLabel("Game number").fill("3");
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
    const number = Number(page.url().split("/").at(-1));
    assert.deepEqual(await movesOf(page), gamesIn("olympiad")[number - 1].moves);
    assert.deepEqual(requests, [address]);
  });
});
