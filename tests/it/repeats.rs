//! Games that repeat are not counted as new evidence.

use plyground::Stop;
use plyground::arena::Verdict;
use plyground::game::mix;
use plyground::jobs::{EvalSettings, Games, evaluate};
use plyground::players::{Guests, View};

#[test]
fn deterministic_functions_on_few_openings_pass_a_test_at_most_5_percent_of_the_time() {
    const MATCHES: u64 = 60;
    // Each plays by a hash of the position and its own salt, so neither is stronger.
    let by_hash = |salt: u64| {
        move |view: View<'_>| {
            let hash = view.observation.iter().fold(salt, |hash, &mark| mix(hash + 1 + mark as u64) >> 1);
            let legal: Vec<u16> = (0..).zip(view.mask).filter(|(_, legal)| **legal).map(|(id, _)| id).collect();
            Ok(legal[hash as usize % legal.len()])
        }
    };
    let accepted = |keys: &str| {
        let accepts = |seed: &u64| {
            let mut guests = Guests::default();
            guests.add_player("a", by_hash(2 * seed));
            guests.add_player("b", by_hash(2 * seed + 1));
            let mut settings = EvalSettings::new("gomoku:size=3,connect=3", &[format!("a:{keys}").as_str(), "b"]);
            (settings.openings, settings.sprt) = (Some("random:1".into()), Some("0,60".into()));
            (settings.games, settings.seed, settings.threads) = (Some(800), *seed, Some(1));
            let result =
                evaluate(&Games::built_in().with_guests(guests), &settings, &mut |_| {}, &Stop::new()).unwrap();
            result.sprt.unwrap().verdict == Verdict::H1
        };
        (0..MATCHES).filter(accepts).count() as f64 / MATCHES as f64
    };
    assert!(accepted("") <= 0.05 && accepted("deterministic=on") <= 0.05);
    // A false claim of chance counts the repeats, which shows that they would do harm.
    assert!(accepted("deterministic=off") > 0.2);
}
