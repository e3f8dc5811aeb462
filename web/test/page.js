// The site in Chromium. TEEM names the command, and TEEM_ALL_WORLDS=1 adds every preset and #doctor.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";

import { ROOT, Tab, start } from "./browser.js";

const site = await start();
const folder = await mkdtemp(join(tmpdir(), "teem-"));
after(() => Promise.all([site.stop(), rm(folder, { recursive: true })]));

const FLOCK = `${site.address}#world=vicsek&seed=7&noise=2.5&population=300`;

/** @param {string[]} words */
function teem(...words) {
  const command = process.env.TEEM ?? join(ROOT, "target/debug/teem");
  return execFileSync(command, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** @param {string} scenario */
const packed = (scenario) => `${site.address}#run=${deflateSync(scenario).toString("base64url")}`;

/** @param {Tab} tab */
function autosaves(tab) {
  return tab.page.evaluate(async () => {
    const { storedFiles } = await import(new URL("storage.js", location.href).href);
    const files = /** @type {{ path: string }[]} */ (await storedFiles());
    return files.map(({ path }) => path).filter((path) => path.includes("autosave-"));
  });
}

/** @param {Tab} tab
 * @param {boolean} isHidden */
function hide(tab, isHidden) {
  return tab.page.evaluate((state) => {
    Object.defineProperty(document, "visibilityState", { value: state, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden ? "hidden" : "visible");
}

test("a run is a link, and a snapshot passes to the command line and back", async () => {
  const visitor = await site.visitor();
  const first = await Tab.open(visitor, `${FLOCK}&step=20`);
  await first.until(/paused at step 20\./);
  await first.pick();
  await first.press(".", ".", ".");
  await first.until(/paused at step 23\./);
  const { hash, link } = await first.share();
  assert.ok(link.startsWith(`${site.address}#run=`), link);
  await first.press(",");
  await first.until(/paused at step 22\./);
  assert.notEqual((await first.share()).hash, hash);
  await first.press(".");
  await first.until(/paused at step 23\./);
  assert.equal((await first.share()).hash, hash);
  await first.close();

  const tab = await Tab.open(visitor, link);
  await tab.until(/paused at step 23\./);
  assert.equal((await tab.share()).hash, hash);
  assert.equal(JSON.parse(teem("run", link, "--json")).step, 23);

  await tab.save("Control+s", join(folder, "page.teem"));
  assert.equal(JSON.parse(teem("run", "page.teem", "--steps", "0", "--json")).state_hash, hash);
  const later = JSON.parse(teem("run", "page.teem", "--steps", "7", "--save", "a.teem", "--json"));
  const choosing = tab.page.waitForEvent("filechooser");
  await tab.press("Control+o");
  await (await choosing).setFiles(join(folder, "a.teem"));
  await tab.until(/paused at step 30\./);
  await tab.press("l");
  await tab.until(/began from a file/);
  await tab.answer("Escape", "began from a file");
  await tab.save("Control+s", join(folder, "b.teem"));
  const back = JSON.parse(teem("run", "b.teem", "--steps", "0", "--json"));
  assert.equal(back.state_hash, later.state_hash);
  await tab.close();
});

test("a bad link or a lost device gets a message, and the autosave stays", async () => {
  const visitor = await site.visitor();
  await visitor.addInitScript(() => {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (/** @type {object=} */ descriptor) {
      const device = await request.call(this, descriptor);
      addEventListener("lose", () => device.destroy(), { once: true });
      return device;
    };
  });
  const tab = await Tab.open(visitor, `${FLOCK}&step=5`);
  await tab.until(/paused at step 5\./);
  await hide(tab, true);
  let saved = await autosaves(tab);
  for (let tries = 0; saved.length === 0 && tries < 600; tries++) {
    await tab.page.waitForTimeout(100);
    saved = await autosaves(tab);
  }
  assert.equal(saved.length, 1);
  await hide(tab, false);

  const endless = `//! @space(8, 8) @founders(3)
    struct Agent { position: vec2f, n: f32 }
    fn found() -> Agent { return Agent(random_position(), 0.0); }
    fn act(me: ptr<function, Agent>) { while me.n > 1.0 && me.n < 0.0 || me.n < 1.0 {} }`;
  await tab.page.goto(packed(`world = "a.wgsl"\nworld_source = '''${endless}'''`));
  await tab.until(/a loop that does not end/);
  await tab.page.goto(packed("\n".repeat(30e6)));
  await tab.until(/unpacks to more than/);
  await tab.page.evaluate(() => dispatchEvent(new Event("lose")));
  await tab.press(".");
  await tab.until(/The GPU failed|The new run failed/);
  await tab.page.close();

  const markup = "<img src=x onerror=alert(1)>";
  const cases = [
    [packed("preset = 'vicsek'\nseed = 7").slice(0, -4), "cut short"],
    [`${site.address}#world=${encodeURIComponent(markup)}`, markup],
  ];
  for (const [link, cause] of cases) {
    const refused = await Tab.open(visitor, link);
    const [message] = await refused.until(/the link: .*/);
    assert.ok(message.includes(cause), message);
    assert.equal(await refused.page.locator("img").count(), 0);
    assert.ok((await autosaves(refused)).includes(saved[0]));
    await refused.close();
  }
});

test("without WebGPU the page says what to try", async () => {
  const visitor = await site.visitor();
  await visitor.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  const tab = await Tab.open(visitor, site.address);
  await tab.page.getByText("offers no WebGPU").waitFor();
  await tab.close();
});

if (process.env.TEEM_ALL_WORLDS) {
  test("every preset runs", async (parent) => {
    const tab = await Tab.open(await site.visitor(), `${FLOCK}&step=1`);
    await tab.until(/paused at step 1\./);
    for (const [preset] of teem("presets").matchAll(/^\S+/gm)) {
      await parent.test(preset, async () => {
        const smaller = preset.endsWith("million") ? "&population=20k" : "";
        await tab.page.goto(`${site.address}#world=${preset}&seed=1${smaller}&step=3`);
        const [state] = await tab.until(new RegExp(`^${preset} is paused at step 3[^]*`));
        await tab.pick();
        assert.doesNotMatch(state, /fail|error/);
        assert.deepEqual(tab.said.splice(0), []);
      });
    }
    await tab.close();
  });

  test("#doctor passes, and saves its report", async () => {
    const tab = await Tab.open(await site.visitor(), `${site.address}#doctor`);
    tab.page.setDefaultTimeout(3_600_000);
    await tab.until(/^Every check passed/);
    const downloading = tab.page.waitForEvent("download");
    await tab.page.getByText("Save it as JSON").click();
    const report = JSON.parse(await readFile(await (await downloading).path(), "utf8"));
    assert.ok(report.doctor.passed && report["bench-circles"].results[0].step_ms.mean > 0);
    await tab.close();
  });
}
