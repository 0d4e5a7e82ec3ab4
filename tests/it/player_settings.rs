//! The settings that a tuner varies: what is listed, and what no value may break.

use plyground::game::{Game, Random};
use plyground::games::gomoku::Gomoku;
use plyground::games::othello::Othello;
use plyground::games::samegame::{SameGame, Scoring};
use plyground::players::{Catalog, Setting, SettingKind};

use crate::turns::{after, ask, brute_force, decide, entrant, moves, player, random_game, value};

/// Everything that is on against time, under a budget that repeats.
const SELECTIVE: &str = "alphabeta:eval=learned,model=learned,selective=on,probcut=on";
const CUTS: &str = "frontier_cuts=on,drop_reduced=on,aspiration=0.1,reduced_depth=0,keep_table_move=on,cache_bits=4";

fn othello() -> Othello {
    Othello::new(8, 8).unwrap()
}

fn settings<G: Game>(game: &G, spec: &str) -> Vec<Setting> {
    entrant(game, spec).unwrap().settings
}

fn keys<G: Game>(game: &G, spec: &str) -> Vec<&'static str> {
    settings(game, spec).iter().map(|setting| setting.key).collect()
}

#[test]
fn only_the_settings_that_can_act_are_listed() {
    let (gomoku, samegame) = (<Gomoku>::new(9, 9, 5).unwrap(), <SameGame>::new(5, 5, 3, Scoring::Plain).unwrap());
    assert_eq!(keys(&othello(), "mcts"), ["c"]);
    assert_eq!(keys(&gomoku, "mcts:priors=handcrafted"), ["c", "fpu", "radius"]);
    assert!(keys(&othello(), "random").is_empty() && keys(&samegame, "beam:width=5").is_empty());
    assert!(keys(&samegame, "beam:time=1s").contains(&"temperature"));
    let [timed, fixed] = ["time=1s", "depth=3"].map(|budget| keys(&othello(), &format!("alphabeta:{budget}")));
    assert!(timed.contains(&"probcut_shallow") && !timed.contains(&"null_reduction"));
    assert!(fixed.contains(&"selective") && !fixed.contains(&"futility_margin"));
    assert!(!timed.contains(&"clock_share"), "a spec's own time leaves nothing to manage");
}

#[test]
fn a_game_has_its_own_defaults_only_against_time_and_a_spec_overrides_them() {
    let reduction = |keys: &str| {
        let all = settings(&othello(), &format!("alphabeta:selective=on,{keys}"));
        all.iter().find(|setting| setting.key == "reduction").map(|setting| (setting.default, setting.value)).unwrap()
    };
    let specs = ["nodes=9,model=learned", "time=1s", "time=1s,eval=learned", "time=1s,eval=learned,reduction=1"];
    assert_eq!(specs.map(reduction), [(0.8, 0.8), (0.8, 0.8), (1.05, 1.05), (1.05, 1.0)]);
    let gomoku = Catalog::new(<Gomoku>::new(15, 15, 5).unwrap());
    let has_threats = |spec: &str| gomoku.entrant(spec).unwrap().spec().contains("threats=on");
    assert!(!has_threats("alphabeta:time=1s") && has_threats("alphabeta:time=1s,threats=on"));
}

#[test]
fn a_setting_shows_only_if_it_is_typed_and_is_checked_like_any_key() {
    let catalog = Catalog::new(othello());
    let entrant = catalog.entrant("alphabeta:selective=on,futility_margin=0.25").unwrap();
    let margin = entrant.settings().iter().find(|setting| setting.key == "futility_margin").unwrap();
    assert_eq!((margin.kind, margin.default, margin.value), (SettingKind::Real, 0.1, 0.25));
    assert!(entrant.spec().contains("futility_margin=0.25") && !entrant.spec().contains("futility_per_ply"));
    let error = |spec: &str| catalog.entrant(spec).err().unwrap().to_string();
    assert!(error("alphabeta:futility_margin=7").contains("from 0 to 1"));
    assert!(error("alphabeta:null_reduction=1.5").contains("from 1 to 6"));
    assert!(error("alphabeta:futility_margn=1").contains("did you mean `futility_margin`?"));
    assert!(error("alphabeta:xyzzy=1").ends_with("radius, threads, name, epsilon"));
}

#[test]
fn the_size_of_the_cache_of_priors_changes_no_search() {
    let game = <Gomoku>::new(15, 15, 5).unwrap();
    let search = |bits: u32| -> Vec<_> {
        let mut player = player(&game, &format!("{SELECTIVE},nodes=20000,prior_cache_bits={bits}"));
        random_game(&game, 2).iter().skip(4).take(8).map(|state| ask(player.as_mut(), state, false)).collect()
    };
    assert_eq!(search(1), search(10));
}

