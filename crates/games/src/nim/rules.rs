//! The rules of Nim.

use super::nim_sum::Rule;
use super::notation;
use super::patterns::HeapPatterns;
use crate::game::{
    Action, ActionSet, Diagram, Evaluator, Game, Grid, Guide, OpeningRule, Patterns, Plan, Random, Score, Seat, Solver,
    Starts, prior_guide,
};
use crate::{Error, Result};

/// One for each letter.
pub(super) const MOST_HEAPS: usize = 26;

/// The fate of the player who takes the last match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Last {
    /// Misère play.
    Loses,
    /// Normal play.
    Wins,
}

/// Nim. Taking `n` from heap `h` is action `(n − 1) * heaps + h`.
#[derive(Clone, Debug)]
pub struct Nim {
    pub(super) start: State,
    pub(super) last: Last,
    count: usize,
    largest: usize,
    /// The ids below 64 that take from the first heap, as bits.
    first_heap: u64,
}

/// A Nim position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) heaps: [u8; MOST_HEAPS],
    matches: u16,
    mover: Seat,
}

impl State {
    pub(super) fn new(sizes: &[u8]) -> Self {
        let mut heaps = [0; MOST_HEAPS];
        heaps[..sizes.len()].copy_from_slice(sizes);
        Self { heaps, matches: sizes.iter().map(|&size| u16::from(size)).sum(), mover: Seat::First }
    }
}

impl Nim {
    /// The game from these heaps.
    ///
    /// # Errors
    /// More than 26 heaps, or no match at all.
    pub fn new(heaps: &[u8], last: Last) -> Result<Self> {
        let largest = heaps.iter().copied().max().unwrap_or(0);
        if heaps.len() > MOST_HEAPS || largest == 0 {
            return Err(Error::input(format!("use 1 to {MOST_HEAPS} heaps with at least one match among them")));
        }
        let first_heap = (0..64).step_by(heaps.len()).fold(0, |ids, id| ids | 1 << id);
        Ok(Self { start: State::new(heaps), last, count: heaps.len(), largest: largest.into(), first_heap })
    }

    /// The sizes of the heaps.
    #[inline]
    pub fn heaps<'a>(&self, state: &'a State) -> &'a [u8] {
        &state.heaps[..self.count]
    }

    #[inline]
    pub(super) fn action(&self, heap: usize, take: u8) -> Action {
        ((usize::from(take) - 1) * self.count + heap) as Action
    }

    /// The heap and the number taken.
    #[inline]
    fn split(&self, action: Action) -> (usize, u8) {
        let count = self.count as Action;
        (usize::from(action % count), (action / count + 1) as u8)
    }
}

impl Game for Nim {
    type State = State;
    const PLAYERS: Option<usize> = Some(2);

    fn spec(&self) -> String {
        let last = if self.last == Last::Loses { "loses" } else { "wins" };
        format!("nim:heaps={},last={last}", self.position(&self.start))
    }

    fn actions(&self) -> usize {
        self.count * self.largest
    }

    fn start(&self, _: &mut Random) -> State {
        self.start
    }

    #[inline]
    fn to_move(&self, state: &State) -> Option<Seat> {
        (state.matches > 0).then_some(state.mover)
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Action>) {
        // Every move is written and only the legal ones are kept, since a branch here is often mispredicted.
        moves.resize(usize::from(state.matches) + 1, 0);
        let (heaps, mut count) = (self.heaps(state), 0);
        for take in 1..=heaps.iter().copied().max().unwrap_or(0) {
            for (heap, &size) in heaps.iter().enumerate() {
                moves[count] = self.action(heap, take);
                count += usize::from(size >= take);
            }
        }
        moves.truncate(count);
    }

    #[inline]
    fn play(&self, state: &mut State, action: Action) {
        let (heap, take) = self.split(action);
        state.heaps[heap] -= take;
        state.matches -= u16::from(take);
        state.mover = state.mover.other();
    }

    #[inline]
    fn score(&self, state: &State) -> Score {
        // The player who would move next did not take the last match.
        Score::favouring(state.mover, if self.last == Last::Loses { 1 } else { -1 })
    }

    fn observation_shape(&self) -> [usize; 3] {
        [1, self.count, self.largest]
    }

