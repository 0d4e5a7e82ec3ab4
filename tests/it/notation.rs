//! Game specs, positions and move lists, through `games`, `replay` and `perft`.

use serde_json::{Value, json};

use crate::command::{json, outside_data, refused, text};

const OTHELLO_START: &str = "--------/--------/--------/---OX---/---XO---/--------/--------/-------- X";

fn replay(game: &str, flags: &[&str]) -> Value {
    json(&[&["replay", "--game", game], flags].concat())
}

/// The lines that are neither blank nor comments.
fn data_lines(file: &str) -> Vec<&str> {
    file.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).collect()
}

#[test]
fn every_listed_game_opens_by_its_spec_and_its_aliases() {
    let games = json(&["games"])["games"].as_array().unwrap().clone();
    assert_eq!(
        games.iter().map(|game| &game["name"]).collect::<Vec<_>>(),
        ["othello", "gomoku", "samegame", "nim", "2048", "pig"]
    );
    for game in &games {
        for spec in game["aliases"].as_array().unwrap().iter().chain([&game["spec"]]) {
            assert_eq!(replay(spec.as_str().unwrap(), &[])["game"], game["spec"]);
        }
    }
    let suits = |game: usize, player: &str| games[game]["players"].as_array().unwrap().contains(&json!(player));
    assert!(suits(0, "alphabeta") && !suits(0, "nrpa") && suits(2, "nrpa"));
    assert!(text(&["games"]).contains("connect=5"));
}

