//! A target for each parser. It takes any bytes, and must neither panic, hang nor exhaust memory.
//! `fuzz/` hands them to libFuzzer, and the tests here to seeded mutations of `tests/seeds/`.
//!
//! Each says whether its input was accepted, so that a test can tell that it reaches past the
//! first check.

mod files;
#[cfg(test)]
mod mutations;
mod protocols;
mod texts;

pub use files::{checkpoints, configs, models, openings, records};
pub use protocols::{commands, replies};
pub use texts::{moves, positions, specs};

/// The first line, which says how to read the rest, and the rest.
fn split_line(data: &[u8]) -> (String, &[u8]) {
    let end = data.iter().position(|&byte| byte == b'\n').unwrap_or(data.len());
    (text(&data[..end]), data.get(end + 1..).unwrap_or_default())
}

fn text(data: &[u8]) -> String {
    String::from_utf8_lossy(data).into()
}

/// Whether a text could name a program or a file elsewhere, which random input must never reach.
fn reaches_out(text: &str) -> bool {
    text.contains(['/', '\\']) || text.to_lowercase().contains("external")
}

fn temporary(data: &[u8]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, data).expect("room for it");
    file
}
