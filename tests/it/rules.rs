//! The rules against independent truths: naive implementations, and published counts.

use plyground::env::{Env, Reward};
use plyground::game::{Action, Game, Random, Seat, Symmetry};
use plyground::games::{GameTask, dispatch};

use crate::command::json;
use crate::naive::Naive;
use crate::naive::gomoku::Gomoku;
use crate::naive::nim::Nim;
use crate::naive::othello::Othello;
use crate::naive::samegame::SameGame;

/// Plays seeded games through `Env` beside a naive game, which is made from the starting position.
struct Compare<'a> {
    games: u64,
    naive: &'a dyn Fn(&str) -> Box<dyn Naive>,
}

impl GameTask for Compare<'_> {
    type Output = ();

    fn run<G: Game>(self, game: G) {
        let mut env = Env::new(game.clone()).with_reward(Reward::Margin);
        let symmetries = game.symmetries();
        for seed in 0..self.games {
            env.reset(seed);
            let mut random = Random::new(!seed);
            let mut naive = (self.naive)(&game.position(env.state()));
            // The same game, played in a mirror.
            let symmetry = &symmetries[seed as usize % symmetries.len()];
            let mut image = game.parse_position(&mirrored(&naive.position(), symmetry, game.grid().is_some())).unwrap();
            loop {
                let (legal, position) = (naive.legal(), naive.position());
                let place = || format!("{}, seed {seed}, {position}", game.spec());
                assert_eq!(game.position(env.state()), position, "{}", place());
                assert_eq!(env.legal().iter().map(usize::from).collect::<Vec<_>>(), legal, "{}", place());
                assert_eq!(env.to_move().map(Seat::index), legal.first().map(|_| naive.mover()), "{}", place());
                assert!(env.observation().as_slice().unwrap() == naive.observation(), "{}", place());
                assert_eq!(game.position(&image), mirrored(&position, symmetry, game.grid().is_some()), "{}", place());
                if legal.is_empty() {
                    assert_eq!(game.score(env.state()).margin(Seat::First), naive.score(), "{}", place());
                    assert_eq!(game.score(&image), game.score(env.state()), "{}", place());
                    break;
                }
                let (action, mover, before) = (random.pick(&legal), naive.mover(), naive.score());
                assert_eq!(game.move_name(action as Action), naive.move_name(action), "{}", place());
                naive.play(action);
                game.play(&mut image, symmetry.actions[action]);
                let step = env.step(action as Action).unwrap();
                let reward = match game.players() {
                    1 => naive.score() - before,
                    _ if step.terminated => naive.score() * [1, -1][mover],
                    _ => 0,
                };
                assert_eq!((step.reward, step.terminated), (reward as f32, env.to_move().is_none()), "{}", place());
            }
        }
    }
}

/// The text of a position's image: its cells move, and SameGame's colours are its planes.
fn mirrored(position: &str, symmetry: &Symmetry, has_grid: bool) -> String {
    let mut image = position.as_bytes().to_vec();
    let offsets: Vec<usize> = (0..image.len()).filter(|&at| image[at] != b'/').collect();
    for (cell, &to) in symmetry.cells.iter().enumerate().filter(|_| has_grid) {
        image[offsets[to]] = match position.as_bytes()[offsets[cell]] {
            digit @ b'0'..=b'9' => b'0' + symmetry.planes[usize::from(digit - b'0')] as u8,
            stone => stone,
        };
    }
    String::from_utf8(image).unwrap()
}

fn compare<N: Naive + 'static>(spec: &str, games: u64, naive: impl Fn(&str) -> N) {
    dispatch(spec, Compare { games, naive: &|position| Box::new(naive(position)) }).unwrap();
}

#[test]
fn othello_agrees_with_a_naive_implementation() {
    let small = (4..=9).flat_map(|rows| (4..=9).map(move |cols| (rows, cols, 60)));
    for (rows, cols, games) in
        small.chain([(8, 8, 500), (16, 4, 30), (4, 26, 20), (26, 4, 20), (13, 10, 8), (26, 26, 2)])
    {
        compare(&format!("othello:rows={rows},cols={cols}"), games, |_| Othello::new(rows, cols));
    }
}

