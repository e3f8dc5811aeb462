// Checks for WebGPU, downloads teem, and starts it.

import { element, findAdapter, showFailure, showProgress } from "./host.js";

/** Moves the bar as the bytes come. A host that compresses them does not say how many will.
 * @param {Response} response
 * @param {number} bytes */
function counted(response, bytes) {
  const bar = element("progress", HTMLProgressElement);
  let done = 0;
  const counter = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, controller) {
      done += chunk.length;
      bar.value = done / bytes;
      controller.enqueue(chunk);
    },
  });
  // Not every host knows the type, without which a browser compiles nothing as it comes.
  const headers = { "Content-Type": "application/wasm" };
  return new Response(response.body?.pipeThrough(counter), { headers });
}

/** A browser that imitates a phone misreports the pixels of an element, which would put every touch
 * in the wrong place. Without that report, winit works them out from the scale. */
async function distrustPixelsIfWrong() {
  /** @type {ResizeObserverEntry[]} */
  const [{ devicePixelContentBoxSize: box, contentRect }] = await new Promise((resolve) => {
    new ResizeObserver(resolve).observe(document.body);
  });
  if (box && Math.abs(box[0].inlineSize - contentRect.width * devicePixelRatio) > 2) {
    Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  }
}

/** @param {string} name */
async function load(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be loaded: ${response.status}`);
  return response;
}

async function boot() {
  element("home", HTMLAnchorElement).href = location.href.split("#")[0];
  if (!(await findAdapter())) {
    element("loading", HTMLElement).hidden = true;
    element("insecure", HTMLElement).hidden = isSecureContext;
    element("no-webgpu", HTMLElement).hidden = false;
    return;
  }
  showProgress("Downloading teem");
  const [teem, bytes, binary] = await Promise.all([
    import(new URL("teem.js", import.meta.url).href),
    load("size.json").then((response) => response.json()),
    load("teem_bg.wasm"),
    distrustPixelsIfWrong(),
  ]);
  await teem.default({ module_or_path: counted(binary, bytes) });
  await teem.run();
}

// teem traps when the page has no more memory, in whichever task is running.
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) {
    showFailure(`teem has stopped, most likely for want of memory: ${error}`);
  }
});
boot().catch((error) => showFailure(String(error)));
