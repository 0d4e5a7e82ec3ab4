//! The loop as a whole. The integration tests show that it learns.

use std::time::Duration;

use plyground_lab::train::Trainer;
use plyground_model::train::packed::Batch;
use plyground_model::train::state::{Saver, State};

use super::config::{Config, Processor};
use super::resnet::BurnGuide;
use super::*;
use crate::game::{Game, Guide, Query, Random};
use crate::games::othello::Othello;
use crate::model::Body;
use crate::{Error, Stop};

const CONFIG: &str = r#"
    game = "othello"
    budget.games = 20
    model = { kind = "resnet", channels = 16, blocks = 1 }
    selfplay = { search = "gumbel", sims = 4, round = 4, random_plies = 2 }
    learner = { batch = 80, replay = 2, reuse = 4.0 }
"#;

const NNUE: &str = r#"
    game = "othello"
    budget.games = 40
    model = { kind = "nnue", width = 64, table = true }
    selfplay = { round = 8, random_plies = 2, deepen = 16 }
    learner = { batch = 200, replay = 3, recent = 0.5, reuse = 20.0 }
"#;

const HEAD: &str = r#"
    game = "othello"
    budget.games = 64
    model = { head = true, stages = 3 }
    selfplay = { round = 8, random_plies = 2, lopsided = 0.3, opponents = "snapshots" }
    learner = { batch = 200, reuse = 20.0, replay = 3 }
"#;

fn game() -> Othello<u64> {
    Othello::new(4, 4).unwrap()
}

fn actors(game: Othello<u64>, config: &Config) -> std::sync::Arc<dyn SelfPlay> {
    self_play(&crate::players::Catalog::new(game), config, &[]).unwrap()
}

fn trainer(config: &str, threads: usize) -> Trainer {
    Trainer::new(actors(game(), &Config { threads, ..toml::from_str(config).unwrap() }), None).unwrap()
}

fn parameters(trainer: &mut Trainer) -> Vec<u8> {
    trainer.model().unwrap().tensors().into_iter().flat_map(|tensor| tensor.bytes).collect()
}

#[test]
fn stopping_anywhere_and_resuming_on_other_threads_gives_the_weights_of_an_unbroken_run() {
    [CONFIG, NNUE, HEAD].into_iter().for_each(stop_and_resume);
}

fn stop_and_resume(config: &str) {
    let mut unbroken = trainer(config, 1);
    let untrained = parameters(&mut unbroken);
    while !unbroken.is_done() {
        unbroken.round(&Stop::new()).unwrap();
    }
    assert!(parameters(&mut unbroken) != untrained);

    // Each stop in a round comes later than the one before, so they fall on steps and games alike.
    let (mut broken, mut delay, mut stops) = (trainer(config, 1), Duration::ZERO, 0);
    while !broken.is_done() {
        let stop = Stop::new();
        if delay.is_zero() {
            stop.raise();
        }
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(delay);
                stop.raise();
            });
            broken.round(&stop)
        });
        (delay, stops) = match outcome {
            Ok(()) => (Duration::ZERO, stops),
            Err(Error::Interrupted) => (2 * delay + Duration::from_micros(500), stops + 1),
            Err(error) => panic!("{error}"),
        };
        let mut file = Vec::new();
        let mut saver = Saver::new(&mut file);
        broken.save(&mut saver).unwrap();
        saver.finish().unwrap();
        let state = State::decode(&file).unwrap().unwrap();
        broken = trainer(config, 1 + stops % 3);
        broken.restore(&state).unwrap();
    }
    assert!(stops >= 5 && parameters(&mut broken) == parameters(&mut unbroken));
    assert_eq!(broken.losses(), unbroken.losses());
}

