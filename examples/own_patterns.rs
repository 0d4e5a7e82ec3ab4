//! A game with features of its own, from outside the crate. `docs/extending.md` walks through it.
//!
//!     cargo run --release --example own_patterns -- train countdown --set game=countdown:from=30

use std::process::ExitCode;

use plyground::game::{Action, Feature, Game, Layout, Patterns, Plan, Random, Score, Seat, Unit};
use plyground::games::About;
use plyground::jobs::Games;
use plyground::{Error, Result, Spec};

const ABOUT: About = About::new("countdown", "Take 1, 2 or 3 from a number. Whoever reaches 0 wins.");
const LARGEST: usize = 100;

#[derive(Clone)]
struct Countdown {
    from: usize,
}

/// What is left, and whose turn it is.
type State = (usize, Seat);

impl Game for Countdown {
    type State = State;

    fn spec(&self) -> String {
        format!("{}:from={}", ABOUT.name, self.from)
    }

    /// Action `a` takes `a + 1`.
    fn actions(&self) -> usize {
        3
    }

    fn start(&self, _: &mut Random) -> State {
        (self.from, Seat::First)
    }

    fn to_move(&self, &(left, mover): &State) -> Option<Seat> {
        (left > 0).then_some(mover)
    }

    fn moves(&self, &(left, _): &State, moves: &mut Vec<Action>) {
        moves.clear();
        moves.extend(0..left.min(3) as Action);
    }

    fn play(&self, state: &mut State, action: Action) {
        *state = (state.0 - 1 - usize::from(action), state.1.other());
    }

    fn score(&self, &(left, mover): &State) -> Score {
        Score::favouring(mover.other(), (left == 0).into())
    }

    fn observation_shape(&self) -> [usize; 3] {
        [1, 1, self.from]
    }

    fn observe(&self, &(left, _): &State, out: &mut [f32]) {
        out.iter_mut().enumerate().for_each(|(cell, mark)| *mark = (cell < left).into());
    }

    fn move_name(&self, action: Action) -> String {
        format!("take{}", action + 1)
    }

    fn position(&self, &(left, mover): &State) -> String {
        format!("{left} {}", ['X', 'O'][mover.index()])
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let mut states = (0..=self.from).flat_map(|left| Seat::BOTH.map(|mover| (left, mover)));
        let found = states.find(|state| self.position(state).eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| Error::input(format!("a position is a number up to {}, and then X or O", self.from)))
    }

    fn largest_margin(&self) -> i32 {
        1
    }

    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        Ok(Box::new(Numbers { plan: plan.clone() }))
    }
}

/// One feature for each number, so the model is a table. A move's feature is the number that it leaves.
#[derive(Clone)]
struct Numbers {
    plan: Plan,
}

impl Patterns<Countdown> for Numbers {
    fn layout(&self) -> Layout {
        Layout { stages: 1, features: LARGEST + 1, move_features: LARGEST + 1, dense_head: false, unit: Unit::Logit }
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<Countdown>> {
        Box::new(self.clone())
    }

    fn features(&mut self, &(left, _): &State, out: &mut Vec<Feature>) {
        out.push(Feature::new(left));
    }

    fn move_features(&mut self, &(left, _): &State, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        for &action in moves {
            out.push(Feature::new(left - 1 - usize::from(action)));
            ends.push(out.len() as u32);
        }
    }
}

fn open(spec: &Spec) -> Result<Countdown> {
    spec.allow(&["from"])?;
    let from = spec.number("from", 1..=LARGEST)?;
    Ok(Countdown { from: from.ok_or_else(|| Error::input("`from` is missing; write countdown:from=30"))? })
}

fn main() -> ExitCode {
    plyground::cli::main(Games::built_in().with_game(ABOUT, open))
}
