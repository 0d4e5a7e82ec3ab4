//! `plyground engine`, driven as a GUI or a tournament manager drives it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use crate::command::{json, plyground, refused};

/// The shortest game of Othello, which black wins 64 to 0.
const WIPEOUT: [&str; 9] = ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"];
/// After these black must pass.
const TO_A_PASS: [&str; 8] = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];
const START: &str = "---------------------------O*------*O--------------------------- *";
/// Without a clock or a cancelling command, this would search for days.
const ENDLESS: &str = "alphabeta:depth=50";

fn session(protocol: &str, player: &str, commands: &str) -> String {
    let mut command = plyground(&["engine", "--protocol", protocol, "--player", player]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn gtp(player: &str, commands: &str) -> Vec<String> {
    session("gtp", player, commands).split_terminator("\n\n").map(|response| response.trim_end().into()).collect()
}

fn piskvork(player: &str, commands: &str) -> Vec<String> {
    session("piskvork", player, &commands.replace('\n', "\r\n")).lines().map(String::from).collect()
}

fn plays(moves: &[&str]) -> String {
    moves.iter().enumerate().map(|(ply, cell)| format!("play {} {cell}\n", ["B", "white"][ply % 2])).collect()
}

fn ggf(tags: &str, moves: &[&str]) -> String {
    let moves: String =
        moves.iter().enumerate().map(|(ply, cell)| format!("{}[{cell}]", ["B", "W"][ply % 2])).collect();
    format!("set game (;GM[Othello]PB[a]PW[b]{tags}TY[8]BO[8 {START}]{moves};)\n")
}

fn first_legal(moves: &[&str]) -> String {
    json(&["replay", "--game", "othello", "--moves", &moves.join(" ")])["legal"][0].as_str().unwrap().to_uppercase()
}

#[test]
fn gtp_echoes_ids_skips_comments_and_uses_the_standard_errors() {
    let commands = "# hello\r\n\n7\tprotocol_version # why\r\n8 dance\nknown_command genmove\nknown_command dance\n\
        boardsize 3\nboardsize 26\nboardsize x\nplay b a1\nplay w e3\nplay b pass\nplay b\nundo\nfinal_score\nquit\nname\n";
    let expected = "=7 2|?8 unknown command|= true|= false|? unacceptable size|? unacceptable size|? syntax error|\
        ? illegal move|? illegal move|? illegal move|? syntax error|? cannot undo|? cannot score|=";
    assert_eq!(gtp("greedy", commands).join("|"), expected);
}

#[test]
fn gtp_plays_takes_back_resizes_and_scores() {
    let answers = gtp("greedy", "reg_genmove b\ngenmove b\nundo\ngenmove b\nboardsize 6\nclear_board\ngenmove black\n");
    assert_eq!(answers, ["= D3", "= D3", "=", "= D3", "=", "=", "= C2"]);
    let answers = gtp("greedy", &(plays(&WIPEOUT) + "genmove w\nplay b pass\nfinal_score\n"));
    assert_eq!(answers[9..], ["= pass", "=", "= B+64"]);
}

#[test]
fn gtp_takes_a_pass_whether_it_is_sent_asked_for_or_left_out() {
    let reply = format!("= {}", first_legal(&[&TO_A_PASS[..], &["pass"]].concat()));
    for (pass, answer) in [("play b PASS", "="), ("genmove b", "= pass"), ("name", "= Plyground")] {
        let answers = gtp("greedy", &format!("{}{pass}\ngenmove w\n", plays(&TO_A_PASS)));
        assert_eq!(answers[8..], [answer, &reply]);
    }
}

#[test]
fn a_line_of_any_length_gets_one_answer() {
    assert_eq!(gtp("greedy", &format!("{}\nname\n", "x".repeat(200_000))), ["? unknown command", "= Plyground"]);
}

#[test]
fn nboard_does_not_play_its_own_move_until_told_to() {
    let commands = format!(
        "nboard 2\nset depth 4\nset contempt 0\n{}ping 3\ngo\ngo\nmove D6/0.5/1\ngo\nlearn\n",
        ggf("", &["F5"])
    );
    let output = session("nboard", "greedy", &commands);
    let lines: Vec<&str> = output
        .lines()
        .filter(|line| !line.starts_with("nodestats"))
        .map(|line| line.split('/').next().unwrap())
        .collect();
    let last = format!("=== {}", first_legal(&["f5", "d6"]));
    assert_eq!(lines, ["set myname Plyground", "pong 3", "=== F4", "=== F4", &last, "learned"]);
}

#[test]
fn nboard_passes_hints_at_the_set_depth_and_never_moves_in_a_game_that_it_could_not_read() {
    assert!(session("nboard", "greedy", &(ggf("", &TO_A_PASS) + "go\n")).contains("=== PA/"));
    let output = session("nboard", "alphabeta", &format!("set depth 3\n{}hint 2\n", ggf("", &["F5"])));
    let depths: Vec<_> =
        output.lines().filter(|line| line.starts_with("search")).map(|line| line.split(' ').nth(4)).collect();
    assert_eq!(depths, [Some("3"); 2]);
    let output = session("nboard", "greedy", &(ggf("", &["A1"]) + "go\nping 1\n"));
    assert!(
        output.contains("status error: `a1`") && !output.contains("===") && output.ends_with("pong 1\n"),
        "{output}"
    );
}

#[test]
fn piskvork_counts_columns_first_and_keeps_its_board_after_an_error() {
    let commands = "START 99\nRECTSTART 7,5\nBEGIN\nTURN 0,0\nTURN 0,5\nTURN 1,0\nTAKEBACK 2,0\nTURN 6,4\nDANCE\nRESTART\n\
        turn 3,3\nEND\nABOUT\n";
    let answers = piskvork("greedy", commands);
    let words: Vec<&str> = answers.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(words, ["ERROR", "OK", "0,0", "ERROR", "ERROR", "2,0", "OK", "2,0", "UNKNOWN", "OK", "0,0"]);
}

#[test]
fn piskvork_wins_or_blocks_on_a_board_in_any_order_and_with_any_counts() {
    let four = |field: u8| (0..4).map(|y| format!("9,{y},{field}\n")).collect::<String>();
    let scattered = |field: u8, count: usize| (0..count).map(|x| format!("{},15,{field}\n", 3 * x)).collect::<String>();
    for (field, others) in [(1, 4), (1, 5), (2, 3), (2, 4), (1, 0), (2, 0)] {
        let commands = format!("START 20\nBOARD\n{}{}DONE\n", four(field), scattered(3 - field, others));
        assert_eq!(piskvork("alphabeta:depth=2", &commands), ["OK", "9,4"], "{commands}");
    }
}

#[test]
fn piskvork_refuses_the_rules_that_we_do_not_play_at_the_next_move() {
    for rule in [2, 4, 8, 9] {
        let answers =
            piskvork("greedy", &format!("INFO rule {rule}\nSTART 15\nBEGIN\nINFO rule 0\nINFO folder x\nBEGIN\n"));
        assert!(answers[1].starts_with("ERROR") && answers[1].contains("freestyle"), "{answers:?}");
        assert_eq!([&answers[0], &answers[2]], ["OK", "0,0"]);
    }
}

#[test]
fn under_rule_1_piskvork_knows_that_an_overline_does_not_win() {
    let stones = |y: u8, xs: &[u8], field: u8| xs.iter().map(|x| format!("{x},{y},{field}\n")).collect::<String>();
    // We could make six in the top row, and the opponent five in the bottom one.
    let board = stones(0, &[0, 1, 2, 4, 5], 1) + &stones(14, &[0, 1, 2, 3, 9], 2);
    // The opponent already has an overline, whose first five stones come first.
    let overline = stones(7, &[0, 1, 2, 3, 4, 5], 2) + &stones(3, &[0, 2, 4, 6, 8, 10], 1);
    for player in ["alphabeta:depth=2", "alphabeta:depth=1,eval=learned", "policy:model=learned"] {
        let commands =
            format!("START 15\nBOARD\n{board}DONE\nINFO rule 1\nBOARD\n{board}DONE\nBOARD\n{board}{overline}DONE\n");
        assert_eq!(piskvork(player, &commands), ["OK", "3,0", "4,14", "4,14"], "{player}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn piskvork_stays_within_max_memory() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let peak_megabytes = |limit: u64| {
        // At this depth the table would have 64 MB. The open four ends the search at once.
        let mut command =
            crate::command::plyground(&["engine", "--protocol", "piskvork", "--player", "alphabeta:depth=20"]);
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let board = "BOARD\n5,5,1\n0,0,2\n6,5,1\n0,2,2\n7,5,1\n0,4,2\n8,5,1\n0,6,2\nDONE";
        writeln!(engine.stdin.as_ref().unwrap(), "START 15\nINFO max_memory {}\n{board}", limit << 20).unwrap();
        assert_eq!(BufReader::new(engine.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap(), "4,5");
        let status = std::fs::read_to_string(format!("/proc/{}/status", engine.id())).unwrap();
        engine.wait().unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
    };
    assert!(peak_megabytes(50) < 50 && peak_megabytes(0) > 64);
}

#[test]
fn each_protocols_clock_ends_a_search() {
    for clock in ["time_settings 1 0 0", "time_settings 0 1 20", "time_left b 1 0"] {
        assert_eq!(gtp(ENDLESS, &format!("{clock}\ngenmove b\n"))[1].len(), "= D3".len());
    }
    assert!(session("nboard", ENDLESS, &(ggf("TI[1:00]", &["F5//59.5", "D6"]) + "go\n")).contains("==="));
    for info in ["timeout_turn 0", "timeout_turn 50", "timeout_match 500", "time_left -3"] {
        let answers = piskvork(ENDLESS, &format!("START 15\nINFO {info}\nTURN 7,7\n"));
        assert!(answers[1].split(',').all(|number| number.parse::<u8>().is_ok()), "{answers:?}");
    }
}

#[test]
fn a_ping_cancels_a_search() {
    let mut command = plyground(&["engine", "--protocol", "nboard", "--player", ENDLESS]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    input.write_all(b"learn\nhint 1\n").unwrap();
    assert_eq!(lines.next().unwrap(), "learned");
    std::thread::sleep(Duration::from_millis(500));
    input.write_all(b"ping 5\n").unwrap();
    assert_eq!(lines.next().unwrap(), "pong 5");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_ping_among_other_commands_cancels_a_hint() {
    // NBoard sends a move, a ping and the next request together, sometimes right after the hint.
    for pause in [500, 0] {
        let mut command = plyground(&["engine", "--protocol", "nboard", "--player", "alphabeta"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(b"set depth 50\nhint 1\n").unwrap();
        std::thread::sleep(Duration::from_millis(pause));
        input.write_all(b"move F5\nset depth 1\nping 2\ngo\n").unwrap();
        drop(input);
        let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(output.starts_with("pong 2\n") && output.contains("=== "), "{output}");
    }
}

#[test]
fn after_set_game_the_columns_include_i() {
    // Black's only move is to the ninth column.
    let board = format!("boardsize 10\ngrhino-setup_board ------XO{} X\nreg_genmove b\nplay b i1\n", "-".repeat(92));
    assert_eq!(gtp("greedy", &board)[2..], ["= J1", "? illegal move"]);
    assert_eq!(gtp("greedy", &format!("set_game Othello\n{board}"))[3..], ["= I1", "="]);
}

#[cfg(unix)]
#[test]
fn under_a_pbrain_name_the_program_is_the_piskvork_engine() {
    use std::os::unix::process::CommandExt;
    let mut child =
        plyground(&[]).arg0("engines/pbrain-plyground").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"START 20\r\nBEGIN\r\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"OK\n10,10\n");
}

#[test]
fn bad_settings_are_refused_before_any_command_is_read() {
    let engine = |protocol, player, game, words: &[&str]| {
        refused(&["engine", "--protocol", protocol, "--player", player, "--game", game], words);
    };
    engine("gpt", "random", "othello", &["gtp"]);
    engine("gtp", "random", "gomoku", &["piskvork for gomoku"]);
    engine("nboard", "random", "othello:rows=6", &["square"]);
    engine("gtp", "random", "othello:start=random", &["start"]);
    engine("piskvork", "random", "gomoku:connect=4", &["connect=5"]);
    engine("gtp", "alphabeta:dept=1", "othello", &["depth"]);
    engine("gtp", "human", "othello", &["human"]);
}
