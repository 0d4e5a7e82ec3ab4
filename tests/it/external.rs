//! The `external` player, against our own engine, Rhino, and shell scripts that misbehave.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use plyground::Stop;
use plyground::game::{Game, Random};
use plyground::games::gomoku::Gomoku;
use plyground::games::othello::Othello;
use plyground::players::Turn;
use serde_json::Value;
use tempfile::TempDir;

use crate::command::{json, plyground, refused};
use crate::turns::player;

const PROTOCOLS: [(&str, &str); 3] = [("gtp", "othello"), ("nboard", "othello"), ("piskvork", "gomoku:size=9")];

fn our_engine(protocol: &str, player: &str) -> String {
    let program = env!("CARGO_BIN_EXE_plyground");
    format!("external:protocol={protocol},cmd=\"'{program}' engine --protocol {protocol} --player {player}\"")
}

fn play(game: &str, player: &str, games: &str, more: &[&str]) -> Value {
    json(&[&["eval", "--game", game, "--player", player, "--player", "random", "--games", games], more].concat())
}

/// A script that answers each protocol's preliminaries, and runs `on_move` when asked for a move.
/// It has a child of its own, and writes down both their process ids and all that it hears.
struct Mock(TempDir);

impl Mock {
    fn new(on_move: &str) -> Self {
        let script = format!(
            r#"cd "$(dirname "$0")"
            sleep 600 &
            echo $$ $! >> pids
            while read -r line; do
                echo "$line" >> heard
                case $line in
                    genmove*|go|BEGIN*|TURN*|DONE*) {on_move} ;;
                    START*) printf 'MESSAGE hello\rOK\r' ;;
                    ping*) echo "pong ${{line#ping }}" ;;
                    quit|END*) exit ;;
                    nboard*|set\ *|[A-Z0-9]*) ;;
                    *) printf '=\n\n' ;;
                esac
            done"#
        );
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("an engine.sh"), script).unwrap();
        Self(folder)
    }

    fn spec(&self, protocol: &str, keys: &str) -> String {
        format!("external:protocol={protocol},cmd=\"sh '{}/an engine.sh'\",{keys}", self.0.path().display())
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap_or_default().replace('\r', "")
    }

    fn assert_gone(&self) {
        let pids = self.read("pids");
        assert!(!pids.is_empty());
        for pid in pids.split_whitespace() {
            eventually(&format!("process {pid} ends"), || !is_running(pid));
        }
    }
}

/// A killed orphan stays a zombie where nothing reaps it, as in some containers.
fn is_running(pid: &str) -> bool {
    match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => !stat.contains(") Z"),
        Err(_) => signal("0", pid),
    }
}

fn signal(name: &str, pid: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -s {name} {pid}")]).output().unwrap().status.success()
}

