//! Every searcher keeps its time, by a simulated clock that each call of its guide moves on.

use std::time::Duration;

use super::{Catalog, Clock, Decision, Guests, Player, Turn};
use crate::game::{Game, Guide, Query, Random, Seat, Unit, evaluate_in_turn};
use crate::games::gomoku::{Gomoku, LargeGomoku};
use crate::games::othello::{Othello, Wide};
use crate::games::samegame::{LargeSameGame, SameGame, Scoring};
use crate::search::clock::{now, simulated};
use crate::{Result, Stop};

const MILLISECOND: Duration = Duration::from_millis(1);

/// The hand-written value and no prior, at a cost for each position and a tenth of it for each move.
struct Slow<G: Game>(Box<dyn Guide<G>>, Duration);

impl<G: Game> Guide<G> for Slow<G> {
    fn unit(&self) -> Unit {
        self.0.unit()
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        batch.iter().for_each(|query| simulated::advance(self.1 + self.1 / 10 * query.moves.len() as u32));
        evaluate_in_turn(&mut *self.0, batch)
    }
}

fn slow_player<G: Game>(game: &G, spec: &str, cost: Duration) -> Box<dyn Player<G>> {
    let (mut catalog, mut guests) = (Catalog::new(game.clone()), Guests::default());
    let guide = move |game: &G| Slow(game.heuristic("handcrafted").unwrap().into_guide(), cost);
    guests.add_guide_for("slow", guide);
    catalog.set_guests(guests);
    simulated::start();
    catalog.entrant(spec).unwrap().player()
}

fn timed<G: Game>(player: &mut dyn Player<G>, turn: &Turn<'_, G>) -> (Decision, Duration) {
    let asked = now();
    (player.choose(turn, &mut Random::new(1)).unwrap(), now() - asked)
}

fn random_move<G: Game>(game: &G, state: &mut G::State, random: &mut Random) {
    let mut moves = Vec::new();
    game.moves(state, &mut moves);
    game.play(state, random.pick(&moves));
}

/// Asks for black's moves all through one random game, and returns the share of the clock that was used.
fn clock_used<G: Game>(game: &G, spec: &str, cost: Duration, time: Duration) -> f64 {
    let (mut player, mut random, stop) = (slow_player(game, spec, cost), Random::new(1), Stop::new());
    let (mut state, mut used) = (game.start(&mut random), Duration::ZERO);
    while let Some(seat) = game.to_move(&state) {
        if seat == Seat::First {
            let clock = Some(Clock::new(time.saturating_sub(used), Duration::ZERO));
            used += timed(&mut *player, &Turn { clock, ..Turn::new(&state, &stop) }).1;
        }
        random_move(game, &mut state, &mut random);
    }
    used.as_secs_f64() / time.as_secs_f64()
}

fn assert_clock_lasts<G: Game>(game: &G, specs: &[&str]) {
    let (cost, hour) = (MILLISECOND / 10, Duration::from_secs(3600));
    let needed = hour.mul_f64(clock_used(game, "minimax:depth=1,eval=slow", cost, hour));
    for spec in specs {
        let used = clock_used(game, spec, cost, needed);
        assert!((0.3..1.0).contains(&used), "{spec} in {}: {used} of {needed:?}", game.spec());
    }
}

#[test]
fn a_clock_that_just_suffices_at_depth_1_lasts_every_searcher_through_the_longest_games() {
    let specs = ["alphabeta:eval=slow", "minimax:eval=slow", "mcts:model=slow"];
    assert_clock_lasts(&Othello::<Wide>::new(26, 26).unwrap(), &specs);
    // No line is long enough to win, so the board fills up.
    assert_clock_lasts(&<Gomoku>::new(12, 12, 13).unwrap(), &specs);
}

