//! One rule for every `--out`: it is claimed before any work, and nothing that is not the job's own is replaced.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use plyground::store::{Claim, OutFile};
use tempfile::TempDir;

use crate::command::{plyground, text};

const RUN: &str = "train othello --set game.size=6 --set budget.games=8 --set progress.players=[] --no-eval";
const STUDY: &str = "train nim --seeds 1,2 --resume --set budget.games=8 --set progress.players=[] --no-eval";
const PROBCUT: &str = "probcut learned --game othello --nodes 300000";

/// A command, the name that it writes, and the flags that would keep it busy for hours.
const WRITERS: [(&str, &str, &str); 12] = [
    (RUN, "folder", "--set budget.games=1000000000"),
    (STUDY, "folder", "--set budget.games=1000000000"),
    ("eval --game nim --player random random --resume", "folder", "--games 1000000000"),
    ("tune --game nim --player mcts:sims=2 --vary c=1..2 --resume", "folder", "--games 10000000"),
    ("selfplay learned --game nim --sims 2", "folder", "--games 1000000000"),
    ("report match", "folder", ""),
    ("review game.txt --player alphabeta:depth=1", "folder", "--solve 1000000000000"),
    ("export learned --game nim", "file.npz", ""),
    ("probcut learned --game othello", "file.safetensors", "--nodes 1000000000000"),
    ("replay --game othello --moves f5", "file.pgn", ""),
    ("figure --game othello", "file.svg", ""),
    ("play --game nim --player random", "file.pgn", ""),
];

/// A working folder with a match and a game in it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.put("game.txt", "f5 d6 c3\n");
        desk.succeeds("eval --game nim --player random random --games 2 --out match");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, contents: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn run(&self, command: &str) -> Output {
        plyground(&[]).args(command.split_whitespace()).current_dir(&self.0).stdin(Stdio::null()).output().unwrap()
    }

    fn succeeds(&self, command: &str) {
        let output = self.run(command);
        assert!(output.status.success(), "{command}: {output:?}");
    }

    /// The command must end with `status` and `words`, show no result, and leave every file as it was.
    fn refuses(&self, command: &str, status: i32, words: &str) {
        let (before, output) = (files(self.0.path()), self.run(command));
        assert_eq!(output.status.code(), Some(status), "{command}: {output:?}");
        assert!(
            output.stdout.is_empty() && String::from_utf8_lossy(&output.stderr).contains(words),
            "{command}: {output:?}"
        );
        assert!(files(self.0.path()) == before, "{command} changed a file");
    }
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    // Windows does not let a held lock be read.
    let read = |path: PathBuf| BTreeMap::from([(path.clone(), std::fs::read(path).unwrap_or_default())]);
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { read(path) }).collect()
}

#[test]
fn these_tests_cover_every_command_with_an_out() {
    for command in crate::help::commands() {
        let writes = text(&[&command, "--help"]).contains("--out <");
        assert_eq!(writes, WRITERS.iter().any(|(line, ..)| line.split(' ').next() == Some(&command)), "{command}");
    }
}

#[test]
fn a_users_files_are_replaced_only_with_force() {
    for (command, out, endless) in WRITERS {
        let desk = Desk::new();
        if out == "folder" {
            let page = if command.starts_with("review") { "review.html" } else { "report.html" };
            for (folder, name) in [("first", page), ("second", "plots/plot.gpi"), ("third", "tables/summary.csv")] {
                desk.put(&format!("{folder}/{name}"), "mine");
                desk.refuses(&format!("{command} {endless} --out {folder}"), 2, folder);
            }
            desk.refuses(&format!("{command} {endless} --out game.txt"), 2, "game.txt");
        } else {
            desk.put(out, "mine");
            desk.refuses(&format!("{command} {endless} --out {out}"), 2, "--force");
            let command = if command.starts_with("probcut") { PROBCUT } else { command };
            desk.succeeds(&format!("{command} --out {out} --force"));
            assert_ne!(std::fs::read(desk.path(out)).unwrap(), b"mine");
            assert_eq!(std::fs::read_dir(&desk.0).unwrap().count(), 3, "{command} left a lock or a partial file");
        }
    }
}

#[test]
fn another_jobs_folder_is_left_alone() {
    let desk = Desk::new();
    desk.succeeds(&format!("{RUN} --out run"));
    desk.succeeds(&format!("{} --out study", STUDY.replace("1,2", "3,4")));
    for (command, _, endless) in WRITERS.into_iter().filter(|(_, out, _)| *out == "folder") {
        for folder in ["run", "study"] {
            desk.refuses(&format!("{command} {endless} --out {folder}"), 2, folder);
        }
    }
    desk.refuses(&format!("{PROBCUT} --out run/model.safetensors"), 2, "exists");
}

