//! Writes the JavaScript that loads teem: `bindgen teem.wasm FOLDER`. `scripts/web` builds and runs it.
//!
//! wasm-bindgen's own command does the same, but takes minutes longer to build, for its test server.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen teem.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(input).web(true)?.typescript(false).demangle(false);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