fn eventually(what: &str, condition: impl Fn() -> bool) {
    let since = Instant::now();
    while !condition() {
        assert!(since.elapsed() < Duration::from_secs(30), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The message of a match that ends with no result.
fn failure(game: &str, player: &str, more: &[&str]) -> String {
    let output = plyground(&["eval", "--game", game, "--player", player, "random"]).args(more).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

/// Under each protocol, an engine that fails at its first move ends the match for `reason`, and
/// nothing is left running.
fn forfeits(on_move: &str, keys: &str, reason: &[&str]) {
    for (protocol, game) in PROTOCOLS {
        let mock = Mock::new(on_move);
        let opening = mock.0.path().join("opening.txt");
        std::fs::write(&opening, if game == "othello" { "f5" } else { "a1" }).unwrap();
        let given = failure(game, &mock.spec(protocol, keys), &["--openings", opening.to_str().unwrap()]);
        let given = given.split_once("never made a move").unwrap().1;
        assert!(reason.iter().all(|word| given.contains(word)), "{protocol}: {given}");
        mock.assert_gone();
    }
}

#[test]
fn an_engine_that_dies_at_start_up_gives_no_verdict_but_its_last_words() {
    let dead = r#"external:protocol=gtp,cmd="sh -c 'echo weights $0 not found >&2; exit 1' file""#;
    assert!(failure("othello", dead, &["--sprt", "0,30"]).contains("weights file not found"));
}

#[test]
fn an_engine_that_fails_after_a_move_forfeits_that_game_and_the_match_goes_on() {
    let mock = Mock::new(r"[ -e moved ] && exit 3; touch moved; printf '= F5\n\n'");
    let result = play("othello", &mock.spec("gtp", ""), "4", &["--openings", "none", "--threads", "1"]);
    assert!(result["players"][0]["forfeits"].as_u64() >= Some(2) && result["players"][0]["wins"] == 0);
    assert!(result["forfeits"][0]["reason"].as_str().unwrap().contains("crashed"));
    mock.assert_gone();
}

#[test]
fn an_engines_repeated_games_are_one_sample_unless_it_is_said_to_use_chance() {
    let opening = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(opening.path(), "d3 e3 f3 c3 f5 d2\n").unwrap();
    let counted = |keys: &str| {
        let (engine, file) = (our_engine("gtp", "greedy") + keys, opening.path().to_str().unwrap());
        let flags =
            ["eval", "--game", "othello", "--openings", file, "--games", "30", "--player", &engine, "greedy:by=gain"];
        let result = json(&flags);
        ["games", "repeats"].map(|key| result[key].as_u64().unwrap())
    };
    assert_eq!(["", ",deterministic=on", ",deterministic=off"].map(counted), [[2, 16], [2, 0], [30, 0]]);
}

#[test]
fn a_crash_forfeits_with_its_status_and_last_words() {
    forfeits("echo out of memory >&2; exit 3", "", &["crashed", "3", "out of memory"]);
}

#[test]
fn a_hang_forfeits() {
    forfeits("trap '' TERM; wait", "timeout=200ms", &["timed out", "200ms"]);
}

#[test]
fn a_flood_forfeits_with_or_without_line_ends() {
    forfeits("yes MESSAGE thinking", "", &["flooded"]);
    forfeits("cat /dev/zero", "", &["flooded"]);
}

#[test]
fn an_illegal_move_forfeits() {
    let answer = |gtp, nboard, piskvork| {
        format!(r"case $line in gen*) printf '= {gtp}\n\n';; go) echo === {nboard};; *) echo {piskvork};; esac")
    };
    forfeits(&answer("d4", "d4", "0,0"), "", &["illegal move"]);
    forfeits(&answer("z99", "z99", "-1,99"), "", &["illegal move", "99"]);
}

#[test]
fn no_signal_leaves_an_engine_behind() {
    for name in ["INT", "TERM", "KILL"] {
        let mock = Mock::new("trap '' INT TERM HUP; echo yes > thinking; wait");
        let mut command = plyground(&["eval", "--game", "othello", "--player", "random", "--threads", "1", "--player"]);
        let mut child = command.arg(mock.spec("gtp", "")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the engine thinks", || !mock.read("thinking").is_empty());
        assert!(signal(name, &child.id().to_string()));
        assert_eq!(child.wait().unwrap().code(), (name != "KILL").then_some(130));
        mock.assert_gone();
    }
}

#[test]
fn an_engine_hears_its_time_and_init_lines_and_is_asked_to_quit() {
    let analyze = |protocol, game, moves, keys, on_move| {
        let mock = Mock::new(on_move);
        let result = json(&["analyze", "--game", game, "--moves", moves, "--player", &mock.spec(protocol, keys)]);
        mock.assert_gone();
        (result["best"].as_str().unwrap().to_owned(), mock.read("heard").trim().replace('\n', "|"))
    };
    let (best, heard) = analyze("gtp", "othello", "f5", "time=1500ms,init=a 1; b", r"printf 'hm\n= D6\r\n\r\n'");
    assert_eq!(best, "d6");
    let expected =
        "boardsize 8|clear_board|time_settings 0 2 1|a 1|b|play black F5|time_left white 2 1|genmove white|quit";
    assert_eq!(heard, expected);

    let (best, heard) = analyze("nboard", "othello", "f5", "time=3s,depth=6,init=set x", "echo === d6 -1.00 0.0");
    assert_eq!(best, "d6");
    assert!(heard.starts_with("nboard 2|set depth 6|set x|ping 1|set game (;GM[Othello]"), "{heard}");
    assert!(heard.contains("TI[1:30]") && heard.ends_with("--- *]B[F5];)|ping 2|go|quit"), "{heard}");

    let (best, heard) =
        analyze("piskvork", "gomoku", "c1 a2", "time=50ms,init=INFO max_node 9", "echo DEBUG 1,1; echo 3,0");
    assert_eq!(best, "d1");
    let expected = "START 15|INFO rule 0|INFO timeout_match 0|INFO timeout_turn 50|INFO max_node 9|\
        INFO time_left 2147483647|BOARD|2,0,1|0,1,2|DONE|END";
    assert_eq!(heard, expected);
    let heard = analyze("piskvork", "gomoku:rule=exact", "c1", "name=plain", "echo 3,0").1;
    assert!(heard.contains("INFO rule 1|INFO timeout_match 0|INFO timeout_turn 30000|"), "{heard}");
}

/// Plays `greedy` through a protocol beside `greedy` itself, and returns the passes seen.
fn agrees_with_the_player_behind_it<G: Game>(game: G, protocol: &str, games: u64) -> usize {
    let mut outside = player(&game, &our_engine(protocol, "greedy"));
    let mut inside = player(&game, "greedy");
    let (stop, mut random, mut legal, mut passes) = (Stop::new(), Random::new(1), Vec::new(), 0);
    for index in 0..games {
        outside.new_game().unwrap();
        let start = game.start(&mut random);
        let (mut state, mut history) = (start.clone(), Vec::new());
        while let Some(seat) = game.to_move(&state) {
            game.moves(&state, &mut legal);
            let mut action = random.pick(&legal);
            if seat.index() as u64 == index % 2 {
                let mut turn = Turn::new(&state, &stop);
                (turn.start, turn.history) = (&start, &history);
                let chosen = outside.choose(&turn, &mut random).unwrap().action;
                assert_eq!(chosen, inside.choose(&turn, &mut random).unwrap().action, "{}", game.position(&state));
                // Now and then another move is played instead, as with `epsilon=`.
                action = if random.below(20) == 0 { action } else { chosen };
            }
            passes += usize::from(Some(action) == game.pass());
            game.play(&mut state, action);
            history.push(action);
        }
    }
    passes
}

#[test]
fn our_own_engine_plays_the_same_moves_through_each_protocol() {
    for protocol in ["gtp", "nboard"] {
        assert!(agrees_with_the_player_behind_it(<Othello>::new(6, 6).unwrap(), protocol, 16) > 0);
        agrees_with_the_player_behind_it(<Othello>::new(8, 8).unwrap().with_random_start(Some(5)), protocol, 2);
    }
    agrees_with_the_player_behind_it(<Gomoku>::new(9, 9, 5).unwrap(), "piskvork", 4);
    agrees_with_the_player_behind_it(<Gomoku>::new(7, 12, 5).unwrap().with_random_start(Some(3)), "piskvork", 4);
}

#[test]
fn our_own_engine_finishes_matches_on_a_clock_and_past_the_ninth_column() {
    for (protocol, game) in [("gtp", "othello:size=10"), ("nboard", "othello:size=10"), ("piskvork", "gomoku:size=20")]
    {
        let more = ["--clock", "60s+1s", "--openings", "random:4"];
        let result = play(game, &our_engine(protocol, "alphabeta:depth=2"), "2", &more);
        assert_eq!(result["forfeits"], serde_json::json!([]), "{protocol}");
        assert_eq!(result["players"][0]["games"], 2);
    }
}

fn rhino() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain([Path::new("/usr/games").into()]);
    let found = folders.map(|folder| folder.join("gtp-rhino")).find(|program| program.exists());
    if found.is_none() {
        // Written directly, since the test harness hides `eprintln!` in a test that passes.
        std::io::stderr().write_all(b"skipped: gtp-rhino is absent\n").unwrap();
    }
    found
}

#[test]
fn rhino_finishes_a_hundred_games_with_passes_and_no_forfeit() {
    let Some(rhino) = rhino() else { return };
    let player = format!("external:protocol=gtp,cmd=\"'{}' -b 0 -m 1 -e 1 -w 1\"", rhino.display());
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("match");
    let result = play("othello", &player, "100", &["--out", out.to_str().unwrap()]);
    assert_eq!(result["forfeits"], serde_json::json!([]));
    assert_eq!(result["players"][0]["games"], 100);
    assert!(std::fs::read_to_string(out.join("games.jsonl")).unwrap().contains("pass"));
    assert_eq!(play("othello:start=random", &player, "2", &[])["forfeits"], serde_json::json!([]));
    assert!(failure("othello:size=6", &player, &[]).contains("unacceptable size"));
}

#[test]
fn a_spec_that_cannot_work_is_refused_before_any_game() {
    let eval = |game, keys: &str, words: &[&str]| {
        refused(&["eval", "--game", game, "--player", "random", "--player", &format!("external:{keys}")], words);
    };
    eval("othello", "protocol=gtp,cmd=no-such-engine", &["no-such-engine", "PATH"]);
    eval("othello", "protocol=gtp,cmd=./no/such/engine", &["./no/such/engine"]);
    eval("othello", &format!("protocol=gtp,cmd='{}/Cargo.toml'", env!("CARGO_MANIFEST_DIR")), &["not an executable"]);
    eval("othello", "protocol=gtp,cmd=sh 'x", &["quote"]);
    eval("othello", "protocol=gtp", &["`cmd` is missing"]);
    eval("othello", "cmd=sh", &["`protocol` is missing"]);
    eval("othello", "protocol=gtp,cmd=sh,depth=3", &["only nboard"]);
    eval("othello", "protocol=piskvork,cmd=sh", &["gtp or nboard"]);
    eval("nim", "protocol=gtp,cmd=sh", &["cannot play nim"]);
}

#[test]
fn an_engine_that_uses_little_of_its_time_gets_a_note() {
    let notes = |keys: &str| {
        let engine = our_engine("gtp", "greedy") + keys;
        json(&["eval", "--game", "othello:size=4", "--games", "2", "--player", &engine, "--player", "random"])["notes"]
            .to_string()
    };
    assert!(notes(",time=60s").contains("time_settings 60 60 1"));
    assert!(!notes("").contains("time_settings"));
}
