// What teem asks of the page. src/platform/web/host.rs declares these for Rust.
//
// Text reaches the document only as textContent, so a link's words stay words.

export { store, storedFiles } from "./storage.js";

/** @import { Entry } from "./storage.js" */

/** @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${id}`);
}

/** @param {string} id
 * @param {string} text */
function setText(id, text) {
  const place = element(id, HTMLElement);
  if (place.textContent !== text) place.textContent = text;
}

// The device

let adapter = "";

/** Whether there is one. */
export async function findAdapter() {
  const found = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!found) return false;
  const { description, vendor, architecture } = found.info;
  adapter = description || `${vendor} ${architecture}`.trim() || "an unnamed GPU";
  return true;
}

export const adapterName = () => adapter;

export function browserName() {
  const versions = ["Edg", "Firefox", "Chrome", "Version"].map((name) =>
    navigator.userAgent.match(`${name}/\\d+`),
  );
  const found = versions.find(Boolean)?.[0] ?? "an unknown browser";
  return found.replace("Edg/", "Edge/").replace("Version", "Safari").replace("/", " ");
}

/** What one world may take on the GPU, whose own memory no browser tells. */
export function memoryBytes() {
  const usual = matchMedia("(pointer: coarse)").matches ? 4 : 8;
  const gigabytes = "deviceMemory" in navigator ? Number(navigator.deviceMemory) : usual;
  return Math.min(gigabytes / 4, 4) * 1e9;
}

export const address = () => location.href.split("#")[0];
export const isHidden = () => document.hidden;
export const fragment = () => location.hash;

// Time

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Lets other work run. A timer would wait up to a second in a hidden tab. */
export function breathe() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}

// The window

export const canvas = () => element("window", HTMLCanvasElement);

export function canvasPixels() {
  const sides = [innerWidth, innerHeight].map((side) => side * devicePixelRatio);
  return Uint32Array.from(sides, (side) => Math.min(Math.max(side, 16), 4096));
}

/** Whether a key is left to the browser, as reload and paste are. teem takes its shortcuts and zoom.
 * @param {KeyboardEvent} event */
function isBrowsers({ key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey) return !/^([aosyz+=0-]|enter|backspace|arrow.*)$/i.test(key);
  return altKey || (/^F\d+$/.test(key) && key !== "F1" && key !== "F11");
}

/** @param {FileList | null | undefined} files
 * @returns {Entry[]} */
function entriesOf(files) {
  return Array.from(files ?? [], (blob) => ({ path: blob.name, modified: Date.now(), blob }));
}

/** @type {((link: string) => void) | undefined} */
let followLink;

// A running window takes a new link as it does any world, so the old run is kept.
addEventListener("hashchange", () => {
  const isRun = location.hash !== "" && !location.hash.startsWith("#doctor");
  if (followLink && isRun) followLink(location.hash);
  else location.reload();
});

/** @param {(files: Entry[]) => void} onFiles
 * @param {(link: string) => void} onLink
 * @param {(text: string) => void} onPaste */
export function listen(onFiles, onLink, onPaste) {
  const refuse = (/** @type {Event} */ event) => event.preventDefault();
  canvas().addEventListener("wheel", refuse, { passive: false });
  canvas().addEventListener("contextmenu", refuse);
  canvas().addEventListener("keydown", (event) => isBrowsers(event) || refuse(event));
  canvas().addEventListener("pointerdown", () => canvas().focus());
  addEventListener("dragover", refuse);
  addEventListener("drop", (event) => {
    refuse(event);
    onFiles(entriesOf(event.dataTransfer?.files));
  });
  addEventListener("paste", (event) => onPaste(event.clipboardData?.getData("text") ?? ""));
  followLink = onLink;
}

/** @param {string} text */
export function setTitle(text) {
  document.title = text;
}

/** The first words uncover the window.
 * @param {string} text */
export function narrate(text) {
  const cover = element("cover", HTMLElement);
  if (!cover.hidden && followLink) {
    cover.hidden = true;
    // A figure in another page must not scroll that to itself.
    if (self === top) canvas().focus();
  }
  setText("narration", text);
}

/** Where the browser refuses, it shows the text for the user to copy.
 * @param {string} text */
export function copy(text) {
  navigator.clipboard.writeText(text).catch(() => prompt("Copy this:", text));
}

// The cover

/** @param {string} text */
export function showProgress(text) {
  setText("stage", text);
  element("progress", HTMLProgressElement).removeAttribute("value");
}

/** The first cause stays, since later ones follow from it.
 * @param {string} cause */
export function showFailure(cause) {
  const failure = element("failure", HTMLElement);
  if (failure.hidden) setText("cause", cause);
  followLink = undefined;
  failure.hidden = false;
  element("loading", HTMLElement).hidden = true;
  element("cover", HTMLElement).hidden = false;
}

/** The frame runs no script.
 * @param {string} verdict
 * @param {string} html
 * @param {string} json */
export function showReport(verdict, html, json) {
  setText("verdict", verdict);
  element("results", HTMLIFrameElement).srcdoc = html;
  element("save-page", HTMLElement).onclick = () => download("teem-doctor.html", new Blob([html]));
  element("save-json", HTMLElement).onclick = () => download("teem-doctor.json", new Blob([json]));
  element("report", HTMLElement).hidden = false;
  element("cover", HTMLElement).hidden = true;
}

// Files

/** @param {Uint8Array<ArrayBuffer>} bytes */
export const blobOf = (bytes) => new Blob([bytes], { type: "application/octet-stream" });

/** @param {Blob} blob */
export const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

/** @param {string} name
 * @param {Blob} blob */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @returns {Promise<Entry[]>} */
export function pickFiles() {
  const picker = element("picker", HTMLInputElement);
  return new Promise((resolve) => {
    picker.onchange = picker.oncancel = () => {
      resolve(entriesOf(picker.files));
      picker.value = "";
    };
    try {
      picker.showPicker();
    } catch {
      // A frame from another site may only click.
      if (navigator.userActivation.isActive) picker.click();
      else resolve([]);
    }
  });
}

// The assistant

/** @typedef {{ failure?: "timeout" | "length" | "unreachable", status?: number,
 *   header?: (name: string) => string | null, body?: Uint8Array }} Reply */

/** The key and the data go to the address that the user gave, and to no other.
 * @param {string} url
 * @param {string} headers A JSON object.
 * @param {string} body
 * @param {number} ms
 * @param {number} mostBytes
 * @returns {Promise<Reply>} */
export async function post(url, headers, body, ms, mostBytes) {
  const signal = AbortSignal.timeout(ms);
  const request = { method: "POST", headers: JSON.parse(headers), body, signal };
  try {
    const response = await fetch(url, { ...request, redirect: "error", credentials: "omit" });
    const [reader, chunks] = [response.body?.getReader(), /** @type {BlobPart[]} */ ([])];
    for (let length = 0, chunk; (chunk = (await reader?.read())?.value); chunks.push(chunk)) {
      if ((length += chunk.length) > mostBytes) return { failure: "length" };
    }
    const header = (/** @type {string} */ name) => response.headers.get(name);
    return { status: response.status, header, body: await bytesOf(new Blob(chunks)) };
  } catch {
    return { failure: signal.aborted ? "timeout" : "unreachable" };
  }
}