fn assert_time_holds<G: Game>(game: &G, plies: usize, specs: &[&str]) {
    let (mut random, stop, time) = (Random::new(1), Stop::new(), 50 * MILLISECOND);
    let mut state = game.start(&mut random);
    (0..plies).for_each(|_| random_move(game, &mut state, &mut random));
    for (spec, explain) in specs.iter().flat_map(|spec| [(spec, false), (spec, true)]) {
        let mut player = slow_player(game, &format!("{spec}=slow,time=50ms"), MILLISECOND / 50);
        let (decision, spent) = timed(&mut *player, &Turn { explain, ..Turn::new(&state, &stop) });
        assert!((time / 2..time + time / 10).contains(&spent), "{spec} in {}: {spent:?}", game.spec());
        assert!(game.parse_move(&state, &game.move_name(decision.action)).is_ok());
    }
}

#[test]
fn a_time_budget_holds_on_the_largest_boards_and_while_explaining() {
    let for_two = ["alphabeta:eval", "minimax:eval", "mcts:model", "mcts:priors", "montecarlo:priors"];
    assert_time_holds(&Othello::<Wide>::new(26, 26).unwrap(), 200, &for_two);
    assert_time_holds(&LargeGomoku::new(50, 50, 5).unwrap(), 30, &for_two);
    let for_one = ["beam:eval", "beam:width=1000,eval", "nrpa:priors", "mcts:priors", "montecarlo:priors"];
    assert_time_holds(&LargeSameGame::new(50, 50, 5, Scoring::Plain).unwrap(), 0, &for_one);
}

#[test]
fn the_only_move_takes_nothing_off_the_clock() {
    let (game, stop) = (<Gomoku>::new(15, 15, 5).unwrap(), Stop::new());
    let (state, clock) = (game.start(&mut Random::new(0)), Some(Clock::new(60_000 * MILLISECOND, Duration::ZERO)));
    let mut player = slow_player(&game, "alphabeta:eval=slow", MILLISECOND / 50);
    assert!(timed(&mut *player, &Turn { clock, ..Turn::new(&state, &stop) }).1 < MILLISECOND);
}

#[test]
fn on_a_clock_an_easy_move_takes_less_than_its_share_and_a_hard_one_up_to_three_times_as_much() {
    let (game, stop, mut random) = (<Gomoku>::new(15, 15, 5).unwrap(), Stop::new(), Random::new(1));
    let (mut state, clock) = (game.start(&mut random), Some(Clock::new(2000 * MILLISECOND, Duration::ZERO)));
    // A spec with a time of its own takes the share and no more.
    let mut players =
        ["", ",time=1h"].map(|time| slow_player(&game, &format!("alphabeta:eval=slow{time}"), MILLISECOND / 50));
    let mut shares = Vec::new();
    for _ in 0..16 {
        random_move(&game, &mut state, &mut random);
        let turn = Turn { clock, ..Turn::new(&state, &stop) };
        let [free, even] = players.each_mut().map(|player| timed(&mut **player, &turn).1);
        shares.push(free.div_duration_f32(even));
    }
    shares.sort_by(f32::total_cmp);
    assert!(shares[0] < 0.9 && (1.5..3.1).contains(&shares[15]), "{shares:?}");
}

#[test]
fn a_beam_is_never_worse_for_more_time() {
    let (game, stop, mut gains) = (<SameGame>::new(8, 8, 4, Scoring::Standard).unwrap(), Stop::new(), 0);
    for start in (0..3).map(|seed| game.start(&mut Random::new(seed))) {
        let points = [1, 2, 4, 10, 30, 100, 150, 200].map(|millis| {
            let mut player = slow_player(&game, &format!("beam:eval=slow,time={millis}ms"), MILLISECOND / 1000);
            let (plan, mut end) =
                (timed(&mut *player, &Turn { explain: true, ..Turn::new(&start, &stop) }).0, start.clone());
            plan.pv.iter().for_each(|&action| game.play(&mut end, action));
            assert_eq!(
                (game.to_move(&end), plan.value.unwrap().0),
                (None, game.score(&end).margin(Seat::First) as f32)
            );
            plan.value.unwrap().0
        });
        assert!(points.is_sorted(), "{points:?}");
        gains += points.windows(2).filter(|pair| pair[0] < pair[1]).count();
    }
    assert!(gains >= 5, "{gains}");
}
