//! The rounds as a whole. `tests/it/deep.rs` shows that they learn.

use std::time::Duration;

use super::*;
use crate::Stop;
use crate::games::othello::Othello;
use crate::train::Trainer;

const CONFIG: &str = r#"
    game = "othello"
    budget.games = 20
    model = { kind = "resnet", channels = 16, blocks = 1 }
    selfplay = { search = "gumbel", sims = 4, round = 4, random_plies = 2 }
    learner = { batch = 80, replay = 2, reuse = 4.0 }
"#;

fn game() -> Othello<u64> {
    Othello::new(4, 4).unwrap()
}

fn trainer(threads: usize) -> Trainer {
    Trainer::new(&game(), &Config { threads, ..toml::from_str(CONFIG).unwrap() }).unwrap()
}

fn parameters(trainer: &mut Trainer) -> Vec<f32> {
    match trainer.model().unwrap().body() {
        Body::Resnet(net) => net.parameters.clone(),
        Body::Pattern(_) => unreachable!(),
    }
}

#[test]
fn stopping_anywhere_and_resuming_on_other_threads_gives_the_weights_of_an_unbroken_run() {
    let mut unbroken = trainer(1);
    let untrained = parameters(&mut unbroken);
    while !unbroken.is_done() {
        unbroken.round(&Stop::new()).unwrap();
    }
    assert!(parameters(&mut unbroken) != untrained);

    // Each stop in a round comes later than the one before, so they fall on steps and games alike.
    let (mut broken, mut delay, mut stops) = (trainer(1), Duration::ZERO, 0);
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
        let mut saver = crate::train::state::Saver::new(&mut file);
        broken.save(&mut saver).unwrap();
        saver.finish().unwrap();
        let state = State::decode(&file).unwrap().unwrap();
        broken = trainer(1 + stops % 3);
        broken.restore(&state).unwrap();
    }
    assert!(stops >= 5 && parameters(&mut broken) == parameters(&mut unbroken));
    assert_eq!(broken.take_losses(), unbroken.take_losses());
}

/// This is the path that a GPU takes.
#[test]
fn batches_through_burn_play_the_games_of_the_fused_pass() {
    let rounds = DeepRounds::new(&game(), &toml::from_str(CONFIG).unwrap()).unwrap();
    let (net, network) = (Arc::new(rounds.learner.net().unwrap()), rounds.learner.network());
    let model = Model::from_net(rounds.info.clone(), net.clone());
    let [fused, batched] = [Engine::Model(&model), Engine::Burn(&network, &net)].map(|engine| {
        let (examples, mut batch) =
            (rounds.game.play(engine, &rounds.style, 0..3, &|| Ok(true)).unwrap(), Batch::default());
        (0..examples.len()).for_each(|index| examples.spread(index, &game().symmetries()[0], &mut batch));
        batch
    });
    assert!(fused.values.len() > 20 && fused.observations == batched.observations);
    let targets = |batch: Batch| batch.policies.into_iter().chain(batch.values);
    assert!(targets(fused).zip(targets(batched)).all(|(fused, batched)| (fused - batched).abs() < 1e-3));
}