/// This is the path that a GPU takes.
#[test]
fn a_batch_through_burn_gives_the_answers_of_the_fused_pass() {
    let (game, model, mut random) = (game(), trainer(CONFIG, 1).model().unwrap(), Random::new(1));
    let Body::Resnet(net) = model.body() else { unreachable!() };
    let (mut state, mut positions) = (game.start(&mut random), Vec::new());
    while game.to_move(&state).is_some() {
        let mut moves = Vec::new();
        game.moves(&state, &mut moves);
        positions.push((state, moves.clone()));
        game.play(&mut state, random.pick(&moves));
    }
    let burn: Box<dyn Guide<_>> = Box::new(BurnGuide::new(&game, net, Processor::Cpu).unwrap());
    let [fused, batched] = [model.guide(&game).unwrap(), burn].map(|mut guide| {
        let mut logits = vec![Vec::new(); positions.len()];
        let mut batch: Vec<_> = positions
            .iter()
            .zip(&mut logits)
            .map(|((state, moves), logits)| Query::new(state, moves, logits))
            .collect();
        guide.evaluate(&mut batch).unwrap();
        batch.iter().flat_map(|query| [&[query.value.0], &query.logits[..]].concat()).collect::<Vec<_>>()
    });
    assert!(fused.len() > 20 && fused.len() == batched.len() && fused.iter().any(|number| number.abs() > 0.01));
    assert!(fused.iter().zip(batched).all(|(fused, batched)| (fused - batched).abs() < 1e-4));
}

/// A GPU's games go in step, and a worker's are replayed from their trajectory.
#[test]
fn games_are_the_same_alone_in_step_and_replayed() {
    let (game, mut config) = (Othello::<u64>::new(8, 8).unwrap(), toml::from_str::<Config>(CONFIG).unwrap());
    let (model, stop) = (crate::model::Model::open(&game, "learned").unwrap(), Stop::new());
    let alone = actors(game.clone(), &config);
    config.learner.device = Some(Processor::Gpu);
    let in_step = actors(game.clone(), &config);
    let replayed = alone.replay(&alone.record((&model).into(), 3..9, &stop).unwrap(), 3..9);
    let [alone, in_step, replayed] =
        [alone.play((&model).into(), 3..9, &stop), in_step.play((&model).into(), 3..9, &stop), replayed].map(
            |examples| {
                let (examples, mut batch) = (examples.unwrap(), Batch::default());
                (0..examples.values.len()).for_each(|index| batch.add(&examples, index, &game.symmetries()[0]));
                (examples.games, batch.observations, batch.policies, batch.values)
            },
        );
    assert!(alone.0 == 6 && alone == in_step && alone == replayed);
}

#[test]
fn lopsided_games_reach_the_early_ends_that_self_play_misses() {
    let game = Othello::<u64>::new(8, 8).unwrap();
    let model = crate::model::Model::open(&game, "learned").unwrap();
    let [usual, lopsided] = [0.0, 1.0].map(|share| {
        let config = toml::from_str(&format!("selfplay = {{ depth = 2, lopsided = {share:?} }}")).unwrap();
        let rows = actors(game.clone(), &config).sample((&model).into(), 0..1000, &Stop::new()).unwrap().rows;
        rows.chunk_by(|a, b| a.game == b.game).filter(|game| game[game.len() - 1].ply < 40).count()
    });
    assert!(lopsided >= 8 + 4 * usual, "{usual} and {lopsided}");
}

/// Workers in this process, with any number of slots.
struct InProcess(usize, std::sync::Mutex<crate::jobs::Worker>);

impl crate::remote::Workers for InProcess {
    fn slots(&self) -> usize {
        self.0
    }

    fn brief(&self, brief: &[u8]) -> crate::Result<()> {
        self.1.lock().unwrap().brief(brief)
    }

    fn run(&self, task: &[u8], stop: &Stop) -> crate::Result<Vec<u8>> {
        self.1.lock().unwrap().run(task, stop)
    }
}

#[test]
fn the_weights_of_any_kind_do_not_depend_on_the_number_of_workers() {
    let pattern = "game = 'othello'\nbudget.games = 300\nlearner = { reuse = 2.0, replay = 2, smoothing = 1.0 }\n\
                   selfplay = { round = 60, opponents = ['snapshots', 'random'] }";
    for config in [pattern, CONFIG, NNUE, HEAD] {
        let [alone, few, many] = [None, Some(2), Some(40)].map(|slots| {
            let mut trainer = Trainer::new(actors(game(), &toml::from_str(config).unwrap()), None).unwrap();
            if let Some(slots) = slots {
                let worker = crate::jobs::Worker::new(&crate::jobs::Games::built_in());
                trainer.hand_to(std::sync::Arc::new(InProcess(slots, worker.into()))).unwrap();
            }
            while !trainer.is_done() {
                trainer.round(&Stop::new()).unwrap();
            }
            parameters(&mut trainer)
        });
        assert!(alone == few && alone == many, "{config}");
    }
}
