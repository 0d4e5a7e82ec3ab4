//! Simulated tournaments, sweeps and studies among equals, in which any claim of a difference is false.
//! `--nocapture` prints the rates.

use super::{Estimate, mean_interval, pair_interval};
use crate::arena::{
    Difference, Evaluation, Pairing, PlayerResult, RunResults, Score, ScoreKind, SeedGroup, Standing, Sweep,
    SweepPoint, pool,
};
use crate::game::Random;

const TRIALS: usize = 1000;
/// A rate of 5% exceeds this in one of 200 sets of trials.
const MOST_FALSE: f64 = 0.068;

fn claims_a_difference(verdict: &str) -> bool {
    [
        "is stronger than",
        "is weaker than",
        "is stronger at",
        "is weaker at",
        "is stronger with",
        "is weaker with",
        "is ahead of",
    ]
    .iter()
    .any(|claim| verdict.contains(claim))
}

fn rate(case: &str, mut verdict: impl FnMut() -> String) -> f64 {
    let rate = (0..TRIALS).filter(|_| claims_a_difference(&verdict())).count() as f64 / TRIALS as f64;
    println!("{case}: {rate}");
    rate
}

fn normal(random: &mut Random) -> f64 {
    (0..12).map(|_| f64::from(random.unit())).sum::<f64>() - 6.0
}

/// So many pairs of games, with this share of draws, in which the first player expects `score`.
fn pairing([player, opponent]: [usize; 2], pairs: u64, draws: f32, score: f32, random: &mut Random) -> Pairing {
    let (mut pentanomial, mut counts) = ([0; 5], [0; 3]);
    for _ in 0..pairs {
        let halves = [random.unit(), random.unit()]
            .map(|luck| usize::from(luck < score - draws / 2.0) + usize::from(luck < score + draws / 2.0));
        halves.iter().for_each(|&half| counts[half] += 1);
        pentanomial[halves[0] + halves[1]] += 1;
    }
    let ([losses, draws, wins], score_ci) = (counts, pair_interval(&pentanomial));
    let score = (2 * wins + draws) as f64 / (4 * pairs) as f64;
    let standing = Some(Standing { wins, draws, losses, score, score_ci, ..Standing::default() });
    Pairing { player, opponent, games: 2 * pairs, standing, ..Pairing::default() }
}

/// Each player is rated by its leads, so that the verdict picks the luckiest.
fn contest(players: usize, gauntlet: bool, mut play: impl FnMut([usize; 2]) -> Pairing) -> Evaluation {
    let pairs = (0..if gauntlet { 1 } else { players }).flat_map(|a| (a + 1..players).map(move |b| [a, b]));
    let mut evaluation = Evaluation { gauntlet, pairings: pairs.map(&mut play).collect(), ..Evaluation::default() };
    for player in 0..players {
        let rating =
            (0..players).filter_map(|other| evaluation.lead(player, other)).map(|lead| lead.estimate.value).sum();
        let name = format!("p{player}");
        evaluation.players.push(PlayerResult { spec: name.clone(), name, rating: Some(rating), ..Default::default() });
    }
    evaluation
}

fn verdict(mut evaluation: Evaluation) -> String {
    evaluation.conclude();
    evaluation.verdict
}

#[test]
fn tournaments_and_gauntlets_among_equals_find_a_winner_at_most_5_percent_of_the_time() {
    let random = &mut Random::new(1);
    for (players, gauntlet, pairs, draws) in [
        (2, false, 100, 0.1),
        (4, false, 100, 0.1),
        (8, false, 10, 0.0),
        (8, false, 50, 0.6),
        (8, true, 100, 0.1),
        (16, true, 20, 0.4),
    ] {
        let case = format!("{players} players, gauntlet {gauntlet}, {pairs} pairs, draws {draws}");
        let rate = rate(&case, || verdict(contest(players, gauntlet, |two| pairing(two, pairs, draws, 0.5, random))));
        assert!(rate <= MOST_FALSE, "{case}: {rate}");
    }
}

#[test]
fn a_real_lead_is_still_found_among_many_players() {
    let random = &mut Random::new(2);
    let score = |[player, _]: [usize; 2]| if player == 0 { 0.65 } else { 0.5 };
    let tournament = |_| verdict(contest(4, false, |two| pairing(two, 100, 0.1, score(two), random)));
    let found = (0..TRIALS).map(tournament).filter(|verdict| verdict.starts_with("p0 is stronger than")).count();
    println!("one of 4, 108 Elo stronger, is ahead even of its hardest opponent: {found} of {TRIALS}");
    assert!(found > TRIALS * 3 / 4);
}