#[test]
fn the_commands_in_the_manual_of_games_run() {
    let commands: Vec<_> =
        include_str!("../../docs/games.md").lines().filter_map(|line| line.strip_prefix("plyground ")).collect();
    // The moves after f5 d6 c3, the published count at depth 9, and the one winning move from 3-4-5.
    let expected = ["d3 f3 f4 g5", "3005288", "a2", "mcts:sims=2000", "playouts"];
    assert_eq!(commands.len(), expected.len());
    for (command, expected) in commands.into_iter().zip(expected) {
        let words = shlex::split(command).unwrap();
        let output = text(&words.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(output.contains(expected), "{command}: {output}");
    }
}

#[test]
fn replay_describes_the_start_of_othello() {
    let start = replay("othello", &[]);
    assert_eq!(start["position"], OTHELLO_START);
    assert_eq!((&start["legal"], &start["actions"]), (&json!(["d3", "c4", "f5", "e6"]), &json!([19, 26, 37, 44])));
    assert_eq!((&start["to_move"], &start["over"], &start["returns"]), (&json!(0), &json!(false), &json!([0, 0])));
}

#[test]
fn a_position_reads_the_same_however_it_is_typed() {
    let flat = OTHELLO_START.replace('/', "");
    let dotted = OTHELLO_START.replace('-', ".").replace('/', "\r\n").to_lowercase();
    for position in [OTHELLO_START, &flat, &dotted, &format!("{flat}; D3:+0;")] {
        assert_eq!(replay("Othello: Size = 8", &["--position", position])["position"], OTHELLO_START);
    }
    assert_eq!(json(&["perft", "--game", "othello", "--position", &flat, "--depth", "3"])["nodes"], 56);
}

#[test]
fn a_move_list_may_run_together_and_leave_out_forced_passes() {
    assert_eq!(replay("othello", &["--moves", "F5d6C3"]), replay("othello", &["--moves", "1. f5, d6 2. c3"]));
    for moves in ["c1", "pass c1"] {
        let end = replay("othello:size=4", &["--position", "OX--/----/----/---- X", "--moves", moves]);
        assert_eq!((&end["moves"], &end["returns"]), (&json!(["pass", "c1"]), &json!([-1, 1])));
        assert_eq!((&end["to_move"], &end["over"]), (&Value::Null, &json!(true)));
    }
}

#[test]
fn a_line_longer_than_connect_wins_gomoku() {
    let end = replay("gomoku:rows=2,cols=7", &["--position", "XXX-XX-/OO-OO-O X", "--moves", "d1"]);
    assert_eq!(end["returns"], json!([1, -1]));
}

#[test]
fn under_the_exact_rule_it_does_not() {
    let game = "gomoku:rows=2,cols=7,rule=exact";
    let open = replay(game, &["--position", "XXX-XX-/OO-OO-O X", "--moves", "d1"]);
    assert_eq!((&open["over"], &open["game"]), (&json!(false), &json!("gomoku:rows=2,cols=7,connect=5,rule=exact")));
    assert_eq!(replay(game, &["--position", open["position"].as_str().unwrap(), "--moves", "c2"])["margin"], -1);
}

#[test]
fn any_cell_names_a_samegame_group() {
    let game = "samegame:rows=2,cols=3,colors=2,scoring=standard";
    let end = replay(game, &["--position", "011/011", "--moves", "c2 A2"]);
    assert_eq!((&end["moves"], &end["returns"]), (&json!(["b1", "a1"]), &json!([1004])));
}

#[test]
fn the_seed_draws_the_start() {
    for game in ["samegame", "othello:start=random", "gomoku:start=random"] {
        let [first, again, other] = ["1", "1", "2"].map(|seed| replay(game, &["--seed", seed]));
        assert!(first == again && first != other, "{game}");
    }
}

#[test]
fn a_nim_position_sets_the_heaps_unless_the_spec_does() {
    let fitted = replay("nim:last=wins", &["--position", "7-9", "--moves", "b2"]);
    assert_eq!((&fitted["game"], &fitted["position"]), (&json!("nim:heaps=7-9,last=wins"), &json!("7-7")));
    assert_eq!(replay("nim", &["--position", "1-1-1-1-1"])["game"], "nim:heaps=1-3-5-3-1,last=loses");
    assert_eq!(replay("matches", &["--position", "0-0"])["over"], true);
    refused(&["replay", "--game", "nim:heaps=3-3", "--position", "7-9"], &["heaps=7-9"]);
}

#[test]
#[ignore = "needs ../shared/data"]
fn published_positions_are_read_as_they_stand() {
    for (game, name) in [("othello", "othello/fforum-1-19.obf"), ("samegame", "samegame/standard-20.txt")] {
        let path = outside_data(name);
        let file = std::fs::read_to_string(path).unwrap();
        for line in data_lines(&file) {
            let position = replay(game, &["--position", line])["position"].as_str().unwrap().replace('/', "");
            assert!(line.replace('/', "").starts_with(&position), "{line}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_kept_samegame_solutions_score_their_points() {
    let path = outside_data("samegame/standard-20.txt");
    let file = std::fs::read_to_string(path).unwrap();
    let positions = data_lines(&file);
    let solutions = data_lines(include_str!("../../benches/samegame-solutions.txt"));
    assert!(solutions.len() >= 20);
    for solution in solutions {
        let words: Vec<&str> = solution.splitn(4, ' ').collect();
        let position = positions[words[1].parse::<usize>().unwrap() - 1];
        let end = replay("samegame:scoring=standard", &["--position", position, "--moves", words[3]]);
        assert_eq!((&end["over"], end["returns"][0].as_f64()), (&json!(true), words[2].parse().ok()), "{solution}");
    }
}

#[test]
fn a_bad_game_spec_is_refused_with_the_fix() {
    for (game, fix) in [
        ("othelo", "did you mean `othello`"),
        ("chess", "gomoku"),
        ("othello:row=6", "did you mean `rows`"),
        ("othello:size=3", "4 to 26"),
        ("othello:cols=27", "4 to 26"),
        ("othello:plies=3", "start=random"),
        ("gomoku:size=0", "1 to 50"),
        ("gomoku:size=99999999999999999999", "1 to 50"),
        ("gomoku:connect=-1", "1 to 50"),
        ("samegame:colours=10", "1 to 9"),
        ("samegame:scoring=standart", "did you mean `standard`"),
        ("nim:heaps=1-256", "0 to 255"),
        ("nim:heaps=0-0", "at least one match"),
        ("nim:last=draws", "loses"),
    ] {
        refused(&["replay", "--game", game], &[fix]);
    }
    refused(&["perft", "--game", "othello", "--depth", "1000000"], &["0 to 128"]);
}

#[test]
fn an_impossible_position_is_refused_with_the_reason() {
    for (game, position, reason) in [
        ("othello", "", "0 cells"),
        ("othello", "XO-- X", "4 cells"),
        ("othello:size=4", "----/-OX-/-XO-/----", "side to move"),
        ("othello:size=4", "----/-OX-/-Xé-/---- X", "`é`"),
        ("othello:size=4", "----/----/----/---- X", "never empty"),
        ("othello:rows=4,cols=5", "----/-OX-/-XO-/----/---- X", "row 1"),
        ("gomoku:size=2", "XX/-- O", "X has 2 stones"),
        ("gomoku:size=2,connect=2", "XX/OO X", "already won"),
        ("samegame:size=2", "01/-1", "column a"),
        ("samegame:size=2", "-1/-1", "empty column"),
        ("samegame:size=2", "07/11", "`7` at b1"),
        ("samegame:size=2", "01", "1 rows"),
        ("nim", "1--2", "list of heaps"),
    ] {
        refused(&["replay", "--game", game, "--position", position], &[reason]);
    }
}

#[test]
fn an_illegal_move_is_refused_by_its_number() {
    for (game, moves, words) in [
        ("othello", "f5 a1", ["move 2", "f4 d6 f6"]),
        ("othello", "pass", ["move 1", "d3"]),
        ("gomoku", "h8 h8", ["move 2", "`h8`"]),
        ("gomoku", "p1", ["move 1", "`p1`"]),
        ("gomoku", "a0", ["move 1", "`a0`"]),
        ("samegame", "é99999999999999999999999", ["move 1", "not a legal move"]),
        ("nim", "a2", ["move 1", "`a2`"]),
        ("nim:heaps=1", "a1 a1", ["move 2", "over"]),
    ] {
        refused(&["replay", "--game", game, "--moves", moves], &words);
    }
}
