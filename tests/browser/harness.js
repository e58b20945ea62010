// Starts servers, events and a browser for the tests, and ends them afterwards.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

const root = resolve(import.meta.dirname, "../..");
const build = resolve(root, process.env.LUDUS_BIN ?? "target/release");
export const LUDUS = join(build, "ludus");
export const MOCK = join(build, "examples/mock-engine");
const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
const FIREFOX = process.env.FIREFOX ?? "/usr/bin/firefox-esr";
export const IS_FIREFOX = process.env.BROWSER === "firefox";
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

export const scratch = mkdtempSync(join(tmpdir(), "ludus-browser-"));
const DOWNLOADS = join(scratch, "downloads");
const children = new Set();
let browser;

export function ludus(...args) {
  const child = spawn(LUDUS, args, { cwd: scratch, stdio: ["ignore", "pipe", "pipe"] });
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  children.add(child);
  const exit = once(child, "close").then(([code]) => ({ code, errors }));
  const kill = () => child.kill("SIGKILL") && exit;
  return { child, exit, kill };
}

export async function run(...args) {
  const { child, exit } = ludus(...args);
  child.stdout.resume();
  const { code, errors } = await exit;
  assert.equal(code, 0, errors);
}

export async function serve(...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const matches = args.includes("--matches") ? [] : ["--matches", `matches-${children.size}`];
  const server = ludus("serve", ...port, ...matches, ...args);
  const failure = server.exit.then(({ errors }) => [errors]);
  const [url] = await Promise.race([once(createInterface(server.child.stdout), "line"), failure]);
  assert.match(url, /^http:/);
  return { ...server, url };
}

// Debian's Firefox is driven by WebDriver BiDi. Playwright 1.66 sends it a command that it lacks.
const launch = () =>
  IS_FIREFOX
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: FIREFOX,
        downloadsPath: DOWNLOADS,
        firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
      })
    : chromium.launch({ executablePath: CHROMIUM });

/** Serves the page's files as they are on disk, so that a change to one needs no new build. */
const useFilesOnDisk = (context) =>
  context.route(/^http:.*\.(js|css)$/, (route) => {
    const path = join(root, "tournaments/web/assets", new URL(route.request().url()).pathname);
    return existsSync(path) ? route.fulfill({ path }) : route.continue();
  });

/** Runs in the page: makes its timers or some of its routes late, as a busy machine does. */
function lag(most) {
  const [{ fetch, setTimeout }, slowness] = [window, {}];
  const delay = (kind) => most * Math.random() * (slowness[kind] ??= Math.random() ** 2);
  const pause = (kind) => new Promise((wake) => setTimeout(wake, delay(kind)));
  window.setTimeout = (act, wait) => setTimeout(act, Math.max(wait, 0) + delay("timer"));
  window.fetch = async (path, request) => {
    const route = `${request?.method} ${path.replace(/\d+/g, "")}`;
    await pause(`to ${route}`);
    return fetch(path, request).finally(() => pause(`from ${route}`));
  };
}

/** Runs `use` on a fresh page, and fails on any error that the page's scripts meet. */
export async function withPage(url, use, device = DESKTOP) {
  browser ??= await launch();
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  if (process.env.FILES_ON_DISK) await useFilesOnDisk(context);
  if (process.env.LAG_MS) await context.addInitScript(lag, Number(process.env.LAG_MS));
  const errors = [];
  context.on("weberror", (error) => {
    // Firefox reports even the rejections that the page has dealt with.
    const { stack } = error.error();
    if (!IS_FIREFOX || !/^(AbortError|Refusal)/.test(stack)) errors.push(stack);
  });
  context.on("console", (message) => {
    const isRefusal = message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isRefusal) errors.push(message.text());
  });
  try {
    const page = await context.newPage();
    page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
    await page.goto(url);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(errors, []);
  }
}

export async function stopAll() {
  await browser?.close();
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const sees = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();

export const movesOf = (page) => page.locator(".moves button").allTextContents();

export const spot = (page, name) => page.locator(`.hits [data-spot="${name}"][role="button"]`);

/** Clicks legal targets, separated by spaces. */
export async function click(page, spots) {
  for (const name of spots.split(" ")) await spot(page, name).click();
}

/** Fills in the form that is on the page or about to be, and starts the game. */
export async function start(page, choices = {}) {
  for (const [name, value] of Object.entries(choices)) {
    const control = page.locator(`.setup [name="${name}"]`).first();
    if (name === "side") await page.locator(".segments").getByText(value, { exact: true }).click();
    else if (await control.evaluate((it) => it.tagName === "SELECT"))
      await control.selectOption(value);
    else {
      // Under WebDriver BiDi, filling a number adds to what is there.
      await control.evaluate((it) => (it.value = ""));
      await control.fill(value);
    }
  }
  await page.locator(".setup > .primary").click();
  await page.locator(".steps").waitFor();
}

/** Does what replaces the study on the page, and waits for the new one. */
export async function replacing(page, act) {
  await page.locator(".study").waitFor();
  const old = await page.locator(".study").elementHandle();
  await act();
  await page.waitForFunction((element) => !element.isConnected, old);
}

export async function submitText(page, text) {
  await press(page, "Open");
  await page.locator("dialog textarea").fill(text);
  await page.locator("dialog .primary").click();
}

export const openText = (page, text) => replacing(page, () => submitText(page, text));

export const shows = (page, position) =>
  page.locator(`.board[data-position^="${position}"]`).waitFor();

export async function typeMove(page, text) {
  await page.getByLabel("Type a move").fill(text);
  await page.keyboard.press("Enter");
}

/** The record of the study on the page, without its line breaks. */
export async function recordText(page) {
  await press(page, "Save");
  const text = await page.locator("dialog textarea").inputValue();
  await press(page, "Cancel");
  return text.replaceAll("\n", " ");
}

/** Keeps the engine off in Analyse, for tests that need none. */
export const withQuietStudy = (url, game, use, device) =>
  withPage(
    url,
    async (page) => {
      await page.evaluate(() => sessionStorage.setItem("engine", '{"isOn":false}'));
      await page.locator(".gallery").waitFor();
      await page.evaluate((hash) => (location.hash = hash), `#/analyse/${game}`);
      await page.locator(".study").waitFor();
      await use(page);
    },
    device,
  );

/** The name and text of the file that `act` makes the page save. */
export async function saved(page, act) {
  if (IS_FIREFOX) return savedUnannounced(act);
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** Firefox saves the file without a word to Playwright. It is empty until it is whole. */
async function savedUnannounced(act) {
  await act();
  for (;;) {
    const names = existsSync(DOWNLOADS) ? readdirSync(DOWNLOADS) : [];
    const name = names.find((it) => !it.endsWith(".part"));
    const text = name && readFileSync(join(DOWNLOADS, name), "utf8");
    if (text) {
      rmSync(join(DOWNLOADS, name));
      return { name, text };
    }
    await sleep(50);
  }
}
