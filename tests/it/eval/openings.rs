//! Drawn openings, and files of them.

use std::collections::HashSet;

use serde_json::Value;

use super::{eval, number, records, refused, text, timeless};
use crate::command;

const MATCH: &str = "--game othello --player greedy --player greedy:by=gain --openings";
const AFTER_F5: &str = "---------------------------OX------XXX-------------------------- O";

fn play_file(contents: &[u8]) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), contents).unwrap();
    eval(MATCH, &[text(file.path())])
}

fn refuse_file(contents: &str, words: &[&str]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), contents).unwrap();
    refused(MATCH, &[text(file.path())], &[words, &[text(file.path())]].concat());
}

#[test]
fn random_openings_are_distinct_under_symmetry() {
    // The published counts of tic-tac-toe positions up to symmetry.
    for (plies, positions) in [("1", 3), ("2", 12), ("3", 38), ("4", 108)] {
        let flags = "--game gomoku:size=3,connect=3 --player greedy greedy --games 1000 --openings";
        assert_eq!(eval(flags, &[&format!("random:{plies}")])["games"], 2 * positions);
    }
}

#[test]
fn balanced_openings_are_nearer_to_even_than_random_ones() {
    let widest = |openings: &str| {
        let folder = tempfile::tempdir().unwrap();
        eval("--game othello --player random random --games 40 --openings", &[openings, "--out", text(folder.path())]);
        let games = records(folder.path());
        let lists: HashSet<&str> = games.iter().map(|game| &game["moves"].as_str().unwrap()[..20 * 3]).collect();
        assert_eq!(lists.len(), 20);
        let value =
            |moves| command::json(&["analyze", "--game", "othello", "--player", "alphabeta:depth=4", "--moves", moves]);
        lists.into_iter().map(|moves| number(&value(moves)["value"]).abs()).fold(0.0, f64::max)
    };
    assert!(2.0 * widest("balanced:20") < widest("random:20"));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_result_as_a_clean_one() {
    let clean = play_file(format!("f5 d6 c3\nf5 f6\n{AFTER_F5}\n").as_bytes());
    assert_eq!(clean["games"], 6);
    let windows = format!("\u{feff}# mine\r\nF5D6C3\r\n\r\n  f5, f6 # two\r\n{AFTER_F5}; D6:+0;");
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sheet =
        format!("Openings for 2026,,\nmoves,,\n\"f5\",\"d6\",\"c3\"\nf5;f6;\n,,\n\"{}\",,\n", AFTER_F5.to_lowercase());
    let repeated = format!("1. f5 d6 2. c3\nf5\tf6\nf5f6\n{AFTER_F5}\n");
    for contents in [windows.as_bytes(), &utf16, sheet.as_bytes(), repeated.as_bytes()] {
        let result = play_file(contents);
        for key in ["players", "samples"] {
            assert_eq!(timeless(&result[key]), timeless(&clean[key]), "{}", String::from_utf8_lossy(contents));
        }
    }
}

#[test]
fn a_bad_line_is_named_by_its_number() {
    refuse_file("f5 d6\n\n# next\nf5 a1\n", &["line 4", "move 2", "`a1`"]);
    refuse_file("f5 z9\nf5 d6\n", &["line 1"]);
    refuse_file("f5\nsome words\n", &["line 2"]);
    refuse_file(&format!("f5\n{}\n", &AFTER_F5[1..]), &["line 2", "63 cells"]);
    refuse_file("e6f4e3f6g5d6e7f5c5\n", &["already over"]);
    refuse_file("# nothing\n", &["no openings"]);
}

#[test]
fn boards_from_a_file_are_scored_in_its_order() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "000/000\n010/101\n111/122\n").unwrap();
    let result = eval("--game samegame:rows=2,cols=3 --player greedy --positions", &[text(file.path())]);
    assert_eq!(result["players"][0]["scores"], serde_json::json!([16, 0, 4]));
}
