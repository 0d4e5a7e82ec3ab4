//! A stopped run ends with the weights of one that never stopped.

use std::time::{Duration, Instant};

use plyground::game::Random;
use plyground::jobs::{Games, TrainProgress, TrainSettings, train};
use plyground::{Error, Stop};

use super::{Desk, TINY, TINY_RESNET};

/// Trains in sittings of a round or two. Each is stopped between rounds or, from another thread,
/// somewhere within the next one.
fn assert_stops_change_nothing(config: &str) {
    let desk = Desk::new(config);
    desk.train("whole", "");
    let mut settings = TrainSettings::new(&desk.path("tiny.toml"));
    (settings.out, settings.resume) = (Some(desk.path("parts").into()), true);
    let (mut random, mut sittings) = (Random::new(1), 0);
    loop {
        let (stop, mut first, mut last_call) = (Stop::new(), None, Instant::now());
        let watch = &mut |now: &TrainProgress| {
            let round = std::mem::replace(&mut last_call, Instant::now()).elapsed();
            if now.cost.games > *first.get_or_insert(now.cost.games) {
                let wait = if sittings % 3 == 0 { Duration::ZERO } else { round.mul_f32(random.unit()) };
                let stop = stop.clone();
                let raise = std::thread::spawn(move || (std::thread::sleep(wait), stop.raise()));
                if wait.is_zero() {
                    raise.join().unwrap();
                }
            }
        };
        match train(&Games::built_in(), &settings, watch, &stop) {
            Ok(_) => break,
            Err(error) => assert_eq!(error, Error::Interrupted),
        }
        sittings += 1;
    }
    assert!(sittings > 0 && desk.weights("parts") == desk.weights("whole"), "after {sittings} stops");
    assert_eq!(desk.measured("parts").last(), desk.measured("whole").last());
}

#[test]
fn a_stopped_linear_model_ends_with_the_same_weights() {
    assert_stops_change_nothing(&TINY.replace("1us", "1h"));
}

#[test]
fn a_stopped_run_against_its_snapshots_and_a_player_ends_with_the_same_weights() {
    let config = TINY.replace("1us", "1h").replace("round = 16", "round = 16, opponents = ['snapshots', 'greedy']");
    assert_stops_change_nothing(&config);
    let desk = Desk::new(&config);
    desk.train("both", "");
    desk.train("player", "--set selfplay.opponents=greedy");
    assert!(desk.weights("both") != desk.weights("player"));
}

#[test]
fn a_stopped_resnet_ends_with_the_same_weights() {
    assert_stops_change_nothing(&TINY_RESNET.replace("1us", "1h"));
}

#[test]
fn a_stopped_model_with_a_dense_head_and_a_guiding_prior_ends_with_the_same_weights() {
    assert_stops_change_nothing(
        r#"
        game = "samegame:size=5,colours=3"
        threads = 1
        budget.games = 96
        selfplay = { search = "gumbel", sims = 8, round = 16, random_plies = 0 }
        learner = { replay = 2, reuse = 1.0, batch = 16, step = 0.01 }
        "#,
    );
}
