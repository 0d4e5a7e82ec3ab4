//! Files of games, openings and positions: reading them, and writing PGN and SGF.

use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::command::{json, plyground, refused, text};

const AFTER_F5: &str = "--------/--------/--------/---OX---/---XXX--/--------/--------/-------- O";
const WIPEOUT: &str = "e6 f4 e3 f6 g5 d6 e7 f5 c5";

pub fn case(name: &str) -> String {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/records").join(name).display().to_string()
}

pub fn file(contents: impl AsRef<[u8]>) -> (NamedTempFile, String) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    let path = file.path().display().to_string();
    (file, path)
}

fn each(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn replay(game: &str, path: &str, flags: &[&str]) -> Value {
    json(&[&["replay", "--game", game, "--records", path], flags].concat())
}

fn moves(game: &str, contents: &str, flags: &[&str]) -> Vec<String> {
    let join = |moves: Value| serde_json::from_value::<Vec<String>>(moves).unwrap().join(" ");
    each(&replay(game, &file(contents).1, flags), "moves").into_iter().map(join).collect()
}

fn refuse(game: &str, contents: impl AsRef<[u8]>, words: &[&str]) {
    refused(&["replay", "--game", game, "--records", &file(contents).1], words);
}

#[test]
fn each_small_case_gives_its_positions() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("01-numbered-game.txt", "gomoku", &["h8 i9 h9 h10 g8 f8 i7 j6"]),
        ("01-wrapped-game.pgn", "gomoku", &["h8 i9 h9 h10 g8 f8 i7 j6 g9 f10"]),
        ("02-remark-othello.txt", "othello", &["f5 d6 c3"]),
        ("02-remark-words.txt", "othello", &["f5 d6 c3"]),
        ("02-remark-gomoku.txt", "gomoku", &["h8 i9 h9"]),
        ("03-label-column.csv", "gomoku", &["h8 i9 h9", "h8 h9 j10"]),
        ("03-position-move.csv", "gomoku", &["h8 i9 h9"]),
        ("04-board-as-title.txt", "othello", &["f5", ""]),
        ("07-offsets.txt", "gomoku:size=20", &["k11 m12 j14", "g6 h6 e9"]),
        ("08-game.psq", "gomoku:size=20", &["j10 j11 k10 k11 l10 l11 m10 m11 n10"]),
        ("09-percent-comments.scr", "othello", &["f5"]),
        ("10-named-openings.txt", "othello", &["f5 d6 c3", "f5 f6 e6 f4"]),
        ("11-games.csv", "othello", &["f5 d6 c3 d3 c4", "f5 f6 e6 f4"]),
        ("12-game.pgn", "othello", &[WIPEOUT]),
        ("12-game.wtb", "othello", &[WIPEOUT]),
        ("12-game.ggf", "othello", &["f5 d6 c3"]),
        ("12-game.sgf", "gomoku", &["h8 i9 h9"]),
        ("14-other-characters.txt", "othello", &["f5"; 4]),
        ("15-finished-game.txt", "othello", &["f5 d6 c3", WIPEOUT, "f5 f6"]),
    ];
    let analyze = |game, name| json(&["analyze", "--game", game, "--player", "greedy", "--positions", &case(name)]);
    for &(name, game, lists) in cases {
        let expected: Value = lists.iter().map(|moves| json(&["replay", "--game", game, "--moves", moves])).collect();
        for found in [analyze(game, name), replay(game, &case(name), &[])] {
            assert_eq!(each(&found, "position"), each(&expected, "position"), "{name}");
            assert_eq!(each(&found, "margin"), each(&expected, "margin"), "{name}");
        }
    }
    assert_eq!(each(&analyze("samegame:rows=3,cols=4", "13-spaced-board.txt"), "position"), ["0112/0212/2210"]);
    assert_eq!(each(&analyze("nim", "16-nim-semicolons.txt"), "position"), ["3-4-5"]);
}

