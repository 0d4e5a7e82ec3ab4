//! Running the `plyground` binary as a user does.

use std::path::PathBuf;
use std::process::{Command, Output};

pub fn plyground(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyground"));
    command.args(arguments);
    command
}

fn exits_with(status: i32, arguments: &[&str]) -> Output {
    let output = plyground(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// The stdout of a command that must succeed.
pub fn text(arguments: &[&str]) -> String {
    String::from_utf8(exits_with(0, arguments).stdout).unwrap()
}

/// The document that a command prints under `--json`.
pub fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&text(&[arguments, &["--json"]].concat())).unwrap()
}

/// Asserts that a command is refused as bad input, with a message that has each of `words`.
pub fn refused(arguments: &[&str], words: &[&str]) {
    let output = exits_with(2, arguments);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.stdout.is_empty(), "{arguments:?} printed a result");
    for word in words {
        assert!(message.contains(word), "{arguments:?}: `{word}` is not in: {message}");
    }
}

/// A file of outside test data. A test that needs one is marked `#[ignore]`, since a user's clone has none.
pub fn outside_data(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name)
}
