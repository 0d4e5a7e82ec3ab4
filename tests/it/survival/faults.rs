//! Damaged checkpoints, and disks that fail.

use super::{Desk, TINY, contents, words};
use crate::command::plyground;

fn flip_a_bit(path: &std::path::Path) {
    let mut bytes = std::fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 4;
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn a_damaged_checkpoint_is_noticed_and_the_one_before_is_used() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    let (weights, measured) = (desk.weights("run"), desk.measured("run"));
    flip_a_bit(&desk.checkpoints("run")[1]);
    let output = plyground(&words(&desk.arguments("run", "--resume"))).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && log.contains(".checkpoint is damaged") && log.contains("Resuming"), "{log}");
    assert!(desk.weights("run") == weights && desk.measured("run") == measured);
}

#[test]
fn without_a_good_checkpoint_the_model_is_left_alone() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    desk.checkpoints("run").iter().for_each(|path| flip_a_bit(path));
    for _ in ["damaged", "missing"] {
        let before = contents(&desk.path("run"));
        desk.refused("run", "--resume", &["missing or damaged", "--from"]);
        assert!(contents(&desk.path("run")) == before);
        std::fs::remove_dir_all(desk.path("run/state")).ok();
    }
}

#[test]
fn only_the_newest_checkpoints_are_kept() {
    let desk = Desk::new(TINY);
    desk.train("usual", "");
    desk.train("more", "--set checkpoint.keep=5");
    assert_eq!((desk.checkpoints("usual").len(), desk.checkpoints("more").len()), (2, 5));
    assert_eq!(desk.checkpoints("usual")[1].file_name(), desk.checkpoints("more")[4].file_name());
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let desk = Desk::new(TINY);
    let output = plyground(&words(&desk.arguments("tiny.toml/run", ""))).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && log.contains("cannot write") && log.contains("tiny.toml/run"), "{log}");
}

/// Runs a command on a disk that takes no file above `kilobytes`. It must fail with a clear message.
#[cfg(unix)]
fn run_out_of_disk(arguments: &[String], kilobytes: u64) {
    let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$@\"", 2 * kilobytes);
    let mut command = std::process::Command::new("sh");
    let output = command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_plyground")]).args(arguments).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && log.contains("cannot write") && log.contains("make room"), "{log}");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_checkpoint_good() {
    let desk = Desk::new(TINY);
    desk.train("whole", "");
    // Checkpoints grow as the replay buffer fills.
    let full_size = std::fs::metadata(&desk.checkpoints("whole")[0]).unwrap().len();
    run_out_of_disk(&desk.arguments("run", ""), full_size / 1024 / 3);
    assert!(!desk.checkpoints("run").is_empty() && !super::has_litter(&desk.path("run")));
    desk.train("run", "--resume");
    assert!(desk.weights("run") == desk.weights("whole") && desk.measured("run") == desk.measured("whole"));
}

#[cfg(unix)]
#[test]
fn a_match_resumes_after_a_full_disk_and_a_power_cut() {
    use crate::command::json;
    use crate::eval::timeless;

    let desk = Desk::new("game = 'othello:size=4'\nplayers = ['random', 'random']\ngames = 200");
    let arguments = ["eval", &desk.path("tiny.toml"), "--resume", "--out", &desk.path("match")].map(String::from);
    let whole = timeless(&json(&words(&arguments[..2])));
    run_out_of_disk(&arguments, 10);
    assert_eq!(timeless(&json(&words(&arguments))), whole);

    let mut bytes = std::fs::read(desk.path("match/games.jsonl")).unwrap();
    bytes[8192..12288].fill(0);
    std::fs::write(desk.path("match/games.jsonl"), bytes).unwrap();
    assert_eq!(timeless(&json(&words(&arguments))), whole);
}
