//! A game with dice from outside the crate, which implements only what it must, and the faults that it may have.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use plyground::game::{About, Action, Game, Random, Score, Seat, check_conformance};
use plyground::jobs::{self, EvalSettings, Games, Setup, TrainSettings};
use plyground::{Error, Result, Stop};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    Negative,
    Short,
    Endless,
    DiceInPlay,
    SeedInState,
}

/// Three times, take 2 points or gamble. A gamble is a coin that adds 3 points for each head until a tail, or 3 on average.
#[derive(Clone)]
struct Gamble(Fault, Arc<AtomicU8>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    turn: usize,
    is_tossing: bool,
    points: i32,
    seed: u8,
}

const TAKE: Action = 0;
const GAMBLE: Action = 1;
const HEAD: Action = 2;
const TAIL: Action = 3;

impl Game for Gamble {
    type State = State;

    fn spec(&self) -> String {
        "gamble".into()
    }

    fn players(&self) -> usize {
        1
    }

    fn actions(&self) -> usize {
        2
    }

    fn outcomes(&self) -> usize {
        2
    }

    fn chance_outcomes(&self, state: &State, outcomes: &mut Vec<(Action, f64)>) {
        let [head, tail] = match self.0 {
            Fault::Negative => [-0.5, 1.5],
            Fault::Short => [0.5, 0.4],
            _ => [0.5, 0.5],
        };
        outcomes.clear();
        outcomes.extend([(HEAD, head), (TAIL, tail)].into_iter().filter(|_| state.is_tossing));
    }

    fn start(&self, random: &mut Random) -> State {
        State {
            turn: 0,
            is_tossing: false,
            points: 0,
            seed: if self.0 == Fault::SeedInState { random.bits() as u8 } else { 0 },
        }
    }

    fn to_move(&self, state: &State) -> Option<Seat> {
        (state.turn < 3).then_some(Seat::First)
    }

    fn moves(&self, state: &State, moves: &mut Vec<Action>) {
        moves.clear();
        moves.extend((TAKE..=GAMBLE).filter(|_| state.turn < 3));
    }

    fn play(&self, state: &mut State, action: Action) {
        state.points += [2, 0, 3, 0][usize::from(action)];
        state.is_tossing = action == GAMBLE || action == HEAD;
        let turns = match self.0 {
            Fault::Endless => 0,
            Fault::DiceInPlay => 1 + self.1.fetch_add(1, Ordering::Relaxed) % 2,
            _ => 1 + state.seed % 2,
        };
        state.turn = (state.turn + usize::from(turns) * usize::from(!state.is_tossing)).min(3);
    }

    fn score(&self, state: &State) -> Score {
        Score::favouring(Seat::First, state.points)
    }

    fn observation_shape(&self) -> [usize; 3] {
        [1, 2, 4]
    }

    fn observe(&self, state: &State, out: &mut [f32]) {
        out.fill(0.0);
        out[4 * usize::from(state.is_tossing) + state.turn] = 1.0;
    }

    fn move_name(&self, action: Action) -> String {
        ["take", "gamble", "head", "tail"][usize::from(action)].into()
    }

    fn position(&self, state: &State) -> String {
        format!("{} {} {}", state.turn, u8::from(state.is_tossing), state.seed)
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        match text.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<u8>>()[..] {
            [turn, is_tossing, seed] => Ok(State { turn: turn.into(), is_tossing: is_tossing == 1, points: 0, seed }),
            _ => Err(Error::input("write three numbers")),
        }
    }
}

fn games(fault: Fault) -> Games {
    Games::none().with_game(About::new("gamble", "Take 2, or toss a coin."), move |_| Ok(Gamble(fault, Arc::default())))
}

#[test]
fn the_check_names_each_fault_with_its_position() {
    check_conformance(&Gamble(Fault::None, Arc::default()), 20, 1).unwrap();
    for (fault, words) in [
        (Fault::Negative, ["position", "-0.5"]),
        (Fault::Short, ["position", "add up to 0.9"]),
        (Fault::Endless, ["position", "must end"]),
        (Fault::DiceInPlay, ["not repeatable", "`chance_outcomes`"]),
        (Fault::SeedInState, ["not repeatable", "`chance_outcomes`"]),
    ] {
        let message = check_conformance(&Gamble(fault, Arc::default()), 20, 1).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{fault:?}: {message}");
    }
}

#[test]
fn a_job_refuses_bad_chances_and_an_endless_game_before_any_work() {
    for fault in [Fault::Negative, Fault::Short, Fault::Endless] {
        let found = jobs::evaluate(&games(fault), &EvalSettings::new("gamble", &["mcts"]), &mut |_| {}, &Stop::new());
        assert!(matches!(&found, Err(Error::Input(why)) if why.contains("in the position")), "{fault:?}");
    }
}

#[test]
fn the_general_config_learns_to_gamble_and_the_searches_agree() {
    let (games, folder, stop) = (games(Fault::None), tempfile::tempdir().unwrap(), Stop::new());
    let mut settings = TrainSettings::new("gamble");
    (settings.set, settings.out) = (vec!["budget.games=6000".into()], Some(folder.path().into()));
    jobs::train(&games, &settings, &mut |_| {}, &stop).unwrap();
    let model = folder.path().display();
    let players = [format!("expectimax:depth=1,eval={model}"), format!("expectimax:depth=4,eval={model}")];
    let others = [format!("mcts:sims=5000,model={model}"), "greedy:by=gain".into()];
    for (player, tolerance) in players.iter().chain(&others).zip([0.7, 0.01, 0.7, 0.0]) {
        let found = jobs::analyze(&games, &[Setup::new("gamble")], player, &mut |_| {}, &stop).unwrap().remove(0);
        assert!(found.best == "gamble" && found.value.is_none_or(|value| (value - 9.0).abs() < tolerance), "{found:?}");
    }
}