#[test]
fn gomoku_agrees_with_a_naive_implementation() {
    let small = [(1, 1), (1, 9), (9, 1), (3, 3), (9, 4), (5, 7), (2, 16), (1, 50), (17, 2)];
    let small = small.into_iter().flat_map(|(rows, cols)| (1..=6).map(move |connect| (rows, cols, connect, 50)));
    let large = [(10, 10, 5, 100), (15, 15, 5, 100), (16, 16, 5, 20), (16, 16, 17, 2), (17, 17, 5, 20), (50, 50, 5, 3)];
    for (rows, cols, connect, games) in small.chain(large).chain([(50, 7, 4, 20), (7, 50, 4, 20), (1, 50, 50, 5)]) {
        let spec = format!("gomoku:rows={rows},cols={cols},connect={connect}");
        compare(&spec, games, |_| Gomoku::new(rows, cols, connect));
        compare(&format!("{spec},rule=exact"), games / 2, |_| Gomoku::new(rows, cols, connect).exact());
    }
}

#[test]
fn samegame_agrees_with_a_naive_implementation() {
    let small = [(1, 1), (1, 9), (9, 1), (2, 2), (9, 4), (5, 7), (16, 2), (2, 16), (1, 50), (50, 1), (17, 3)];
    let small = small.into_iter().flat_map(|(rows, cols)| [1, 2, 3, 5, 9].map(|colours| (rows, cols, colours, 25)));
    let large = [(15, 15, 5, 40), (16, 16, 2, 20), (16, 16, 9, 10), (17, 17, 3, 10), (50, 50, 2, 1), (50, 50, 9, 1)];
    for (rows, cols, colours, games) in small.chain(large) {
        for scoring in ["plain", "standard"] {
            let spec = format!("samegame:rows={rows},cols={cols},colours={colours},scoring={scoring}");
            compare(&spec, games, |position| SameGame::new(position, colours, scoring == "standard"));
        }
    }
}

#[test]
fn nim_agrees_with_a_naive_implementation() {
    let small = [&[1][..], &[255], &[0, 2, 0], &[1, 3, 5, 3, 1], &[1, 3, 5, 7, 9, 11, 13], &[1; 26], &[64], &[16; 4]];
    for (heaps, games) in small.map(|heaps| (heaps, 200)).into_iter().chain([(&[255; 26][..], 5)]) {
        for last in ["loses", "wins"] {
            let naive = || Nim::new(heaps, last == "wins");
            compare(&format!("nim:heaps={},last={last}", naive().position()), games, |_| naive());
        }
    }
}

fn perft(game: &str, depth: usize) -> u64 {
    json(&["perft", "--game", game, "--depth", &depth.to_string()])["nodes"].as_u64().unwrap()
}

/// The counts are Aart Bik's.
#[test]
fn othello_perft_equals_the_published_counts() {
    let counts = [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800];
    for (depth, count) in counts.into_iter().enumerate() {
        assert_eq!(perft("othello", depth), count, "depth {depth}");
    }
}

#[test]
fn perft_counts_a_game_that_ends_early_as_one_leaf() {
    // The number of games of noughts and crosses, and of ways to write 10 as an ordered sum.
    assert_eq!(perft("gomoku:size=3,connect=3", 9), 255_168);
    assert_eq!(perft("nim:heaps=10", 20), 512);
    assert_eq!(perft("samegame:size=1", 3), 1);
}

#[test]
fn giving_up_in_samegame_never_pays_better_than_any_way_of_playing_on() {
    use plyground::games::samegame::{SameGame, Scoring, State};
    fn worst_to_come(game: &SameGame, state: &State) -> i32 {
        let mut moves = Vec::new();
        game.moves(state, &mut moves);
        let after = |action| {
            let mut next = state.clone();
            game.play(&mut next, action);
            game.gain(state, action) + worst_to_come(game, &next)
        };
        let worst = moves.into_iter().map(after).min().unwrap_or(0);
        assert!(game.forfeit_points(state) <= worst, "{}", game.position(state));
        worst
    }
    let (game, mut random) = (<SameGame>::new(3, 4, 3, Scoring::Standard).unwrap(), Random::new(1));
    assert!((0..200).filter(|_| worst_to_come(&game, &game.start(&mut random)) < 0).count() > 10);
}
