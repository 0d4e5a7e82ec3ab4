//! Over every form of record: what is read is what was written, or else there is an error.

use plyground::game::Random;
use plyground::jobs::{Games, RecordFile, Setup, read_records, replay};

const OTHELLO: &str = "othello";
const GOMOKU: &str = "gomoku:size=20";

/// A random game, with its forced passes.
struct Played {
    moves: Vec<String>,
    /// The position after the first two moves, with no slashes.
    early: String,
}

impl Played {
    fn new(games: &Games, game: &str, plies: usize, random: &mut Random) -> Self {
        let (mut setup, mut early) = (Setup::new(game), String::new());
        loop {
            let now = replay(games, &setup).unwrap();
            if now.moves.len() == 2 {
                early = now.position.replace('/', "");
            }
            if now.over || now.moves.len() >= plies && now.moves.last().unwrap() != "pass" {
                return Self { moves: now.moves, early };
            }
            setup.moves += &format!(" {}", now.legal[random.below(now.legal.len())]);
        }
    }

    fn cells(&self) -> Vec<&str> {
        self.moves.iter().map(String::as_str).filter(|name| *name != "pass").collect()
    }

    /// `write` gets each move's column and row, from 0.
    fn points(&self, write: impl Fn(i32, i32) -> String) -> Vec<String> {
        let point = |name: &str| write(i32::from(name.as_bytes()[0] - b'a'), name[1..].parse::<i32>().unwrap() - 1);
        self.cells().into_iter().map(point).collect()
    }

    fn numbered(&self, between: &str) -> String {
        let turns = self.moves.chunks(2).enumerate().map(|(at, turn)| format!("{}. {}", at + 1, turn.join(" ")));
        turns.collect::<Vec<_>>().join(between)
    }

    fn coloured(&self, write: impl Fn(char, &str) -> String) -> String {
        self.moves
            .iter()
            .zip("BW".chars().cycle())
            .map(|(name, colour)| write(colour, &name.replace("pass", "PA")))
            .collect()
    }
}

struct Form {
    game: &'static str,
    /// The `--form` that the file needs, if any.
    flag: Option<&'static str>,
    header: fn(usize) -> Vec<u8>,
    record: fn(&Played) -> Vec<u8>,
    /// The moves at the start that the record gives as a board.
    set_up: usize,
    most_games: usize,
    /// Whether a record has a mark at its end, so that a cut in it must be noticed.
    is_closed: bool,
}

fn wthor(game: &Played, padding: u8) -> Vec<u8> {
    let codes = game.points(|col, row| (10 * row + col + 11).to_string()).into_iter().map(|code| code.parse().unwrap());
    [0, 0, 0, 0, 0, 0, 225, 225].into_iter().chain(codes).chain([padding; 60]).take(68).collect()
}

fn forms() -> Vec<Form> {
    const START: &str = "-------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";
    let open = |game, record| Form {
        game,
        flag: None,
        header: |_| Vec::new(),
        record,
        set_up: 0,
        most_games: 3,
        is_closed: false,
    };
    let closed = |game, record| Form { is_closed: true, ..open(game, record) };
    let wtb = |record| Form {
        header: |count| vec![20, 25, 1, 1, count as u8, 0, 0, 0, 0, 0, 0, 0, 8, 0, 1, 0],
        ..closed(OTHELLO, record)
    };
    let mut forms = vec![
        open(OTHELLO, |game| format!("{}\n", game.cells().concat().to_uppercase()).into()),
        Form { set_up: 2, ..open(OTHELLO, |game| format!("{};{}\n", game.early, game.cells()[2..].concat()).into()) },
        Form { set_up: 2, ..open(GOMOKU, |game| format!("{} {}\n", game.early, game.cells()[2..].join(" ")).into()) },
        closed(OTHELLO, |game| {
            let moves = game.coloured(|colour, name| format!("{colour}[{name}//0.5]"));
            format!("(;GM[othello]PB[Alder]RE[-127.000]BO[8 {START}]{moves};)\n").into()
        }),
        closed(OTHELLO, |game| {
            let moves = game.coloured(|colour, name| format!("{colour}[{name}];"));
            format!("(;FF[4]GM[2]\nSZ[8]AB[e4][d5]AW[d4][e5]PL[B]\nRE[Void]\n{moves})\n").into()
        }),
        closed(GOMOKU, |game| {
            let letter = |at: i32| char::from(b'a' + at as u8);
            let points = game.points(|col, row| format!("{}{}", letter(col), letter(row)));
            let nodes = points.iter().zip("BW".chars().cycle()).map(|(point, colour)| format!(";{colour}[{point}]"));
            format!("(;GM[4]PB[Alder]SZ[20]{})\n", nodes.collect::<String>()).into()
        }),
        open(GOMOKU, |game| {
            let moves = game.points(|col, row| format!("{},{},40\n", col + 1, row + 1)).concat();
            format!("Piskvorky 20x20, 11:11, 0\n{moves}alder.exe\nbirch.exe\n-1\n").into()
        }),
        Form {
            most_games: 1,
            ..open(GOMOKU, |game| {
                format!("Alder\nBirch\n{}", game.points(|x, y| format!("{x},{y},40\n")).concat()).into()
            })
        },
        Form {
            flag: Some("offsets"),
            ..open(GOMOKU, |game| (game.points(|x, y| format!("{},{}", x - 10, y - 10)).join(", ") + "\n").into())
        },
        Form {
            flag: Some("points"),
            ..open(GOMOKU, |game| (game.points(|x, y| format!("{x},{y}")).join(", ") + "\n").into())
        },
        Form {
            header: |_| b"{\"format\":1,\"game\":\"othello\",\"players\":[]}\n".into(),
            set_up: 2,
            ..closed(OTHELLO, |game| {
                let (start, moves) = (&game.early, game.moves[2..].join(" "));
                format!("{{\"players\":[0,1],\"start\":\"{start}\",\"moves\":\"{moves}\",\"score\":1}}\n").into()
            })
        },
        wtb(|game| wthor(game, 0)),
        wtb(|game| wthor(game, 92)),
    ];
    for name in [OTHELLO, GOMOKU] {
        forms.extend([
            open(name, |game| format!("{} Tiger; a remark\n", game.moves.join(" ")).into()),
            open(name, |game| format!("{}\n\n", game.numbered("\n")).into()),
            open(name, |game| {
                format!(
                    "[Event \"?\"]\n[Date \"2024\"]\n[Date \"0.0.0\"]\n\n{}\n{{A remark}} *\n\n",
                    game.numbered(" ")
                )
                .into()
            }),
            Form {
                header: |_| b"black,moves,result\n".into(),
                ..open(name, |game| format!("\"Lee, A\",{},draw\n", game.moves.join(" ")).into())
            },
        ]);
    }
    forms
}

