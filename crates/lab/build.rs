//! Says where `configs` is. A package has its own copy, which `cargo package` makes from the link here.
//! A checkout cannot rely on that link, since Git on Windows makes it a text file.

fn main() {
    let folder = if std::path::Path::new("Cargo.toml.orig").exists() { "configs" } else { "../../configs" };
    println!("cargo::rerun-if-changed={folder}");
    println!("cargo::rerun-if-changed=src/web/page");
    println!("cargo::rustc-env=CONFIGS={folder}");
}