#[test]
fn one_player_tournaments_keep_the_rate_on_few_boards() {
    const BOARDS: u64 = 5;
    let random = &mut Random::new(3);
    let rate = rate("6 players on 5 boards", || {
        let points: [[f64; BOARDS as usize]; 6] = [(); 6].map(|()| std::array::from_fn(|_| normal(random)));
        verdict(contest(6, false, |[player, opponent]| {
            let leads = || points[player].iter().zip(points[opponent]).map(|(a, b)| a - b);
            let mean = leads().sum::<f64>() / BOARDS as f64;
            let mean_difference_ci = mean_interval(BOARDS, mean, leads().map(|lead| (lead - mean).powi(2)).sum());
            let difference = Some(Difference { mean_difference: mean, mean_difference_ci, ..Difference::default() });
            Pairing { player, opponent, games: BOARDS, difference, ..Pairing::default() }
        }))
    });
    assert!(rate <= MOST_FALSE);
}

#[test]
fn a_sweep_of_a_key_that_changes_nothing_keeps_the_rate() {
    let random = &mut Random::new(4);
    let rate = rate("a sweep of 12 points", || {
        let point = |value: u32| {
            let evaluation = contest(2, false, |two| pairing(two, 50, 0.1, 0.5, random));
            SweepPoint { value: value.to_string(), number: None, evaluation }
        };
        let sweep = Some(Sweep { key: "key".into(), points: (0..12).map(point).collect() });
        verdict(Evaluation { sweep, ..Evaluation::default() })
    });
    assert!((0.01..=MOST_FALSE).contains(&rate));
}

/// Every other setting has `spread` times the scatter across its seeds. The last is ahead by `lead`.
fn study(settings: usize, seeds: usize, opponents: usize, [spread, lead]: [f64; 2], random: &mut Random) -> String {
    let group = |setting: usize| {
        let (deviation, mean) =
            (0.01 * spread.powi(setting as i32 % 2), if setting + 1 == settings { lead } else { 0.0 });
        let mut score = |opponent: usize| {
            let value = 0.5 + mean + deviation * normal(random);
            let ci = Some([value - 1.96 * deviation, value + 1.96 * deviation]);
            Score { name: opponent.to_string(), kind: ScoreKind::Score, value, ci }
        };
        let run = |_| RunResults::of_progress(&(0..opponents).map(&mut score).collect::<Vec<_>>(), 100);
        SeedGroup { setting: setting.to_string(), runs: (0..seeds).map(run).collect(), diverged: 0 }
    };
    pool("learned", &(0..settings).map(group).collect::<Vec<_>>()).0
}

#[test]
fn a_study_of_equal_settings_keeps_the_rate_also_for_its_highest_and_its_hardest_opponent() {
    let random = &mut Random::new(5);
    for (settings, seeds, opponents, spread) in
        [(1, 3, 4, 1.0), (8, 1, 1, 1.0), (2, 2, 1, 5.0), (4, 3, 1, 1.0), (8, 5, 3, 3.0)]
    {
        let case = format!("{settings} settings, {seeds} seeds, {opponents} opponents, spread {spread}");
        let rate = rate(&case, || study(settings, seeds, opponents, [spread, 0.0], random));
        assert!(rate <= MOST_FALSE, "{case}: {rate}");
    }
    assert!(study(3, 5, 1, [1.0, 0.06], random).contains("The highest is with 2, which is ahead of 0 and 1."));
    assert!(study(2, 1, 1, [1.0, 0.3], random).contains("which cannot be told from 0: it takes several seeds"));
}

#[test]
fn a_widened_score_interval_is_wilsons_at_the_corrected_level() {
    let wilson = |z: f64| {
        let (score, games) = (0.7, 200.0);
        let half_width = z * (score * (1.0 - score) / games + z * z / (4.0 * games * games)).sqrt();
        [-half_width, half_width].map(|offset| (score + z * z / (2.0 * games) + offset) / (1.0 + z * z / games))
    };
    // The normal quantiles of 0.025 and of 0.0025.
    let widened = Estimate::score(0.7, Some(wilson(1.95996))).among(10).interval.unwrap();
    assert!(widened.iter().zip(wilson(2.80703)).all(|(end, truth)| (end - truth).abs() < 1e-4), "{widened:?}");
}