/// Calls `check` with each form, a file in it, the moves that it holds, and a reader.
fn for_each_file(
    rounds: u64,
    plies: usize,
    check: impl Fn(&Form, &[u8], &[Vec<String>], &dyn Fn(&[u8]) -> Option<Vec<Vec<String>>>),
) {
    let games = Games::built_in();
    for form in forms() {
        let read = |bytes: &[u8]| {
            let (file, mut found) = (RecordFile::from_bytes("file", bytes.into(), form.flag).ok()?, Vec::new());
            let notes = read_records(&games, &file, Some(form.game), 0, &mut |record| {
                found.push(record.replay.moves);
                Ok(())
            });
            // These notes say that something was skipped.
            let skipped = |note: &String| note.contains("not played") || note.contains("taken for a title");
            notes.ok().filter(|notes| !notes.iter().any(skipped)).map(|_| found)
        };
        for seed in 0..rounds {
            let mut random = Random::new(seed);
            let count = 1 + seed as usize % form.most_games;
            let played: Vec<Played> =
                (0..count).map(|_| Played::new(&games, form.game, 5 + random.below(plies), &mut random)).collect();
            let bytes = [(form.header)(count), played.iter().flat_map(form.record).collect()].concat();
            let moves: Vec<Vec<String>> = played.iter().map(|game| game.moves[form.set_up..].to_vec()).collect();
            check(&form, &bytes, &moves, &read);
        }
    }
}

#[test]
fn every_form_reads_back_whole() {
    for_each_file(12, 100, |_, bytes, moves, read| {
        assert_eq!(read(bytes).as_deref(), Some(moves), "{}", String::from_utf8_lossy(bytes));
    });
}

#[test]
fn a_file_that_is_cut_off_gives_an_error_or_the_games_before_the_cut() {
    for_each_file(3, 6, |form, bytes, moves, read| {
        for cut in (0..bytes.len()).map(|length| &bytes[..length]) {
            let Some(found) = read(cut) else { continue };
            let (text, last) = (String::from_utf8_lossy(cut), found.len() - 1);
            assert!(last < moves.len() && found[..last] == moves[..last], "{text}");
            // With no closing mark, nothing tells `h1` from the start of `h10`.
            let certain = if form.is_closed { moves[last].len() } else { found[last].len().saturating_sub(1) };
            assert!(found[last].len() <= moves[last].len(), "{text}");
            assert_eq!(found[last].get(..certain), Some(&moves[last][..certain]), "{text}");
        }
    });
}

#[test]
fn a_lost_or_doubled_mark_gives_an_error_or_every_move_and_no_more_games() {
    for_each_file(3, 6, |_, bytes, moves, read| {
        // A minus sign is part of a number, and no mark.
        for (at, _) in bytes.iter().enumerate().filter(|(_, byte)| b"\n\"()[]{};,. ".contains(byte)) {
            for damaged in [[&bytes[..at], &bytes[at + 1..]].concat(), [&bytes[..=at], &bytes[at..]].concat()] {
                let Some(found) = read(&damaged) else { continue };
                let text = String::from_utf8_lossy(&damaged);
                assert!(found.len() <= moves.len() && found.concat() == moves.concat(), "{found:?} from\n{text}");
            }
        }
    });
}