#[test]
fn an_output_that_cannot_be_written_is_found_before_the_work() {
    let desk = Desk::new();
    for (command, out, endless) in WRITERS {
        desk.refuses(&format!("{command} {endless} --out game.txt/{out}"), 1, "cannot write");
    }
}

#[test]
fn an_output_that_another_process_has_claimed_is_refused() {
    let desk = Desk::new();
    let _folder = Claim::folder(&desk.path("folder"), || Ok(())).unwrap();
    let _pages = Claim::name(&desk.path("pages/plots"), || Ok(())).unwrap();
    for (command, out, endless) in WRITERS {
        let _file = (out != "folder").then(|| OutFile::claim(&desk.path(out), false).unwrap());
        let out = if command.starts_with("report") || command.starts_with("review") { "pages" } else { out };
        desk.refuses(&format!("{command} {endless} --out {out}"), 2, "another process");
    }
}

#[test]
fn a_report_or_a_review_replaces_its_own_earlier_pages() {
    let desk = Desk::new();
    desk.put("paper/notes.txt", "mine");
    for command in ["report match", "report match --out paper", "review game.txt --solve 1 --out review"] {
        desk.succeeds(command);
        desk.succeeds(command);
    }
    desk.refuses("review game.txt --solve 1 --out paper", 2, "plots");
}

#[test]
fn the_script_of_a_review_draws_the_games_of_every_page() {
    let desk = Desk::new();
    desk.put("games.txt", &"f5 d6\n".repeat(41));
    for _ in 0..2 {
        desk.succeeds("review games.txt --form lines --player alphabeta:depth=1 --solve 1 --out review");
        let script = std::fs::read_to_string(desk.path("review/plots/plot.gpi")).unwrap();
        assert_eq!(script.matches(".jpg'").count(), 41);
    }
}

/// The header of a safetensors file: its tensors and its metadata.
fn header(path: &Path) -> serde_json::Value {
    let bytes = std::fs::read(path).unwrap();
    serde_json::from_slice(&bytes[8..][..u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize]).unwrap()
}

#[test]
fn probcut_changes_only_the_fit_of_an_export() {
    let desk = Desk::new();
    desk.succeeds("export learned --game othello --out model.safetensors");
    let mut before = header(&desk.path("model.safetensors"));
    assert!(before.as_object().unwrap().keys().any(|name| name.starts_with("tuples.")));
    desk.succeeds("probcut model.safetensors --nodes 300000");
    let after = header(&desk.path("model.safetensors"));
    assert_ne!(before["__metadata__"]["probcut"], after["__metadata__"]["probcut"]);
    before["__metadata__"]["probcut"] = after["__metadata__"]["probcut"].clone();
    assert_eq!(before, after);
}

#[test]
fn probcut_respects_a_runs_lock_and_a_resume_keeps_its_fit() {
    let desk = Desk::new();
    desk.succeeds(&format!("{RUN} --set budget.games=1000 --out run"));
    let training = Claim::folder(&desk.path("run"), || Ok(())).unwrap();
    for model in ["run", "run/model.safetensors", "learned --game othello --out run/model.safetensors --force"] {
        desk.refuses(&format!("probcut {model} --nodes 1000000000000"), 2, "another process");
    }
    drop(training);
    desk.succeeds("probcut run --nodes 500000");
    let fitted = header(&desk.path("run/model.safetensors"));
    assert!(fitted["__metadata__"]["probcut"].is_string());
    desk.succeeds("train --resume --no-eval --out run");
    assert_eq!(header(&desk.path("run/model.safetensors")), fitted);
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_game_so_far() {
    use std::io::{BufRead, BufReader};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let desk = Desk::new();
    let mut command = plyground(&["play", "--game", "othello", "--moves", "f5 d6", "--out", "game.pgn"]);
    let mut child = command.current_dir(&desk.0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (_open_input, mut lines) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()).lines());
    assert!(lines.any(|line| line.unwrap().ends_with("'s move:")));
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(std::fs::read_to_string(desk.path("game.pgn")).unwrap().to_lowercase().contains("f5 d6"));
    assert_eq!(std::fs::read_dir(&desk.0).unwrap().count(), 3);
}
