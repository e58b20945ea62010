// Starts servers, events and Chromium for the tests, and ends them afterwards.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname, "../..");
export const LUDUS = resolve(root, process.env.LUDUS_BIN ?? "target/release", "ludus");
export const MOCK = resolve(root, "target/debug/examples/mock-engine");
const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

export const scratch = mkdtempSync(join(tmpdir(), "ludus-browser-"));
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

/** Runs `use` on a fresh page, and fails on any error that the page's scripts meet. */
export async function withPage(url, use, device = DESKTOP) {
  browser ??= await chromium.launch({ executablePath: CHROMIUM });
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on("console", (message) => {
    const isRefusal = message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isRefusal) errors.push(message.text());
  });
  try {
    const page = await context.newPage();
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
    else await control.fill(value);
  }
  await page.locator(".setup > .primary").click();
  await page.locator(".steps").waitFor();
}

export async function openText(page, text) {
  await press(page, "Open");
  await page.locator("dialog textarea").fill(text);
  await page.locator("dialog .primary").click();
}

/** The name and text of the file that `act` makes the page save. */
export async function saved(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}
