//! The functions of `web/host.js`, where they are described.

use js_sys::{Array, Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = adapterName)]
    pub fn adapter_name() -> String;
    #[wasm_bindgen(js_name = browserName)]
    pub fn browser_name() -> String;
    #[wasm_bindgen(js_name = memoryBytes)]
    pub fn memory_bytes() -> f64;
    pub fn address() -> String;
    pub fn fragment() -> String;
    #[wasm_bindgen(js_name = isHidden)]
    pub fn is_hidden() -> bool;

    pub async fn sleep(ms: f64);
    pub async fn breathe();

    pub fn canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = canvasPixels)]
    pub fn canvas_pixels() -> Vec<u32>;
    pub fn listen(on_file: &Function, on_link: &Function, on_paste: &Function);
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(text: &str);
    #[wasm_bindgen(js_name = showProgress)]
    pub fn show_progress(text: &str);
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(text: &str);
    #[wasm_bindgen(js_name = showReport)]
    pub fn show_report(verdict: &str, html: &str, json: &str);
    pub fn narrate(text: &str);
    pub fn copy(text: &str);

    pub type Entry;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &Entry) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn modified(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn blob(this: &Entry) -> Blob;

    #[derive(Clone)]
    pub type Blob;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Blob) -> f64;
    #[wasm_bindgen(js_name = blobOf)]
    pub fn blob_of(bytes: &[u8]) -> Blob;
    #[wasm_bindgen(catch, js_name = bytesOf)]
    pub async fn bytes_of(blob: &Blob) -> Result<Uint8Array, JsValue>;

    #[wasm_bindgen(catch, js_name = storedFiles)]
    pub async fn stored_files() -> Result<Array, JsValue>;
    pub fn store(path: &str, blob: Option<Blob>, modified: f64) -> Promise;
    pub fn download(name: &str, blob: &Blob);
    #[wasm_bindgen(js_name = pickFiles)]
    pub async fn pick_files() -> Array;

    pub type Reply;
    #[wasm_bindgen(method, getter)]
    pub fn failure(this: &Reply) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn status(this: &Reply) -> u16;
    #[wasm_bindgen(method)]
    pub fn header(this: &Reply, name: &str) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn body(this: &Reply) -> Option<Vec<u8>>;
    pub async fn post(url: &str, headers: &str, body: &str, ms: f64, most_bytes: f64) -> Reply;
}

/// What a promise was rejected with.
pub fn trouble(thrown: JsValue) -> std::io::Error {
    let error = thrown.dyn_into::<js_sys::Error>().ok();
    let text = error.map(|error| String::from(error.to_string()));
    std::io::Error::other(text.unwrap_or_else(|| "the browser refused".to_owned()))
}
