//! `plyground eval`, as a user runs it.

mod fairness;
mod folders;
mod matches;
mod openings;
mod settings;
mod verdicts;

use std::path::Path;

use serde_json::Value;

use crate::command;

/// The arguments of `plyground eval`: `flags` split at spaces, then `more` as they are.
fn arguments<'a>(flags: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    ["eval"].into_iter().chain(flags.split_whitespace()).chain(more.iter().copied()).collect()
}

fn eval(flags: &str, more: &[&str]) -> Value {
    command::json(&arguments(flags, more))
}

fn refused(flags: &str, more: &[&str], words: &[&str]) {
    command::refused(&arguments(flags, more), words);
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// A result without what depends on the machine. A verdict gives the time for a move.
pub fn timeless(value: &Value) -> Value {
    let is_timeless = |(key, _): &(&String, &Value)| !key.contains("second") || *key == "as_second";
    match value {
        Value::Object(map) => {
            let kept =
                map.iter().filter(is_timeless).filter(|(key, _)| !["threads", "verdict"].contains(&key.as_str()));
            kept.map(|(key, value)| (key.clone(), timeless(value))).collect()
        }
        Value::Array(items) => items.iter().map(timeless).collect(),
        other => other.clone(),
    }
}

/// The games in a folder's records.
pub fn records(folder: &Path) -> Vec<Value> {
    let lines = std::fs::read_to_string(folder.join("games.jsonl")).unwrap();
    lines.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}
