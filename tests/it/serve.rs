//! `plyground serve`, through real sockets. The page has tests of its own in `tests/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::{plyground, refused, text};

/// A server whose runs folder is `runs` in a folder of its own.
struct Server {
    process: Child,
    address: String,
    home: TempDir,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Server {
    fn start() -> Self {
        let home = TempDir::new().unwrap();
        let mut command = plyground(&["serve", "--port", "0", "--searches", "1"]);
        let mut process = command.current_dir(&home).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: url.trim_start_matches("http://").trim_end_matches('/').into(), home }
    }

    fn open(&self, route: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let length = body.len();
        let head = format!("{route} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
        stream.write_all((head + body).as_bytes()).unwrap();
        stream
    }

    fn send(&self, route: &str, headers: &str, body: &str) -> (u16, String) {
        let mut answer = Vec::new();
        // A server that refuses a body may reset the connection after it has answered.
        self.open(route, headers, body).read_to_end(&mut answer).ok();
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json", self.address)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), &self.headers(), "")
    }

    fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        let (status, answer) = self.send(&format!("POST /api/{route}"), &self.headers(), &body.to_string());
        (status, serde_json::from_str(&answer).unwrap())
    }

    fn answer(&self, route: &str, body: Value) -> Value {
        let (status, answer) = self.post(route, &body);
        assert_eq!(status, 200, "{body}: {answer}");
        answer
    }
}

fn train_nim(out: &Path) {
    text(&["train", "nim", "--set", "budget.games=200", "--no-eval", "--out", out.to_str().unwrap()]);
}

#[test]
fn every_file_of_the_page_is_served_on_loopback() {
    let server = Server::start();
    assert!(server.address.starts_with("127.0.0.1:"));
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/lab/src/web/page");
    for folder in ["", "games/"] {
        for entry in std::fs::read_dir(page.join(folder)).unwrap().flatten() {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_file() && !name.ends_with(".d.ts") {
                let file = std::fs::read_to_string(entry.path()).unwrap();
                assert!(server.get(&format!("/{folder}{name}")) == (200, file), "{name}");
            }
        }
    }
}

#[test]
fn a_position_names_who_moved_and_what_each_cell_stands_for() {
    let server = Server::start();
    let othello = server.answer("position", json!({"game": "othello", "moves": "d3 c3 b3 b2 f5 a3 a1 c1 e3"}));
    assert_eq!((&othello["moves"][8], &othello["movers"]), (&json!("pass"), &json!([0, 1, 0, 1, 0, 1, 0, 1, 0, 1])));
    let tiles = server.answer("position", json!({"game": "samegame:rows=2,cols=3", "position": "011/021"}));
    assert_eq!((&tiles["groups"], &tiles["gains"]), (&json!([0, 1, 1, 0, null, 1]), &json!([0, 1])));
}

#[test]
fn every_player_makes_a_legal_move_in_each_game_that_it_suits() {
    let server = Server::start();
    let any = ["random", "greedy", "policy", "montecarlo", "mcts", "perfect"];
    let (duel, solo) = (["minimax", "alphabeta"], ["beam", "nrpa"]);
    for (game, own) in [("othello:size=4", duel), ("gomoku:size=2", duel), ("nim", duel), ("samegame:size=3", solo)] {
        let legal = server.answer("position", json!({"game": game}))["legal"].as_array().unwrap().clone();
        for (player, model) in any.iter().chain(&own).flat_map(|name| [(name, "learned"), (name, "handcrafted")]) {
            let time = if *player == "perfect" { 3000 } else { 5 };
            let reply = server.answer("move", json!({"game": game, "player": player, "model": model, "time_ms": time}));
            assert!(legal.contains(&reply["move"]), "{game} {player}: {reply}");
        }
    }
}

#[test]
fn a_lower_level_errs_on_some_moves_of_one_game_and_not_on_others() {
    let server = Server::start();
    // The one winning move takes the whole heap, and a random move seldom does.
    let wins = |ply: &usize| {
        let moves = "a1 ".repeat(*ply);
        let body = json!({"game": "nim:heaps=255,last=wins", "moves": moves, "player": "perfect", "epsilon": 0.4});
        server.answer("move", body)["move"] == format!("a{}", 255 - ply)
    };
    assert!((45..=75).contains(&(0..100).filter(wins).count()));
}

#[test]
fn a_run_gives_values_where_it_fits_and_is_replaced_where_it_does_not() {
    let server = Server::start();
    train_nim(&server.home.path().join("runs/seeds/one"));
    let analysis =
        server.answer("analysis", json!({"game": "nim", "position": "0-3-0-0-0", "model": "runs/seeds/one"}));
    let column =
        |key: &str| analysis["moves"].as_array().unwrap().iter().map(|row| row[key].as_f64().unwrap()).collect();
    let [learned, priors, written]: [Vec<f64>; 3] = ["learned", "prior", "handcrafted"].map(column);
    // Only taking two of three wins, and taking all three has lost already.
    assert!(written[0] < 0.0 && written[1] > 0.0 && learned[2] == -1.0, "{analysis}");
    assert!((priors.iter().sum::<f64>() - 1.0).abs() < 1e-5);
    let stand_in = |game: &str| {
        let body = json!({"game": game, "player": "alphabeta", "depth": 1, "model": "runs/seeds/one"});
        server.answer("move", body)["stand_in"].is_string()
    };
    assert!(!stand_in("nim") && stand_in("othello"));
    let reason =
        |game: &str, model: &str| server.answer("model", json!({"game": game, "model": model}))["stand_in"].take();
    assert!(reason("nim", "runs/seeds/one").is_null() && reason("othello", "handcrafted").is_null());
    assert!(reason("othello", "runs/seeds/one").as_str().unwrap().contains("trained on nim"));
    assert!(reason("nim", "runs/gone").as_str().unwrap().contains("no run called `gone`"));
}