    #[inline]
    fn observe(&self, state: &State, out: &mut [f32]) {
        if out.len() < 64 {
            let marks = self.heaps(state).iter().rfold(0, |marks, &size| marks << self.largest | ((1 << size) - 1));
            return crate::bits::spread(&[marks], out);
        }
        out.fill(0.0);
        for (row, &size) in out.chunks_exact_mut(self.largest).zip(&state.heaps) {
            row[..size.into()].fill(1.0);
        }
    }

    fn move_name(&self, action: Action) -> String {
        let (heap, take) = self.split(action);
        format!("{}{take}", Grid::column_name(heap))
    }

    fn position(&self, state: &State) -> String {
        notation::write_heaps(self.heaps(state))
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        notation::parse(self, text)
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        let heap = |row: &[bool]| row.iter().filter(|&&marked| marked).count() as u8;
        Some(notation::write_heaps(&observation.chunks_exact(self.largest).map(heap).collect::<Vec<_>>()))
    }

    fn render(&self, state: &State) -> String {
        notation::render(self, state)
    }

    fn diagram(&self, state: &State) -> Option<Diagram> {
        Some(Diagram::Heaps(self.heaps(state).into()))
    }

    fn largest_margin(&self) -> i32 {
        1
    }

    #[inline]
    fn remaining(&self, state: &State) -> Option<usize> {
        Some(state.matches.into())
    }

    fn gain(&self, _: &State, action: Action) -> i32 {
        self.split(action).1.into()
    }

    #[inline]
    fn legal_set(&self, state: &State, set: &mut ActionSet, _: &mut Vec<Action>) {
        let heaps = self.heaps(state).iter().enumerate();
        if let [word] = set.words_mut() {
            let takes = |size: u8| self.first_heap & !u64::MAX.unbounded_shl(u32::from(size) * self.count as u32);
            *word = heaps.fold(0, |legal, (heap, &size)| legal | takes(size) << heap);
        } else {
            set.clear();
            heaps.for_each(|(heap, &size)| (1..=size).for_each(|take| set.insert(self.action(heap, take))));
        }
    }

    fn starts(&self) -> &dyn Starts<Self> {
        self
    }

    fn solver(&self) -> Option<Box<dyn Solver<Self>>> {
        Some(Box::new(Rule(self.clone())))
    }

    fn heuristics(&self) -> &'static [&'static str] {
        &["handcrafted"]
    }

    fn heuristic(&self, name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        (name == "handcrafted").then(|| Box::new(Rule(self.clone())) as _)
    }

    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        let prior = Rule(self.clone());
        Some(prior_guide::<Self>(move |state, moves, logits| prior.logits(state, moves, logits)))
    }

    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        Ok(Box::new(HeapPatterns::new(self, plan)?))
    }
}

impl Starts<Self> for Nim {
    /// Every Nim position is won or lost, so none is balanced.
    fn opening_rule(&self) -> OpeningRule {
        OpeningRule { plies: (usize::from(self.start.matches) / 4).min(2), balanced: false, depth: 1, band: 1.0 }
    }

    fn start_keys(&self) -> &'static [&'static str] {
        &["heaps"]
    }

    fn setting_for(&self, position: &str) -> Option<(&'static str, String)> {
        notation::heaps_for(self, position).map(|heaps| ("heaps", heaps))
    }

    /// Random moves from the start would hardly ever leave several heaps a little smaller, so each
    /// heap is drawn by itself. Taking the largest of a few draws reaches the rare, large positions.
    fn exploring_start(&self, random: &mut Random) -> Option<State> {
        let draws = 1 + random.below(4);
        let mut draw = |size: u8| (0..draws).map(|_| random.below(usize::from(size) + 1) as u8).max().unwrap_or(0);
        let heaps = self.start.heaps.map(|size| if size == 0 { 0 } else { draw(size) });
        Some(State::new(&heaps))
    }

    /// With the first player to move: the rules are the same for both.
    fn all_positions(&self) -> Option<Vec<State>> {
        const MOST: usize = 1 << 21;
        let sizes = self.start.heaps.map(|size| usize::from(size) + 1);
        let total =
            sizes.iter().try_fold(1, |total: usize, &size| Some(total * size).filter(|&total| total <= MOST))?;
        let position = |mut number: usize| {
            State::new(&sizes.map(|size| {
                let heap = number % size;
                number /= size;
                heap as u8
            }))
        };
        Some((1..total).map(position).collect())
    }
}
