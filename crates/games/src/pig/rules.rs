//! The rules of Pig.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::hold_at_20;
use super::optimal::{Optimal, WinningChances};
use super::patterns::ScorePatterns;
use crate::game::{
    Action, Evaluator, Game, Guide, Hints, OpeningRule, Patterns, Plan, Random, Score, Seat, Starts, mix, prior_guide,
};
use crate::input::excerpt;
use crate::{Error, Result};

/// The action that rolls the die.
pub const ROLL: Action = 0;
/// The action that keeps the turn's total, and ends the turn.
pub const HOLD: Action = 1;
/// Both players could hold for ever, so a game is drawn after this many moves.
pub const HORIZON: u16 = 1000;

pub(super) const TARGETS: RangeInclusive<usize> = 1..=200;
pub(super) const FACES: usize = 6;
/// The outcome of a face is this plus the face.
const FACE_ZERO: Action = HOLD;

/// Pig. A player whose turn's total reaches the target must hold.
#[derive(Clone, Debug)]
pub struct Pig {
    pub(super) target: usize,
    chances: Arc<OnceLock<WinningChances>>,
}

/// A Pig position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    scores: [u8; 2],
    turn_total: u8,
    mover: Seat,
    pub(super) is_rolling: bool,
    moves: u16,
}

impl State {
    const START: Self = Self { scores: [0; 2], turn_total: 0, mover: Seat::First, is_rolling: false, moves: 0 };

    /// The mover's score, the opponent's, and the turn's total.
    #[inline]
    pub fn counts(&self) -> [usize; 3] {
        [self.scores[self.mover.index()], self.scores[self.mover.other().index()], self.turn_total].map(usize::from)
    }
}

impl Pig {
    /// The game that is won with `target` points.
    ///
    /// # Errors
    /// A target of 0, or above 200.
    pub fn new(target: usize) -> Result<Self> {
        if !TARGETS.contains(&target) {
            return Err(Error::input(format!("use a target from {} to {}", TARGETS.start(), TARGETS.end())));
        }
        Ok(Self { target, chances: Arc::default() })
    }

    /// Those of perfect play, found when they are first asked for.
    pub(super) fn winning_chances(&self) -> &WinningChances {
        self.chances.get_or_init(|| WinningChances::new(self.target))
    }

    #[inline]
    pub(super) fn must_hold(&self, state: &State) -> bool {
        let [own, _, total] = state.counts();
        own + total >= self.target
    }

    #[inline]
    fn winner(&self, state: &State) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| usize::from(state.scores[seat.index()]) >= self.target)
    }

    fn read(&self, text: &str) -> Option<State> {
        let text = text.split(';').next()?.to_lowercase();
        let words: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || "-–,".contains(c)).filter(|word| !word.is_empty()).collect();
        let (numbers, rest) = words.split_first_chunk::<3>()?;
        let [first, second, turn_total] = numbers.map(|word| word.parse::<u8>().ok());
        let (is_rolling, side) = rest.strip_suffix(&["roll"]).map_or((false, rest), |side| (true, side));
        let mover = match side {
            [] | ["x"] => Seat::First,
            ["o"] => Seat::Second,
            _ => return None,
        };
        let state = State { scores: [first?, second?], turn_total: turn_total?, mover, is_rolling, moves: 0 };
        let [own, other, total] = state.counts();
        let fits = own < self.target && (own + total).max(other) < self.target + FACES;
        let is_idle = total == 0 && !is_rolling;
        (fits && (other < self.target || is_idle) && !(is_rolling && self.must_hold(&state))).then_some(state)
    }
}

impl Game for Pig {
    type State = State;
    const PLAYERS: Option<usize> = Some(2);
    const ALWAYS_HAS_CHANCE: bool = true;

    fn spec(&self) -> String {
        format!("pig:target={}", self.target)
    }

    fn actions(&self) -> usize {
        2
    }

    fn start(&self, _: &mut Random) -> State {
        State::START
    }

    #[inline]
    fn to_move(&self, state: &State) -> Option<Seat> {
        (state.moves < HORIZON && self.winner(state).is_none()).then_some(state.mover)
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Action>) {
        moves.clear();
        if self.to_move(state).is_some() {
            moves.extend(if self.must_hold(state) { HOLD } else { ROLL }..=HOLD);
        }
    }

    #[inline]
    fn play(&self, state: &mut State, action: Action) {
        state.moves += u16::from(action <= HOLD);
        state.is_rolling = action == ROLL && state.moves < HORIZON;
        if action == HOLD {
            state.scores[state.mover.index()] += state.turn_total;
        }
        if action == HOLD || action == FACE_ZERO + 1 {
            (state.turn_total, state.mover) = (0, state.mover.other());
        } else if action != ROLL {
            state.turn_total += (action - FACE_ZERO) as u8;
        }
    }