/// The stderr of `replay --records`, which must succeed.
fn notes(game: &str, contents: impl AsRef<[u8]>) -> String {
    let output = plyground(&["replay", "--game", game, "--records", &file(contents).1]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// The line for the first game in the table that `replay --records` prints.
fn first_row(game: &str, path: &str) -> String {
    text(&["replay", "--game", game, "--records", path]).lines().nth(1).unwrap().into()
}

#[test]
fn the_files_of_other_programs_give_their_one_game() {
    let (othello, gomoku) = ("othello:rows=8,cols=8", "gomoku:rows=15,cols=15,connect=5");
    for (name, game, plies, margin) in [
        ("17-no-gm.sgf", othello, 8, None),
        ("18-tag-twice.pgn", othello, 8, None),
        ("19-board-then-moves.txt", othello, 10, Some(24)),
        ("20-setup-cells.sgf", othello, 61, Some(24)),
        ("21-xot.pgn", othello, 61, Some(24)),
        ("22-game-type-size.pgn", "gomoku:rows=19,cols=19,connect=5", 4, None),
        ("22-swap-words.pgn", gomoku, 9, Some(1)),
        ("23-fen.pgn", othello, 10, Some(24)),
        ("24-gm1-gomoku.sgf", gomoku, 9, Some(1)),
        ("25-gbk-names.sgf", gomoku, 9, Some(1)),
        ("25-rule-word.sgf", gomoku, 3, None),
    ] {
        let found = replay(game.split(':').next().unwrap(), &case(name), &[]);
        assert_eq!((each(&found, "game"), each(&found, "margin")), (vec![json!(game)], vec![json!(margin)]), "{name}");
        assert_eq!(found[0]["moves"].as_array().unwrap().len(), plies, "{name}");
    }
    let fen = "8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1";
    assert_eq!(each(&replay("othello", &file(fen).1, &[]), "position"), [AFTER_F5]);
}

#[test]
fn an_sgf_with_no_game_number_is_never_taken_for_gomoku_unsaid() {
    let review = json(&["review", &case("17-no-gm.sgf"), "--player", "alphabeta:depth=1", "--solve", "0"]);
    assert_eq!(review["games"][0]["game"], "othello:rows=8,cols=8");
    for hex_or_go in ["(;SZ[13];B[cc];W[dd])", "(;B[pd];W[dp])"] {
        refused(&["review", &file(hex_or_go).1], &["--game"]);
        assert!(notes("gomoku:size=19", hex_or_go.replace("SZ[13]", "")).contains("no GM"));
    }
    refuse("gomoku", "(;GM[1]RU[Japanese];B[aa])", &["Go"]);
    refuse("gomoku", "(;GM[1]RU[basicruleRENJUmaxmoves0];B[aa])", &["RENJU"]);
    refuse("gomoku", "(;GM[4]RU[Free Renju];B[aa])", &["Renju"]);
}

#[test]
fn names_keep_their_letters_and_their_colours() {
    assert!(first_row("gomoku", &case("25-gbk-names.sgf")).contains("张三 – 李四"));
    // In Shift JIS the second byte of this name is a backslash.
    assert!(first_row("gomoku", &file(b"(;GM[4]CA[Shift_JIS]PB[\x95\x5c];B[hh])").1).contains('表'));
    assert!(first_row("gomoku", &file("(;GM[4]CA[gb2312]PB[张三];B[hh])").1).contains("张三"));
    assert!(notes("gomoku", b"(;GM[4]CA[unheard-of]PB[\xd5\xc5];B[hh])").contains("CA[unheard-of]"));

    assert!(first_row("gomoku", &case("22-swap-words.pgn")).contains("Alder – Birch"));
    let swapped = file("[Black \"Alder\"]\n[White \"Birch\"]\n1. h8 i8 2. h9 black 3. i9 h10 *");
    assert!(first_row("gomoku", &swapped.1).contains("Birch – Alder"));

    let folder = tempfile::tempdir().unwrap();
    for (name, players) in
        [("0102AlBi01", "Alder – Birch"), ("0102AlBi02", "Birch – Alder"), ("game2", "Alder – Birch")]
    {
        let path = folder.path().join(name).with_extension("rec");
        std::fs::write(&path, "Alder\nBirch\n10,10,5\n9,9,31\n").unwrap();
        assert!(first_row("gomoku", path.to_str().unwrap()).contains(players), "{name}");
    }
}

#[test]
fn moves_that_are_not_played_get_a_note_or_an_error() {
    assert_eq!(notes("othello", format!("{AFTER_F5}; D6:+0; F6:-2;\n{AFTER_F5};D6:+0;F6:-2\n")), "");
    for contents in [format!("{AFTER_F5}; d6 c3"), "f5d6 then c3 d3".into(), "[Event \"\"] 1. f5;d6;c3\n*".into()] {
        assert!(notes("othello", &contents).contains("not played"), "{contents}");
    }
    for contents in ["(;GM[4];B[hh](;W[aa])(;W[bb]))", "[Event \"\"] 1. h8 (1. h7) i9 *"] {
        assert!(notes("gomoku", contents).contains("variations"), "{contents}");
    }
    assert!(notes("othello", "id,moves\n1,f5d6\n#2,f5f6\n").contains("line 3"));
    for (contents, word) in [
        ("(;GM[4];B[hh];W[resign];B[aa])", "resignation"),
        ("(;GM[4];b[hh];w[ii])", "no property"),
        ("[Event \"a\"]\n\n[Event \"b\"]\n1. h8 *", "no moves"),
        ("[Size \"15\"]\n[Size \"19\"]\n1. h8 *", "two values"),
        ("[Event \"a\"]\n1. h8 i9 * h9", "follows the result"),
        ("[Event \"a\"]\n1. h8 i9\n1. h8 i9 2. h9 *", "begin again"),
        ("[GameType \"25\"]\n1. c3-d4 f6-e5 *", "GameType"),
        ("Piskvorky 20x20, 11:11, 0\n10,10,0\nl0,11,0\n", "expected a move"),
    ] {
        refuse("gomoku", contents, &[word]);
    }
}

#[test]
fn a_forfeit_is_written_with_no_count_of_discs() {
    let start = json(&["replay", "--game", "othello:size=5"])["position"].clone();
    let header = json!({"format": 1, "game": "othello:size=5", "players": ["one", "two"]});
    let (_kept, path) =
        file(format!("{header}\n{}\n", json!({"players": [0, 1], "start": start, "moves": "", "score": 1})));
    let folder = tempfile::tempdir().unwrap();
    for (name, result) in [("games.pgn", "[Result \"1-0\"]"), ("games.sgf", "RE[B+]")] {
        let out = folder.path().join(name);
        replay("othello", &path, &["--out", out.to_str().unwrap()]);
        assert!(std::fs::read_to_string(out).unwrap().contains(result), "{name}");
    }
}

#[test]
fn a_finished_game_is_a_row_and_tables_show_what_was_read() {
    let path = case("15-finished-game.txt");
    let rows = json(&["predict", "learned", "--game", "othello", "--positions", &path]);
    assert_eq!(each(&rows, "margin"), [Value::Null, json!(64), Value::Null]);
    assert!(rows[1]["over"] == true && rows[2]["value"].is_number());
    let table = text(&["analyze", "--game", "othello", "--player", "greedy", "--positions", &path]);
    assert!(table.lines().any(|line| line.contains("margin +64") && line.ends_with(WIPEOUT)), "{table}");
    let result = json(&["eval", "--game", "othello", "--player", "greedy", "--player", "random", "--openings", &path]);
    assert_eq!(result["games"], 4);
}

#[test]
fn lists_may_have_names_numbers_and_remarks() {
    for contents in [
        "f5;d6;c3\nf5;f6;e6\n",
        "1. f5 d6 c3\n2. f5 f6 e6\n",
        "Tiger: f5 d6 c3\nThe diagonal line: f5 f6 e6\n",
        "Tiger f5d6c3\nDiagonal f5f6e6\n",
        "f5d6c3 Tiger, or the c3 line\nf5 f6 e6 +2\n",
        "1. f5 d6\n2. c3\n\n1. f5 f6 {a note} (1... d6)\n2. e6!\n",
        "Club games\nid;p1;num_moves;Moves\n1;\"Lee; A\";3;f5 d6 c3\n;;;\n2;Kim;3;\"f5,f6,e6\"\n",
        "101\t1\tf5d6c3\n102\t-1\tf5f6e6\n",
    ] {
        assert_eq!(moves("othello", contents, &[]), ["f5 d6 c3", "f5 f6 e6"], "{contents}");
    }
}

#[test]
fn a_board_may_have_a_line_for_each_row() {
    let rows = AFTER_F5.replace('/', "\n").replace(" O", "\nWhite to move\n");
    for contents in [rows.repeat(2), format!("board,side,best\n{0},O,d6\n{0},white,d6\n", &AFTER_F5[..71])] {
        assert_eq!(each(&replay("othello", &file(contents).1, &[]), "position"), [AFTER_F5; 2]);
    }
    let boards = replay("samegame:rows=2,cols=3", &file("0 -1 -1\n0 1 1\n\n001\n221\n").1, &[]);
    assert_eq!(each(&boards, "position"), ["0--/011", "001/221"]);
    refuse("samegame:rows=2,cols=3", "0 1 1\n\n0 0 1\n2 2 1\n", &["line 1", "1 rows"]);
    refuse("othello", AFTER_F5.replacen('O', "0", 1), &["mixes"]);
}

#[test]
fn two_readings_are_named_with_the_flag_that_chooses() {
    for (contents, form, expected) in [
        ("A1,h8 i9\nA2,h8 h9\n", "csv:column=2", ["h8 i9", "h8 h9"]),
        ("opening,moves\nh8,h8 i9\nh7,h7 h9\n", "csv:column=moves", ["h8 i9", "h7 h9"]),
        ("1. h8 i9\n2. h8 h9\n", "lines", ["h8 i9", "h8 h9"]),
        ("7,7, 6,6\n7,7, 7,6\n", "points", ["h8 g7", "h8 h7"]),
        ("7,7, 6,6\n7,7, 7,6\n", "offsets", ["o15 n14", "o15 o14"]),
    ] {
        refuse("gomoku", contents, &[&format!("--form {}", form.split('=').next().unwrap())]);
        assert_eq!(moves("gomoku", contents, &["--form", form]), expected);
    }
    let (_kept, path) = file("h8\ni9\nh9\n");
    let output = plyground(&["replay", "--game", "gomoku", "--records", &path]).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("--form game"));
    assert_eq!(moves("gomoku", "h8\ni9\nh9\n", &["--form", "game"]), ["h8 i9 h9"]);
    refuse("othello", "f5 d6 c3 d3 c4\nf4 c5 b3 c2 e6\n", &["line 2", "--form game"]);
    refuse("gomoku", "h8 i9 h9 | h10\n", &["--form csv:column=1"]);
    assert_eq!(replay("nim", &file("id,heaps\n1,3-4-5\n").1, &[])[0]["position"], "3-4-5");
}

#[test]
fn a_damaged_first_row_is_no_title_and_no_comment() {
    for row in ["NaN,0,2,1", "#DIV/0!,0,2,1", "(4),0,2,1"] {
        refuse("gomoku", format!("{row}\n0,0,-1,1\n"), &["line 1", "pairs of whole numbers"]);
    }
    refuse("gomoku", "id,moves\nA1,\nA2,\n", &["`moves` is empty"]);
}

#[test]
fn a_record_sets_the_board_unless_the_spec_disagrees() {
    let psq = case("08-game.psq");
    let found = &replay("gomoku", &psq, &[])[0];
    assert_eq!((&found["game"], &found["margin"]), (&json!("gomoku:rows=20,cols=20,connect=5"), &json!(1)));
    refused(&["replay", "--game", "gomoku:size=15", "--records", &psq], &["rows=20", "rows=15"]);
    refused(&["replay", "--game", "othello", "--records", &psq], &["gomoku", "othello"]);
    assert_eq!(replay("gomoku:size=20x20", &psq, &[])[0], *found);
    let (_kept, sgf) = file("(;GM[4]SZ[7]RU[1];B[dd])");
    let players = ["eval", "--game", "gomoku", "--player", "greedy", "--player", "random", "--openings"];
    assert_eq!(json(&[&players[..], &[&sgf]].concat())["game"], "gomoku:rows=7,cols=7,connect=5,rule=exact");
    assert_eq!(json(&[&players[..], &[&file("7,7\n6,6\n").1, "--form", "points"]].concat())["games"], 4);
    // A rec file counts from 0, and does not state its board.
    assert_eq!(moves("gomoku", "one\ntwo\n10,10,5\n19,0,7\n", &[]), ["k11 t1"]);
    assert_eq!(moves("gomoku:size=15", "one\ntwo\n7,7,5\n-1\n", &[]), ["h8"]);
}

#[test]
fn sgf_gives_its_main_line_from_its_setup() {
    let game = "(;GM[4]SZ[9:7]C[a \\] and a (]AB[aa:ba]AW[ig];W[cc](;B[dd]C[main];W[ee])(;B[ff]))";
    let found = &replay("gomoku", &file(game).1, &[])[0];
    assert_eq!(found["position"], "XX-------/---------/--O------/---X-----/----O----/---------/--------O X");
    assert_eq!(moves("gomoku", "(;GM[4];B[hh];W[resign])", &[]), ["h8"]);
    refuse("gomoku", "(;GM[4];B[aa];B[bb])", &["game 1", "move 2", "out of turn"]);
}

#[test]
fn what_is_not_read_or_played_is_named() {
    let ggf = std::fs::read_to_string(case("12-game.ggf")).unwrap();
    for (game, contents, name) in [
        ("othello", ggf.replace("TY[8]", "TY[8a]"), "anti-Othello"),
        ("othello", ggf.replace("Othello", "Amazons"), "Amazons"),
        ("gomoku", "(;GM[1];B[aa])".into(), "Go"),
        ("gomoku", "(;GM[4]RU[4];B[aa])".into(), "renju"),
        ("gomoku", "Piskvorky 15x15, 11:11, 0\n8,8,0\na\nb\n-1\n1,Caro\n".into(), "Caro"),
        ("gomoku", "[Event \"x\"]\n1. d4 Nf6".into(), "chess"),
        ("gomoku", "<?xml version=\"1.0\"?>".into(), "XML"),
        ("gomoku", "[{\"moves\": \"h8\"}]".into(), "JSON"),
        ("gomoku", "PK\x03\x04\0".into(), "ZIP"),
    ] {
        refuse(game, contents, &[name]);
    }
}

#[test]
fn a_record_that_is_cut_off_or_too_large_is_refused_with_its_place() {
    for (name, game, cut, place) in [
        ("12-game.ggf", "othello", 9, "game 2, line 2"),
        ("12-game.sgf", "gomoku", 8, "game 2, line 2"),
        ("12-game.pgn", "othello", 6, "game 2, line 11"),
        ("12-game.pgn", "othello", 50, "game 2, line 15"),
        ("08-game.psq", "gomoku", 26, "game 2, line 23"),
    ] {
        let twice = std::fs::read(case(name)).unwrap().repeat(2);
        refuse(game, &twice[..twice.len() - cut], &[place, "cut off"]);
    }
    let mut wthor = std::fs::read(case("12-game.wtb")).unwrap();
    refuse("othello", &wthor[..60], &["game 1, byte 16", "cut off"]);
    wthor[25] = 99;
    refuse("othello", wthor, &["game 1, byte 25", "99"]);
    refuse("othello", "3\nf5d6 One\nf5f6 Two\n", &["line 1", "cut off"]);
    refuse("gomoku", "[Plyground \"gomoku\"]\n\n1. h8 i9 2. h1", &["game 1, line 1", "cut off"]);
    refuse("gomoku", "Black\nWhite\n10,10,703\n9,9,3", &["game 1", "cut off"]);
    refuse("gomoku", "1. h8 i9\n2. h9 h10\n4. i7 j6\n", &["game 1, line 3", "lost"]);
    refuse("gomoku", format!("(;GM[4]{})", ";".repeat(6000)), &["game 1, line 1", "limit"]);
    refuse("gomoku", format!("(;GM[4])\n(;C[{}])", "a".repeat(1 << 20)), &["game 2, line 2", "limit"]);
}

#[test]
fn matches_and_played_games_read_back_from_pgn_and_sgf() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    for (index, game) in ["othello:size=4", "gomoku:rows=6,cols=7", "nim"].into_iter().enumerate() {
        let out = path(&index.to_string());
        let players = ["--player", "random:name=\"a \"\"]\\\"", "--player", "greedy"];
        text(
            &[&["eval", "--game", game, "--games", "8", "--openings", "random:2", "--out", &out], &players[..]]
                .concat(),
        );
        for name in ["games.pgn", "games.sgf"].into_iter().filter(|name| game != "nim" || name.ends_with("pgn")) {
            let played = replay(game, &out, &["--out", &path(name), "--force"]);
            assert_eq!(each(&played, "over"), [true; 8]);
            assert_eq!(replay(game.split(':').next().unwrap(), &path(name), &[]), played);
        }
    }
    text(&["play", "--game", "othello", "--moves", WIPEOUT, "--out", &path("mine.pgn")]);
    let pgn = std::fs::read_to_string(path("mine.pgn")).unwrap();
    assert!(pgn.contains("[Result \"64-0\"]") && pgn.contains("1. e6 f4 2. e3 f6"), "{pgn}");
    text(&["replay", "--game", "gomoku", "--moves", "h8 i9 h9", "--out", &path("mine.sgf")]);
    assert!(std::fs::read_to_string(path("mine.sgf")).unwrap().ends_with(";B[hh];W[ii];B[hi])\n"));
    refused(&["play", "--game", "nim", "--out", &path("mine.sgf")], &["PGN"]);
}
