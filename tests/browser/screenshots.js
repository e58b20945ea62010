// Draws contact sheets of every board, to look at: node screenshots.js FOLDER [light|dark]...

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DESKTOP, PHONE, openText, serve, stopAll, withPage } from "./harness.js";

const [folder, ...schemes] = process.argv.slice(2);
const { url } = await serve();
const { games } = await (await fetch(`${url}api/catalogue`)).json();

/** A whole game where the board shows how it was won, and otherwise part of one. */
function opening(game) {
  const cases = readFileSync(join(import.meta.dirname, `../cases/games/${game}.jsonl`), "utf8");
  const { moves } = JSON.parse(cases.split("\n")[3]);
  const isShownWhole = /tictactoe|qubic|connect4/.test(game);
  return moves.slice(
    0,
    isShownWhole ? undefined : Math.min(moves.length * 0.7, 14 + moves.length / 3),
  );
}

async function sheet(name, device, colorScheme, across) {
  const shots = [];
  const shoot = async (page) => {
    for (const { id } of games) {
      await page.goto(`${url}#/analyse/${id}`);
      await page.reload();
      await openText(page, opening(id).join(" "));
      await page.locator(".moves .current").waitFor();
      await page.waitForTimeout(1200);
      shots.push(await page.screenshot());
    }
  };
  await withPage(url, shoot, { ...device, colorScheme });
  const images = shots.map(
    (shot) => `<img src="data:image/png;base64,${shot.toString("base64")}">`,
  );
  const style = `body{margin:0;display:grid;grid-template-columns:repeat(${across},1fr);gap:4px;background:#888}img{width:100%}`;
  const gather = async (page) => {
    await page.setContent(`<style>${style}</style>${images.join("")}`);
    const path = join(folder, `${name}-${colorScheme}.png`);
    writeFileSync(path, await page.screenshot({ fullPage: true }));
  };
  await withPage("about:blank", gather, { viewport: { width: 2000, height: 500 } });
}

try {
  for (const scheme of schemes.length ? schemes : ["light", "dark"]) {
    await sheet("desktop", DESKTOP, scheme, 3);
    await sheet("phone", PHONE, scheme, 6);
  }
} finally {
  await stopAll();
}