    #[inline]
    fn score(&self, state: &State) -> Score {
        self.winner(state).map_or(Score::default(), |winner| Score::favouring(winner, 1))
    }

    #[inline]
    fn outcomes(&self) -> usize {
        FACES
    }

    fn chance_outcomes(&self, state: &State, outcomes: &mut Vec<(Action, f64)>) {
        outcomes.clear();
        if state.is_rolling {
            outcomes.extend((1..=FACES as Action).map(|face| (FACE_ZERO + face, 1.0 / FACES as f64)));
        }
    }

    #[inline]
    fn is_chance(&self, state: &State) -> bool {
        state.is_rolling
    }

    #[inline]
    fn roll(&self, _: &State, dice: &mut Random) -> Action {
        FACE_ZERO + 1 + dice.below(FACES) as Action
    }

    fn observation_shape(&self) -> [usize; 3] {
        [3, 1, self.target + 1]
    }

    fn observe(&self, state: &State, out: &mut [f32]) {
        out.fill(0.0);
        for (plane, count) in out.chunks_exact_mut(self.target + 1).zip(state.counts()) {
            plane[count.min(self.target)] = 1.0;
        }
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        let count = |plane: &[bool]| plane.iter().position(|&marked| marked).unwrap_or(0).to_string();
        Some(observation.chunks_exact(self.target + 1).map(count).collect::<Vec<_>>().join("-") + " X")
    }

    fn move_name(&self, action: Action) -> String {
        match action {
            ROLL => "roll".into(),
            HOLD => "hold".into(),
            _ => format!("r{}", action - FACE_ZERO),
        }
    }

    fn position(&self, state: &State) -> String {
        let State { scores: [first, second], turn_total, mover, is_rolling, .. } = *state;
        format!("{first}-{second}-{turn_total} {}{}", ["X", "O"][mover.index()], if is_rolling { " roll" } else { "" })
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        self.read(text).ok_or_else(|| {
            Error::input(format!(
                "`{}` is no position of Pig to {}; write X's score, O's score, the turn's total and the mover, like \
                 12-30-7 X",
                excerpt(text),
                self.target
            ))
        })
    }

    fn render(&self, state: &State) -> String {
        let name = |seat: Seat| ["the first player", "the second player"][seat.index()];
        let status = match (self.to_move(state), self.winner(state)) {
            (Some(mover), _) => format!("{} {}", name(mover), if state.is_rolling { "is rolling" } else { "to move" }),
            (None, Some(winner)) => format!("{} won", name(winner)),
            (None, None) => format!("a draw after {HORIZON} moves"),
        };
        let State { scores: [first, second], turn_total, .. } = state;
        format!("score {first} to {second}, of {}\nthis turn {turn_total}\n{status}\n", self.target)
    }

    fn largest_margin(&self) -> i32 {
        1
    }

    fn gain(&self, state: &State, action: Action) -> i32 {
        if action == HOLD { state.turn_total.into() } else { 0 }
    }

    /// It leaves out the count of moves, as the notation does.
    #[inline]
    fn key(&self, state: &State) -> u64 {
        let State { scores: [first, second], turn_total, mover, is_rolling, .. } = *state;
        mix(u64::from_le_bytes([first, second, turn_total, mover as u8, is_rolling.into(), 0, 0, 0]))
    }

    fn hints(&self) -> &impl Hints<Self> {
        self
    }

    fn heuristics(&self) -> &'static [&'static str] {
        &["handcrafted"]
    }

    fn heuristic(&self, name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        (name == "handcrafted").then(|| Box::new(hold_at_20::Lead::new(self)) as _)
    }

    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        Some(prior_guide::<Self>(hold_at_20::logits))
    }

    fn starts(&self) -> &dyn Starts<Self> {
        self
    }

    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        Ok(Box::new(ScorePatterns::new(self, plan)?))
    }
}

impl Hints<Self> for Pig {
    fn exact_values(&self) -> Option<Box<dyn Evaluator<Self>>> {
        Some(Box::new(Optimal(self.clone())))
    }
}

impl Starts<Self> for Pig {
    fn opening_rule(&self) -> OpeningRule {
        OpeningRule::random(0)
    }

    /// Self-play would seldom meet a large lead, so half of its games start from random scores.
    fn exploring_start(&self, random: &mut Random) -> Option<State> {
        (random.below(2) == 0)
            .then(|| State { scores: [(); 2].map(|()| random.below(self.target) as u8), ..State::START })
    }
}
