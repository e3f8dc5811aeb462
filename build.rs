//! The shaders and the pictures of the presets are built into the binary, so a change to one must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=wgsl");
    println!("cargo::rerun-if-changed=src/app/presets");
}
