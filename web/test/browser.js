// Chromium on its software adapter, and a plain server of target/web under a path of its own.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @import { BrowserContext, BrowserContextOptions, Page } from "playwright-core" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SITE = process.env.TEEM_WEB ?? join(ROOT, "target/web");
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const FLAGS = `--headless=new --enable-unsafe-webgpu --enable-features=Vulkan
  --use-vulkan=swiftshader --use-webgpu-adapter=swiftshader --use-angle=swiftshader
  --disable-background-networking --disable-component-update --disable-sync --disable-quic
  --disable-gpu-watchdog --no-first-run`.split(/\s+/);

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "google-chrome"];
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("install Chromium, or name it in CHROMIUM");
}

export async function start() {
  const server = createServer(async (request, response) => {
    const path = request.url ?? "";
    const name = path.endsWith("/") ? "index.html" : basename(path);
    const bytes = await readFile(join(SITE, name)).catch(() => undefined);
    const status = bytes && path.startsWith("/some/path/") ? 200 : 404;
    response.writeHead(status, { "Content-Type": TYPES[extname(name)] ?? "" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const address = `http://127.0.0.1:${port}/some/path/`;
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  return {
    address,
    /** A visitor, with a storage of their own.
     * @param {BrowserContextOptions} options */
    async visitor(options = {}) {
      const permissions = ["clipboard-read", "clipboard-write"];
      const viewport = { width: 760, height: 460 };
      const context = await browser.newContext({ viewport, permissions, ...options });
      context.setDefaultTimeout(120_000);
      return context;
    },
    async stop() {
      await browser.close();
      server.close();
    },
  };
}

/** A page, and all that reaches its console or leaves for another site. */
export class Tab {
  /** @type {string[]} */
  said = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.on("console", (message) => this.said.push(message.text()));
    page.on("pageerror", (error) => this.said.push(String(error.stack)));
    page.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) this.said.push(request.url());
    });
  }

  /** @param {BrowserContext} visitor
   * @param {string} link */
  static async open(visitor, link) {
    const tab = new Tab(await visitor.newPage());
    await tab.page.goto(link);
    return tab;
  }

  /** Waits until the page says so, and fails if it has given up for another cause.
   * @param {RegExp} wanted */
  async until(wanted) {
    const read = (/** @type {string} */ pattern) => {
      const [state, cause, verdict] = ["narration", "cause", "verdict"].map(
        (id) => document.getElementById(id)?.textContent ?? "",
      );
      return cause || verdict || (new RegExp(pattern).test(state) && state);
    };
    const waiting = this.page.waitForFunction(read, wanted.source, { polling: 100 });
    const said = await waiting.catch(async (error) => {
      const state = await this.page.textContent("#narration");
      assert.fail(`${error}\nwanted ${wanted}, and it says: ${state}\n${this.said.join("\n")}`);
    });
    const text = String(await said.jsonValue());
    return text.match(wanted) ?? assert.fail(`wanted ${wanted}: ${text}\n${this.said.join("\n")}`);
  }

  /** Each in a frame of its own, as a person's would be.
   * @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      for (let frame = 0; frame < 3; frame++) {
        await this.page.evaluate(() => new Promise(requestAnimationFrame));
      }
    }
  }

  /** Presses a key until a dialog's words are gone. It takes keys only once it has been drawn.
   * @param {string} key
   * @param {string} words */
  async answer(key, words) {
    for (let tries = 0; (await this.page.textContent("#narration"))?.includes(words); tries++) {
      assert.ok(tries < 500, `${key} does not close the dialog`);
      await this.press(key);
    }
  }

  /** Clicks the world, which runs the kernels that inspect it, and lets go of what it has hit. */
  async pick() {
    await this.page.mouse.click(480, 250);
    await this.press("Shift", "Escape");
  }

  /** Presses Share in a paused world. */
  async share() {
    await this.press("l");
    const [, hash] = await this.until(/state hash on this GPU is (\w+)/);
    const link = await this.page.evaluate(() => navigator.clipboard.readText());
    await this.answer("Escape", "state hash");
    return { hash, link };
  }

  /** Presses a key that asks for a name, takes the one that is offered, and keeps the download.
   * @param {string} key
   * @param {string} path */
  async save(key, path) {
    const downloading = this.page.waitForEvent("download");
    await this.press(key);
    await this.until(/asks for a file/);
    await this.answer("Enter", "asks for a file");
    await (await downloading).saveAs(path);
  }

  async close() {
    assert.deepEqual(this.said, []);
    await this.page.close();
  }
}