#[test]
fn bad_requests_get_a_status_and_a_reason() {
    let server = Server::start();
    for (body, status, reason) in [
        (json!({"game": "othello", "player": "random", "moves": "a1"}), 400, "not a legal move"),
        (json!({"game": "chess", "player": "random"}), 400, "unknown game"),
        (json!({"game": "othello"}), 400, "`player` is missing"),
        (json!({"game": "nim:heaps=1", "moves": "a1", "player": "random"}), 400, "over"),
        (json!({"game": "othello", "player": "beam"}), 400, "does not play othello"),
        (json!({"game": "othello", "player": "mcts", "time_ms": 3001}), 400, "1 to 3000"),
        (json!({"game": "othello", "player": "random", "epsilon": 2}), 400, "epsilon"),
        (json!({"game": "othello", "player": "external"}), 422, "unknown variant"),
        (json!({"game": "othello", "player": "alphabeta:eval=x"}), 422, "unknown variant"),
        (json!({"game": "othello", "player": "random", "cmd": "x"}), 422, "unknown field"),
        (json!({"game": "othello", "player": "random", "moves": " ".repeat(1 << 20)}), 413, "1 MiB"),
    ] {
        let (found, answer) = server.post("move", &body);
        assert!(found == status && answer["error"].as_str().unwrap().contains(reason), "{reason}: {found} {answer}");
    }
    assert_eq!(server.send("POST /api/move", &server.headers(), "{").0, 400);
    assert_eq!(server.send("POST /api/move", "Host: localhost", "{}").0, 415);
    for (path, status) in [("/api/move", 405), ("/api/metrics", 400), ("/nothing", 404)] {
        let (found, answer) = server.get(path);
        assert!(found == status && answer.starts_with("{\"error\":"), "{path}: {answer}");
    }
}

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let server = Server::start();
    for (headers, status) in [
        ("Host: localhost:7\r\nOrigin: http://localhost:7", 200),
        ("Host: games.invalid", 403),
        ("Host: games.invalid\r\nOrigin: http://games.invalid", 403),
        ("Host: localhost:7\r\nOrigin: http://localhost:8", 403),
        ("Host: localhost:7\r\nOrigin: null", 403),
    ] {
        assert!(
            ["GET /", "GET /api/runs"].iter().all(|route| server.send(route, headers, "").0 == status),
            "{headers}"
        );
    }
}

#[test]
#[cfg(unix)]
fn no_name_or_link_leads_out_of_the_runs_folder() {
    let server = Server::start();
    let (outside, runs) = (server.home.path().join("outside"), server.home.path().join("runs"));
    train_nim(&outside);
    for (folder, report) in [(&outside, "private"), (&runs.join("inside"), "public")] {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join("report.html"), report).unwrap();
    }
    std::os::unix::fs::symlink(&outside, runs.join("link")).unwrap();
    std::fs::create_dir(runs.join("files")).unwrap();
    std::fs::write(runs.join("files/metrics.jsonl"), "").unwrap();
    for file in ["report.html", "model.safetensors"] {
        std::os::unix::fs::symlink(outside.join(file), runs.join("files").join(file)).unwrap();
    }
    assert_eq!(server.get("/report?run=inside"), (200, "public".into()));
    for name in ["../outside", "inside/../../outside", outside.to_str().unwrap(), "link", "files"] {
        assert_eq!(server.get(&format!("/report?run={name}")).0, 400, "{name}");
        for model in [name.into(), format!("runs/{name}")] {
            assert_eq!(
                server.post("move", &json!({"game": "nim", "player": "policy", "model": model})).0,
                400,
                "{model}"
            );
        }
    }
}

#[test]
fn past_the_limit_a_search_is_refused_and_a_position_is_still_answered() {
    let server = Server::start();
    let long = json!({"game": "gomoku", "player": "mcts", "model": "handcrafted", "time_ms": 3000}).to_string();
    let quick = json!({"game": "nim", "player": "random"});
    // The quick search may take the one place first, so try until the long one has it.
    let refused = (0..20).any(|_| {
        let _thinking = server.open("POST /api/move", &server.headers(), &long);
        std::thread::sleep(Duration::from_millis(100));
        server.answer("position", json!({"game": "nim"}));
        server.post("move", &quick).0 == 429
    });
    assert!(refused);
    let freed = (0..200).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        server.post("move", &quick).0 == 200
    });
    assert!(freed);
}

#[test]
fn a_port_in_use_is_explained() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    refused(&["serve", "--port", &port], &[&port, "in use", "--port"]);
}