/// Returns the keys for which no value changed the search.
fn assert_both_ends_play<G: Game>(game: &G, spec: &str, states: &[&G::State]) -> Vec<&'static str> {
    let search = |spec: &str| -> Vec<_> {
        let mut player = player(game, spec);
        let decisions: Vec<_> = states.iter().map(|state| ask(player.as_mut(), state, false)).collect();
        states.iter().zip(&decisions).for_each(|(state, decision)| drop(after(game, state, decision.action)));
        decisions
    };
    let (plain, mut idle) = (search(spec), Vec::new());
    for setting in settings(game, spec).iter().filter(|setting| !spec.contains(&format!(",{}=", setting.key))) {
        let with = |value: f64| search(&format!("{spec},{}={}", setting.key, setting.text(value)));
        assert_eq!(with(setting.default), plain, "{}", setting.key);
        let (low, high) = setting.range.clone().into_inner();
        if [low, low + (high - low) / 50.0, high].map(with).iter().all(|found| *found == plain) {
            idle.push(setting.key);
        }
    }
    idle
}

#[test]
fn each_setting_plays_at_both_ends_of_its_range_and_changes_the_search() {
    let (game, states) = (othello(), random_game(&othello(), 4));
    let spec = "alphabeta:model=learned,selective=on,depth=6,quiescence=off,frontier_cuts=on,razor_depth=1,wide_moves=6,\
                far_penalty=100";
    // ProbCut makes most of the cuts that futility pruning would, so each needs a search of its own.
    let [with, without] = ["on", "off"]
        .map(|on| assert_both_ends_play(&game, &format!("{spec},probcut={on}"), &[&states[6], &states[9]]));
    let idle: Vec<_> = with.into_iter().filter(|key| key.starts_with("probcut") || without.contains(key)).collect();
    assert_eq!(idle, ["cache_bits"], "a cache saves only time");
    let game = <Gomoku>::new(9, 9, 5).unwrap();
    let states = random_game(&game, 1);
    assert!(assert_both_ends_play(&game, "mcts:sims=50,priors=handcrafted", &[&states[4]]).is_empty());
    let spec = "alphabeta:nodes=3000,selective=on,nullmove=on,threats=on,quiescence=on";
    assert_both_ends_play(&game, spec, &[&states[12]]);
}

#[test]
fn a_depth_budget_gives_the_value_of_minimax_whatever_the_settings() {
    let game = Othello::<u64>::new(6, 6).unwrap();
    let mut search = player(&game, &format!("alphabeta:depth=5,first_killer=0,history_step=256,{CUTS}"));
    for state in random_game(&game, 2) {
        assert_eq!(ask(search.as_mut(), &state, false).value, decide(&game, "minimax:depth=5", &state).value);
    }
}

#[test]
fn what_a_selective_search_calls_exact_is_exact() {
    let (game, mut proofs) = (othello(), 0);
    for keys in ["solve=0", "solve=8,solve_gap=3,solve_partial=on"] {
        let mut search = player(&game, &format!("{SELECTIVE},nodes=20000,{CUTS},{keys}"));
        for state in (0..12).flat_map(|seed| random_game(&game, seed)).filter(|state| game.remaining(state) <= Some(8))
        {
            let found = ask(search.as_mut(), &state, false);
            assert!(!found.exact || value(&found) == brute_force(&game, &state) as f32, "{}", game.position(&state));
            proofs += usize::from(found.exact);
        }
    }
    assert!(proofs > 120, "{proofs}");
}

#[test]
fn a_solve_that_runs_out_of_nodes_plays_a_legal_move_even_where_that_is_a_pass() {
    let (game, mut passes) = (othello(), 0);
    for state in (0..300).flat_map(|seed| random_game(&game, seed)) {
        if moves(&game, &state) == [game.pass().unwrap()] && (10..=16).contains(&game.remaining(&state).unwrap()) {
            passes += 1;
            for nodes in [300, 1000, 3000, 10_000, 30_000] {
                let spec = format!("alphabeta:nodes={nodes},solve=16,solve_gap=14,solve_partial=on");
                after(&game, &state, decide(&game, &spec, &state).action);
            }
        }
    }
    assert!(passes > 0);
}

#[test]
fn the_search_before_a_solve_keeps_to_the_depth_of_the_budget() {
    let game = othello();
    let state = random_game(&game, 1).into_iter().find(|state| game.remaining(state) == Some(26)).unwrap();
    assert_eq!(decide(&game, "alphabeta:depth=3,nodes=20000,solve=26,solve_gap=2", &state).depth, 3);
    assert_eq!(decide(&game, "alphabeta:depth=3,solve_gap=2", &game.start(&mut Random::new(0))).depth, 3);
}
