//! What makes a search stronger against time: threads, ProbCut, threat search and small budgets kept.

use plyground::Stop;
use plyground::game::{Game, Random, Seat};
use plyground::games::gomoku::Gomoku;
use plyground::games::othello::Othello;
use plyground::games::samegame::{LargeSameGame, SameGame, Scoring};
use plyground::players::{Catalog, Turn};

use crate::turns::{after, ask, brute_force, decide, play_out, player, random_game, value};
use crate::twice::Twice;

fn othello() -> Othello {
    Othello::new(8, 8).unwrap()
}

fn assert_threads_agree<G: Game>(game: &G, depth: u32, step: usize) {
    let [mut one, mut three] =
        [1, 3].map(|threads| player(game, &format!("alphabeta:depth={depth},threads={threads}")));
    for state in random_game(game, 1).iter().step_by(step) {
        let [one, three] = [&mut one, &mut three].map(|player| ask(player.as_mut(), state, false));
        assert_eq!((three.action, three.value), (one.action, one.value), "{}", game.position(state));
    }
}

#[test]
fn threads_find_the_move_and_the_value_that_one_does() {
    assert_threads_agree(&othello(), 7, 5);
    assert_threads_agree(&<Gomoku>::new(6, 6, 4).unwrap(), 5, 3);
    assert_threads_agree(&Twice, 6, 1);
    assert!(!Catalog::new(othello()).entrant("alphabeta:threads=2").unwrap().is_deterministic());
}

/// Without a model, the solver makes no selective pass, and so is the plain twin of the others.
#[test]
fn selective_passes_and_threads_never_change_a_solved_margin() {
    let game = othello();
    for states in (0..2).map(|seed| random_game(&game, seed)) {
        let state = states.iter().find(|state| game.remaining(state) == Some(17)).unwrap();
        let truth = value(&decide(&game, "alphabeta:depth=1,solve=17", state));
        for spec in ["perfect:threads=3", "alphabeta:nodes=1000000000,solve=12,probcut=on,eval=learned,threads=2"] {
            let found = decide(&game, spec, state);
            assert_eq!((value(&found), found.exact), (truth, true), "{spec}");
            let next = after(&game, state, found.action);
            assert_eq!(-value(&decide(&game, "perfect", &next)), truth, "{spec}");
        }
    }
}

#[test]
fn threads_share_one_tree_and_its_budget() {
    let game = othello();
    let state = &random_game(&game, 1)[20];
    for keys in ["", "model=learned", "priors=handcrafted", "value=handcrafted,batch=5"] {
        let found = ask(player(&game, &format!("mcts:sims=500,threads=3,{keys}")).as_mut(), state, true);
        let visits: u64 = found.moves.iter().filter_map(|report| report.visits).sum();
        assert_eq!((found.playouts, visits), (500, 500), "{keys}");
        assert!(found.moves.iter().filter_map(|report| report.value).all(|value| value.0.abs() < 1.001), "{keys}");
    }
    let game = <SameGame>::new(4, 4, 3, Scoring::Standard).unwrap();
    for start in (0..5).map(|seed| game.start(&mut Random::new(seed))) {
        let end = play_out(&game, &mut [player(&game, "mcts:sims=1000000,threads=3")], start.clone(), 0).0;
        assert_eq!(game.score(&end).margin(Seat::First), brute_force(&game, &start));
    }
}

#[test]
fn further_threads_add_varied_beams_to_the_plain_one() {
    let (game, mut gains) = (<SameGame>::new(10, 10, 4, Scoring::Standard).unwrap(), 0);
    for start in (0..10).map(|seed| game.start(&mut Random::new(seed))) {
        let [one, four] =
            [1, 4].map(|n| value(&decide(&game, &format!("beam:width=5,eval=gather,threads={n}"), &start)));
        assert!(four >= one);
        gains += usize::from(four > one);
    }
    assert!(gains >= 4, "{gains}");
}

#[test]
fn the_shipped_model_beats_gather_and_gather_the_simpler_hand_written_value() {
    for scoring in [Scoring::Standard, Scoring::Plain] {
        let game = <SameGame>::new(15, 15, 5, scoring).unwrap();
        let [learned, gather, handcrafted] = ["learned", "gather", "handcrafted"].map(|name| {
            let mut beam = player(&game, &format!("beam:width=10,eval={name}"));
            (0..200).map(|seed| value(&ask(beam.as_mut(), &game.start(&mut Random::new(seed)), false))).sum::<f32>()
        });
        assert!(learned > 1.1 * gather, "{scoring:?}: {learned} and {gather}");
        assert!(scoring == Scoring::Plain || gather > 1.1 * handcrafted, "{gather} and {handcrafted}");
    }
}

