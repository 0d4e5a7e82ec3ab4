//! Minimax, alpha-beta and the exact solvers, against brute force and published results.

use plyground::game::{Forcing, Game, Hints, Random, Seat};
use plyground::games::gomoku::Gomoku;
use plyground::games::nim::{Last, Nim};
use plyground::games::othello::Othello;
use plyground::games::samegame::{SameGame, Scoring};
use plyground::players::MoveReport;

use crate::command::outside_data;
use crate::turns::{after, ask, brute_force, brute_force_move, decide, moves, play_out, player, random_game, value};
use crate::twice::Twice;

fn othello(rows: usize, cols: usize) -> Othello {
    Othello::new(rows, cols).unwrap()
}

fn gomoku(rows: usize, cols: usize, connect: usize) -> Gomoku {
    Gomoku::new(rows, cols, connect).unwrap()
}

/// One alpha-beta player goes through whole games, so that its table holds earlier searches.
fn assert_alphabeta_is_minimax<G: Game>(game: &G, depth: u32, games: u64) {
    let mut minimax = player(game, &format!("minimax:depth={depth}"));
    let spec = |keys: &str| format!("alphabeta:depth={depth},radius=0,{keys}");
    let mut searchers = ["", "tt=off", "ordering=off"].map(|keys| player(game, &spec(keys)));
    for seed in 0..games {
        // Backwards as well: then the table holds deeper searches of the positions to come.
        let states = random_game(game, seed);
        for state in states.iter().chain(states.iter().rev().step_by(2)) {
            let truth = ask(minimax.as_mut(), state, true);
            for searcher in &mut searchers {
                let found = ask(searcher.as_mut(), state, false);
                assert_eq!(found.value, truth.value, "{}", game.position(state));
                let chosen = truth.moves.iter().find(|report| report.action == found.action).unwrap();
                assert_eq!(chosen.value, truth.value, "{}", game.position(state));
            }
        }
    }
}

#[test]
fn alphabeta_returns_the_value_of_minimax_at_equal_depth() {
    for depth in 1..=4 {
        assert_alphabeta_is_minimax(&othello(8, 8), depth, 1);
        assert_alphabeta_is_minimax(&othello(4, 5), depth + 2, 10);
        assert_alphabeta_is_minimax(&gomoku(4, 5, 4), depth, 2);
        assert_alphabeta_is_minimax(&Nim::new(&[2, 3, 5, 4], Last::Loses).unwrap(), depth, 10);
        assert_alphabeta_is_minimax(&Twice, depth, 30);
    }
    assert_alphabeta_is_minimax(&gomoku(8, 8, 5), 2, 2);
}

#[test]
fn explaining_gives_each_move_the_value_that_minimax_does() {
    let game = othello(6, 6);
    for state in random_game(&game, 3) {
        let [mut truth, mut found] =
            ["minimax:depth=3", "alphabeta:depth=3"].map(|spec| ask(player(&game, spec).as_mut(), &state, true));
        assert_eq!(found.pv[0], found.action);
        found.pv.iter().fold(state, |state, &action| after(&game, &state, action));
        if !found.exact {
            truth.moves.sort_by_key(|report| report.action);
            found.moves.sort_by_key(|report| report.action);
            assert_eq!(found.moves, truth.moves);
        }
    }
}

#[test]
fn a_node_budget_is_kept_and_the_last_finished_depth_answers() {
    let game = othello(8, 8);
    for state in &random_game(&game, 5)[10..30] {
        for name in ["minimax", "alphabeta"] {
            let found = decide(&game, &format!("{name}:nodes=2000"), state);
            assert_eq!(found.nodes, 2000);
            assert_eq!(found.value, decide(&game, &format!("alphabeta:depth={}", found.depth), state).value);
        }
    }
}

#[test]
fn the_table_and_the_ordering_each_save_nodes() {
    let game = othello(8, 8);
    let nodes = |keys: &str| -> u64 {
        let states = random_game(&game, 2);
        states[8..40]
            .iter()
            .step_by(4)
            .map(|state| decide(&game, &format!("alphabeta:depth=6,{keys}"), state).nodes)
            .sum()
    };
    let all = nodes("");
    assert!(all < nodes("tt=off") && 2 * all < nodes("ordering=off") && nodes("selective=on") < all);
}

/// Returns how many of the positions had a pass or a second move in a row next.
fn assert_exact<G: Game>(game: &G, specs: &[&str], plies: usize, games: u64) -> usize {
    let mut players: Vec<_> = specs.iter().map(|spec| player(game, spec)).collect();
    let mut odd_turns = 0;
    for states in (0..games).map(|seed| random_game(game, seed)) {
        let ending = states.iter().rev().take(plies).rev();
        for state in ending.filter(|state| game.remaining(state).is_none_or(|left| left <= 2 * plies)) {
            let truth = brute_force(game, state);
            for (player, spec) in players.iter_mut().zip(specs) {
                let found = ask(player.as_mut(), state, false);
                assert_eq!((value(&found), found.exact), (truth as f32, true), "{spec} in {}", game.position(state));
                assert_eq!(brute_force_move(game, state, found.action), truth, "{spec} in {}", game.position(state));
            }
            let first = moves(game, state)[0];
            odd_turns += usize::from(
                Some(first) == game.pass() || game.to_move(&after(game, state, first)) == game.to_move(state),
            );
        }
    }
    odd_turns
}

