//! Games and guides from outside the crate, with nothing written but their rules.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use plyground::game::{Game, Grid, Guide, Query, Random, Unit, Value, check_conformance, mix};
use plyground::games::About;
use plyground::games::gomoku::Gomoku;
use plyground::games::othello::Othello;
use plyground::jobs::{self, EvalSettings, Games, Setup, TrainSettings};
use plyground::players::{Catalog, Guests, Turn};
use plyground::{Error, Result, Stop};
use tempfile::TempDir;

use crate::breakthrough::Breakthrough;
use crate::kalah::Kalah;
use crate::runs::path;
use crate::turns::{ask, random_game};

fn games() -> Games {
    let breakthrough = |spec: &plyground::Spec| {
        let side = |key: &str| Ok::<_, Error>(spec.number(key, 4..=8)?.unwrap_or(5));
        Ok(Breakthrough(Grid { rows: side("rows")?, cols: side("cols")? }))
    };
    Games::none()
        .with_game(About::new("kalah", ""), |_| Ok(Kalah))
        .with_game(About::new("breakthrough", ""), breakthrough)
}

#[test]
fn they_keep_the_promises_of_a_game() {
    check_conformance(&Kalah, 20, 1).unwrap();
    for cols in [5, 4] {
        check_conformance(&Breakthrough(Grid { rows: 5, cols }), 20, 1).unwrap();
    }
}

#[test]
fn moves_from_one_cell_to_another_are_read_in_both_notations() {
    let replay = |game: &str, moves: &str| {
        let mut setup = Setup::new(game);
        setup.moves = moves.into();
        jobs::replay(&games(), &setup).map(|replay| replay.moves.join(" "))
    };
    for moves in ["a2a3 b4a3", "1. A2A3 b4a3", "a2a3b4a3", "a2a3,b4a3"] {
        assert_eq!(replay("breakthrough", moves).unwrap(), "a2a3 b4a3", "{moves}");
    }
    assert_eq!(replay("breakthrough:cols=4", "1. 5-9 14-9 2. 6-9").unwrap(), "5-9 14-9 6-9");
    assert!(replay("breakthrough", "a2a3 b4b2").unwrap_err().to_string().contains("move 2"));
}

#[test]
fn the_general_config_learns_a_value_and_a_prior_for_each() {
    for config in ["kalah", "breakthrough", "breakthrough-nnue"] {
        let game = config.trim_end_matches("-nnue");
        let (folder, stop) = (TempDir::new().unwrap(), Stop::new());
        let [before, after] = [1, 6000].map(|count| {
            let (run, mut settings) = (path(&folder, &count.to_string()), TrainSettings::new(config));
            settings.set = vec![format!("budget.games={count}"), "progress.players=[]".into()];
            (settings.out, settings.skip_evaluation) = (Some(run.clone().into()), true);
            jobs::train(&games(), &settings, &mut |_| {}, &stop).unwrap();
            let stored = std::fs::read_to_string(format!("{run}/config.toml")).unwrap();
            assert_eq!(stored.contains("nnue"), config != game);
            ["alphabeta:depth=2,eval", "policy:model"].map(|player| {
                let settings = EvalSettings::new(game, &[&format!("{player}={run}"), "mcts:sims=20"]);
                let found = jobs::evaluate(&games(), &settings, &mut |_| {}, &stop).unwrap();
                found.pairings[0].standing.as_ref().unwrap().score
            })
        });
        assert!(after[0] > 0.55 && (0..2).all(|at| after[at] > before[at] + 0.05), "{config}: {before:?} to {after:?}");
    }
}

/// Prefers the last legal move, unless it is told to go wrong.
struct Scripted(&'static str);

impl Guide<Othello> for Scripted {
    fn unit(&self) -> Unit {
        Unit::Result
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, Othello>]) -> Result<()> {
        for query in batch {
            query.value = Value(if self.0 == "nan" { f32::NAN } else { 0.0 });
            query.logits.extend((0..query.moves.len() + usize::from(self.0 == "long")).map(|at| 9.0 * at as f32));
        }
        if self.0 == "fails" { Err(Error::failed("the server is down")) } else { Ok(()) }
    }
}

#[test]
fn an_outside_guide_steers_a_search_and_its_faults_end_it() {
    let (game, stop, mut guests) = (<Othello>::new(8, 8).unwrap(), Stop::new(), Guests::default());
    for name in ["sound", "nan", "long", "fails"] {
        guests.add_guide_for(name, move |_: &Othello| Scripted(name));
    }
    let (start, mut catalog) = (game.start(&mut Random::new(1)), Catalog::new(game.clone()));
    catalog.set_guests(guests);
    let choose =
        |spec: &str| catalog.entrant(spec).unwrap().player().choose(&Turn::new(&start, &stop), &mut Random::new(1));
    assert_eq!(game.move_name(choose("mcts:sims=50,model=sound").unwrap().action), "e6");
    for player in ["mcts:sims=50,model", "alphabeta:depth=3,eval", "policy:model"] {
        for (name, words) in [("nan", "in the position"), ("long", "finite logits"), ("fails", "the server is down")] {
            let error = choose(&format!("{player}={name}")).unwrap_err().to_string();
            assert!(error.contains(words), "{player}={name}: {error}");
        }
    }
}

#[test]
fn a_budget_of_nodes_also_limits_the_searches_that_explain_a_move() {
    const NODES: usize = 30_000;
    let (game, calls, mut guests) =
        (<Gomoku>::new(15, 15, 5).unwrap(), Arc::new(AtomicUsize::new(0)), Guests::default());
    let counted = calls.clone();
    guests.add_evaluation("noise", move |view| {
        counted.fetch_add(1, Relaxed);
        (view.observation.iter().fold(1, |hash, &mark| mix(hash + 1 + mark as u64) >> 1) % 1000) as f32 / 1000.0 - 0.5
    });
    let mut catalog = Catalog::new(game.clone());
    catalog.set_guests(guests);
    let state = &random_game(&game, 1)[8];
    // The search reduces nearly every move at the root, while an explanation gives each the whole depth.
    let explain = |budget: String| {
        let spec = format!("alphabeta:eval=noise,selective=on,reduction=2,root_reduction=2,{budget}");
        (ask(catalog.entrant(&spec).unwrap().player().as_mut(), state, true), calls.swap(0, Relaxed))
    };
    let (found, limited) = explain(format!("nodes={NODES}"));
    let (whole, unlimited) = explain(format!("depth={}", found.depth));
    let mut nearby = Vec::new();
    game.nearby_moves(state, 2, &mut nearby);
    assert_eq!([found.moves.len(), whole.moves.len()], [nearby.len(); 2]);
    assert!(limited < 11 * NODES && 11 * NODES < unlimited, "{limited} evaluations, and {unlimited} at the same depth");
}