/// Replays the plan of a beam against time, and returns its points and the board.
fn timed_beam<G: Game>(game: &G, eval: &str) -> (i32, G::State) {
    let start = game.start(&mut Random::new(1));
    let plan = ask(player(game, &format!("beam:time=200ms,eval={eval}")).as_mut(), &start, true);
    let mut end = start.clone();
    for &action in &plan.pv {
        assert_eq!(game.parse_move(&end, &game.move_name(action)).unwrap(), action);
        game.play(&mut end, action);
    }
    let points = game.score(&end).margin(Seat::First);
    assert_eq!((game.to_move(&end), value(&plan)), (None, points as f32), "{}", game.spec());
    (points, start)
}

#[test]
fn a_beam_against_time_plays_boards_of_one_colour_one_column_and_the_largest_size() {
    assert_eq!(timed_beam(&<SameGame>::new(15, 15, 1, Scoring::Standard).unwrap(), "gather").0, 223 * 223 + 1000);
    timed_beam(&LargeSameGame::new(50, 50, 9, Scoring::Standard).unwrap(), "gather");
    for eval in ["gather", "learned"] {
        let column = <SameGame>::new(16, 1, 5, Scoring::Standard).unwrap();
        let (points, start) = timed_beam(&column, eval);
        assert_eq!(points, brute_force(&column, &start));
        timed_beam(&LargeSameGame::new(50, 1, 5, Scoring::Standard).unwrap(), eval);
        timed_beam(&LargeSameGame::new(50, 50, 5, Scoring::Plain).unwrap(), eval);
    }
}

#[test]
fn probcut_saves_a_third_of_the_nodes_and_mostly_keeps_the_move() {
    let game = othello();
    for name in ["learned", "handcrafted"] {
        let [mut full, mut cut] =
            ["off", "on"].map(|on| player(&game, &format!("alphabeta:depth=7,eval={name},probcut={on}")));
        let (mut nodes, mut same) = ([0; 2], 0);
        // ProbCut leaves one-sided positions alone, so these come from an even game.
        let mut state = random_game(&game, 4)[6];
        for _ in 0..20 {
            let [full, cut] = [&mut full, &mut cut].map(|player| ask(player.as_mut(), &state, false));
            state = after(&game, &state, full.action);
            nodes = [nodes[0] + full.nodes, nodes[1] + cut.nodes];
            same += usize::from(full.action == cut.action);
        }
        assert!(3 * nodes[1] < 2 * nodes[0] && same >= 15, "{name}: {nodes:?}, {same}");
    }
}

#[test]
fn probcut_is_on_only_against_time_and_suits_any_game() {
    let spec = |text: &str| Catalog::new(othello()).entrant(text).unwrap().spec().to_owned();
    assert!(
        spec("alphabeta:time=1s").contains("probcut=on")
            && spec("alphabeta:time=1s,eval=learned").contains("probcut=on")
    );
    assert!(!spec("alphabeta:nodes=9").contains("probcut"));
    for state in random_game(&Twice, 1).iter().rev().take(3) {
        assert_eq!(value(&decide(&Twice, "alphabeta:depth=30,probcut=on", state)), brute_force(&Twice, state) as f32);
    }
}

#[test]
fn threat_search_sees_a_long_win_by_fours_at_depth_1() {
    let game = <Gomoku>::new(15, 15, 5).unwrap();
    let play = |state, name| after(&game, &state, game.parse_move(&state, name).unwrap());
    // Black's e8 and e10 are fours, and then the e-file has an open four.
    let names = "b8 a8 c8 a10 d8 o1 b10 o3 c10 o5 d10 o15 e9 o13";
    let state = names.split(' ').fold(game.start(&mut Random::new(0)), play);
    assert!(!decide(&game, "alphabeta:depth=1,selective=on", &state).exact);
    let attacker = "alphabeta:depth=1,selective=on,threats=on";
    let found = decide(&game, attacker, &state);
    assert_eq!((value(&found), found.exact), (1.0, true));
    let end = play_out(&game, &mut [attacker, "alphabeta:depth=3"].map(|spec| player(&game, spec)), state, 0).0;
    assert_eq!(game.score(&end).margin(Seat::First), 1);
}

#[test]
fn a_solver_gives_up_soon_after_a_small_budget_of_nodes() {
    fn nodes_used<G: Game>(game: &G) -> u64 {
        let (state, stop) = (game.start(&mut Random::new(0)), Stop::new());
        let error =
            player(game, "perfect:nodes=100").choose(&Turn::new(&state, &stop), &mut Random::new(0)).unwrap_err();
        error.to_string().split(' ').find_map(|word| word.parse().ok()).unwrap()
    }
    assert!((100..130).contains(&nodes_used(&othello())));
    assert_eq!(nodes_used(&<Gomoku>::new(15, 15, 5).unwrap()), 100);
}

#[test]
fn a_limit_on_memory_bounds_the_tree() {
    let (game, stop) = (othello(), Stop::new());
    let state = game.start(&mut Random::new(0));
    let depth = |memory| {
        let mut turn = Turn::new(&state, &stop);
        turn.memory = memory;
        player(&game, "mcts:sims=5000,model=learned").choose(&turn, &mut Random::new(0)).unwrap().depth
    };
    assert!(depth(Some(0)) == 1 && depth(None) > 5);
}