const EXACT: [&str; 4] = ["perfect", "minimax:depth=30", "alphabeta:depth=30,radius=0", "alphabeta:depth=1,solve=30"];

#[test]
fn a_pass_keeps_the_value_with_the_right_player() {
    for (rows, cols) in [(4, 4), (5, 5), (5, 7), (8, 4), (8, 8)] {
        assert!(assert_exact(&othello(rows, cols), &EXACT, 9, 12) > 0);
    }
}

#[test]
fn moving_twice_keeps_the_value_with_the_right_player() {
    assert!(assert_exact(&Twice, &EXACT[..3], 8, 40) > 0);
}

#[test]
fn small_gomoku_is_solved_exactly() {
    assert_exact(&gomoku(3, 3, 3), &EXACT, 4, 20);
    let game = gomoku(3, 3, 3);
    let draw = decide(&game, "perfect", &game.start(&mut Random::new(0)));
    assert_eq!((value(&draw), draw.exact), (0.0, true));
}

#[test]
fn the_fast_othello_solver_agrees_with_plain_alphabeta_far_from_the_end() {
    for (rows, cols) in [(8, 8), (7, 5), (4, 6)] {
        let game = othello(rows, cols);
        for states in (0..4).map(|seed| random_game(&game, seed)) {
            for state in states.iter().filter(|state| game.remaining(state) == Some(14)) {
                let found = ask(player(&game, "perfect").as_mut(), state, true);
                assert_eq!(found.value, decide(&game, "alphabeta:depth=14", state).value);
                let end = found.pv.iter().fold(*state, |state, &action| after(&game, &state, action));
                assert_eq!(game.score(&end).margin(game.to_move(state).unwrap()) as f32, value(&found));
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn perfect_finds_the_published_margins_of_fforum_1_to_19() {
    let path = outside_data("othello/fforum-1-19.obf");
    let (game, text) = (othello(8, 8), std::fs::read_to_string(path).unwrap());
    let lines: Vec<&str> = text.lines().filter(|line| line.contains(';')).collect();
    assert_eq!(lines.len(), 19);
    for line in lines {
        let state = game.parse_position(line).unwrap();
        let published: Vec<(_, f32)> = (line.split(';').skip(1).filter_map(|part| part.split_once(':')))
            .map(|(name, margin)| (game.parse_move(&state, name).unwrap(), margin.parse().unwrap()))
            .collect();
        let found = ask(player(&game, "perfect").as_mut(), &state, true);
        assert_eq!((value(&found), found.exact), (published[0].1, true), "{line}");
        assert!(published.contains(&(found.action, published[0].1)), "{line}");
        for report in found.moves {
            assert!(report.value.is_none_or(|value| published.contains(&(report.action, value.0))), "{line}");
        }
    }
}

#[test]
fn a_full_search_agrees_with_the_nim_sum_rule_up_to_1_3_5_7_9() {
    for last in [Last::Loses, Last::Wins] {
        let game = Nim::new(&[1, 3, 5, 7, 9], last).unwrap();
        let (mut rule, mut search) = (player(&game, "perfect"), player(&game, "alphabeta:depth=25"));
        for index in 1..2 * 4 * 6 * 8 * 10 {
            let heaps = [index % 2, index / 2 % 4, index / 8 % 6, index / 48 % 8, index / 384];
            let state = game.parse_position(&heaps.map(|heap| heap.to_string()).join("-")).unwrap();
            let (ruled, searched) = (ask(rule.as_mut(), &state, false), ask(search.as_mut(), &state, false));
            // An exact value owes nothing to the evaluation, which is the rule itself.
            assert_eq!((searched.value, searched.exact), (ruled.value, true), "{heaps:?}");
            for next in [ruled.action, searched.action].map(|action| after(&game, &state, action)) {
                let reply = game.to_move(&next).map(|_| value(&ask(rule.as_mut(), &next, false)));
                assert_eq!(reply.map_or(game.score(&next).margin(Seat::First) as f32, |reply| -reply), value(&ruled));
            }
        }
    }
}

#[test]
fn when_lost_the_nim_rule_takes_one_from_the_largest_heap() {
    let game = Nim::new(&[1, 5, 4], Last::Loses).unwrap();
    let found = decide(&game, "perfect", &game.start(&mut Random::new(0)));
    assert_eq!((game.move_name(found.action).as_str(), value(&found)), ("b1", -1.0));
}

#[test]
fn perfect_and_a_wide_beam_match_brute_force_in_samegame() {
    for (rows, cols, colours) in [(1, 9, 2), (3, 4, 2), (4, 4, 3), (5, 5, 3), (5, 5, 5)] {
        for scoring in [Scoring::Plain, Scoring::Standard] {
            let game = <SameGame>::new(rows, cols, colours, scoring).unwrap();
            for start in (0..6).filter_map(|seed| random_game(&game, seed).into_iter().next()) {
                let truth = brute_force(&game, &start);
                for spec in ["perfect", "beam:width=20000", "mcts:sims=1000000"] {
                    let (end, decisions) = play_out(&game, &mut [player(&game, spec)], start.clone(), 0);
                    assert_eq!(
                        (game.score(&end).margin(Seat::First), value(&decisions[0])),
                        (truth, truth as f32),
                        "{spec}"
                    );
                }
            }
        }
    }
}

fn gomoku_after(game: &Gomoku, names: &str) -> <Gomoku as Game>::State {
    let play = |state, name| after(game, &state, game.parse_move(&state, name).unwrap());
    names.split(' ').fold(game.start(&mut Random::new(0)), play)
}

#[test]
fn quiescence_sees_a_win_by_fours_beyond_the_depth() {
    let game = gomoku(15, 15, 5);
    let state = gomoku_after(&game, "h8 a1 i8 a15 j8 o1");
    assert!(!decide(&game, "alphabeta:depth=1", &state).exact);
    let found = decide(&game, "alphabeta:depth=1,quiescence=on", &state);
    assert_eq!((value(&found), found.exact), (1.0, true));
}

#[test]
fn every_switch_takes_the_quickest_win_and_blocks_a_four() {
    let game = gomoku(15, 15, 5);
    let (winning, losing) =
        (gomoku_after(&game, "h8 g8 i8 a15 j8 o1 k8 o15"), gomoku_after(&game, "h8 g8 i8 a15 j8 o1 k8"));
    for keys in ["", "nullmove=on", "selective=on", "quiescence=on,nullmove=on,selective=on"] {
        for state in [&winning, &losing] {
            assert_eq!(game.move_name(decide(&game, &format!("alphabeta:depth=4,{keys}"), state).action), "l8");
        }
    }
}

#[test]
fn a_win_that_pruning_claims_to_prove_is_a_true_one() {
    let (game, mut proofs) = (gomoku(5, 5, 4), 0);
    let mut perfect = player(&game, "perfect");
    let mut pruning = player(&game, "alphabeta:depth=6,quiescence=on,nullmove=on,selective=on");
    for state in (0..30).flat_map(|seed| random_game(&game, seed).into_iter().skip(9)) {
        let found = ask(pruning.as_mut(), &state, false);
        if found.exact {
            assert_eq!(found.value, ask(perfect.as_mut(), &state, false).value, "{}", game.position(&state));
            proofs += 1;
        }
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn the_answers_to_a_threat_include_a_best_move() {
    let (game, mut answers, mut threats) = (gomoku(5, 5, 4), Vec::new(), 0);
    let mut perfect = player(&game, "perfect");
    for state in (0..150).flat_map(|seed| random_game(&game, seed).into_iter().skip(10)) {
        if game.forcing(&state, &mut answers) == Forcing::Optional && game.answers(&state, &mut answers) {
            let truth = ask(perfect.as_mut(), &state, true);
            let is_best = |report: &MoveReport| report.value == truth.value && answers.contains(&report.action);
            assert!(truth.moves.iter().any(is_best), "{}", game.position(&state));
            threats += 1;
        }
    }
    assert!(threats > 50, "{threats}");
}

#[test]
fn an_open_three_is_answered_at_its_ends_or_by_a_four() {
    let game = gomoku(15, 15, 5);
    let answers = |names: &str| {
        let mut moves = Vec::new();
        assert!(game.answers(&gomoku_after(&game, names), &mut moves));
        moves.iter().map(|&action| game.move_name(action)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(answers("h8 a1 i8 a15 j8"), "g8 k8");
    assert_eq!(answers("o15 a1 h8 b1 i8 c1 j8"), "d1 e1 g8 k8");
}

/// Counting discs ties often, and an untrained model always does.
#[test]
fn move_ordering_never_decides_between_equal_moves() {
    let game = Othello::<u64>::new(6, 6).unwrap();
    for state in (0..4).flat_map(|seed| random_game(&game, seed)) {
        for depth in [2, 4] {
            let [ordered, plain] = ["alphabeta", "minimax"]
                .map(|name| decide(&game, &format!("{name}:depth={depth},eval=discs"), &state).action);
            assert_eq!(ordered, plain, "{}", game.position(&state));
        }
    }
}
