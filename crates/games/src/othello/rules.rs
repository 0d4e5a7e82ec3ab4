//! The rules of Othello.

use super::bitboard::Bitboard;
use super::geometry::Geometry;
use super::heuristics;
use super::notation;
use super::patterns::OthelloPatterns;
use crate::game::{
    Action, ActionSet, Bitboards, Evaluator, Forcing, Game, Grid, Guide, Hints, OpeningRule, Patterns, Plan, Random,
    Score, Seat, Solver, Starts, Symmetry, mix, prior_guide, random_opening,
};
use crate::settings;
use crate::{Error, Result, simd};

/// Othello. `Othello<u64>` is the fast path, for boards up to 8×8; `Othello<Wide>` plays any size.
#[derive(Clone, Debug)]
pub struct Othello<B = u64> {
    pub(super) geometry: Geometry<B>,
    random_plies: Option<usize>,
}

/// An Othello position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State<B = u64> {
    pub(super) own: B,
    pub(super) opponent: B,
    /// Where the mover may play. Knowing whether the game is over needs it anyway.
    pub(super) legal: B,
    pub(super) mover: Seat,
    pub(super) over: bool,
}

impl<B: Bitboard> State<B> {
    /// The cells of a player's discs, with bit `row * cols + col` for each.
    #[inline(always)]
    pub fn discs(&self, seat: Seat) -> B {
        if seat == self.mover { self.own } else { self.opponent }
    }

    pub(super) fn owner(&self, cell: usize) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.discs(seat).has(cell))
    }
}

/// Ten plies from 8×8 up, and a sixth of the game on smaller boards.
pub(super) fn opening_plies(grid: Grid) -> usize {
    ((grid.cells() - 4) / 6).min(10)
}

impl<B: Bitboard> Othello<B> {
    /// The game from the regular start.
    ///
    /// # Errors
    /// A side below 4, or too long for `B`.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        if rows.min(cols) < 4 || rows.max(cols) > B::SIDE {
            return Err(Error::input(format!("{rows}×{cols} is out of range; use 4 to {} a side", B::SIDE)));
        }
        Ok(Self { geometry: Geometry::new(Grid { rows, cols }), random_plies: None })
    }

    /// The game from the position after this many random plies.
    #[must_use]
    pub fn with_random_start(self, plies: Option<usize>) -> Self {
        Self { random_plies: plies, ..self }
    }

    #[inline(always)]
    pub(super) fn state(&self, own: B, opponent: B, mover: Seat) -> State<B> {
        let legal = B::legal(&self.geometry, own, opponent);
        let over = legal == B::NONE && B::legal(&self.geometry, opponent, own) == B::NONE;
        State { own, opponent, legal, mover, over }
    }

    /// The position after a disc is placed at `cell`.
    #[inline(always)]
    pub(super) fn placed(&self, state: &State<B>, cell: usize) -> State<B> {
        let flips = B::flips(&self.geometry, state.own, state.opponent, cell);
        self.state(state.opponent ^ flips, state.own | flips | B::cell(cell), state.mover.other())
    }

    #[inline(always)]
    pub(super) fn after(&self, state: &State<B>, action: Action) -> State<B> {
        if action == self.pass_id() {
            self.state(state.opponent, state.own, state.mover.other())
        } else {
            self.placed(state, action.into())
        }
    }

    #[inline(always)]
    pub(super) fn empty(&self, state: &State<B>) -> B {
        self.geometry.all & !(state.own | state.opponent)
    }

    #[inline(always)]
    fn pass_id(&self) -> Action {
        self.geometry.grid.cells() as Action
    }
}

impl<B: Bitboard> Game for Othello<B> {
    type State = State<B>;
    const PLAYERS: Option<usize> = Some(2);

    fn spec(&self) -> String {
        let Grid { rows, cols } = self.geometry.grid;
        format!("othello:rows={rows},cols={cols}{}", settings::start_keys(self.random_plies))
    }

    fn actions(&self) -> usize {
        self.geometry.grid.cells() + 1
    }

    fn start(&self, random: &mut Random) -> State<B> {
        let Grid { rows, cols } = self.geometry.grid;
        let corner = (rows / 2 - 1) * cols + cols / 2 - 1;
        let white = B::cell(corner) | B::cell(corner + cols + 1);
        let black = B::cell(corner + 1) | B::cell(corner + cols);
        let regular = self.state(black, white, Seat::First);
        self.random_plies.map_or(regular, |plies| random_opening(self, &regular, plies, random).0)
    }

    #[inline]
    fn to_move(&self, state: &State<B>) -> Option<Seat> {
        (!state.over).then_some(state.mover)
    }

    #[inline]
    fn moves(&self, state: &State<B>, moves: &mut Vec<Action>) {
        moves.clear();
        state.legal.each(|cell| moves.push(cell as Action));
        if moves.is_empty() && !state.over {
            moves.push(self.pass_id());
        }
    }

    #[inline]
    fn play(&self, state: &mut State<B>, action: Action) {
        simd::widest(
            #[inline(always)]
            || *state = self.after(state, action),
        );
    }

    /// Empty cells go to the winner, as in tournaments.
    #[inline]
    fn score(&self, state: &State<B>) -> Score {
        let lead = state.own.count() - state.opponent.count();
        Score::favouring(state.mover, lead + lead.signum() * self.empty(state).count())
    }

    fn observation_shape(&self) -> [usize; 3] {
        [3, self.geometry.grid.rows, self.geometry.grid.cols]
    }

    fn observe(&self, state: &State<B>, out: &mut [f32]) {
        let planes = [state.own, state.opponent, self.empty(state)];
        for (plane, cells) in out.chunks_exact_mut(self.geometry.grid.cells()).zip(planes) {
            crate::bits::spread(cells.words(), plane);
        }
    }

    fn bitboards(&self) -> Option<Bitboards<Self>> {
        let write = |game: &Self, state: &State<B>, words: &mut [u64]| {
            let replies = simd::widest(
                #[inline(always)]
                || B::legal(&game.geometry, state.opponent, state.own),
            );
            for (plane, cells) in
                words.chunks_exact_mut(words.len() / 4).zip([state.own, state.opponent, state.legal, replies])
            {
                plane.iter_mut().zip(cells.words()).for_each(|(word, &bits)| *word = bits);
            }
        };
        Some(Bitboards {
            planes: 2,
            move_planes: 2,
            write,
            portable: Some(Box::new(super::export::Mobility(self.geometry.grid))),
        })
    }

    fn move_name(&self, action: Action) -> String {
        if action == self.pass_id() { "pass".into() } else { self.geometry.grid.cell_name(action.into()) }
    }

    fn position(&self, state: &State<B>) -> String {
        notation::write(self, state)
    }

    fn parse_position(&self, text: &str) -> Result<State<B>> {
        notation::parse(self, text)
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        Some(crate::stones::observed(self.geometry.grid, observation))
    }

    fn render(&self, state: &State<B>) -> String {
        notation::render(self, state)
    }

    fn grid(&self) -> Option<Grid> {
        Some(self.geometry.grid)
    }

    #[inline]
    fn pass(&self) -> Option<Action> {
        Some(self.pass_id())
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.geometry.grid.symmetries(3, self.actions())
    }

    fn largest_margin(&self) -> i32 {
        self.geometry.grid.cells() as i32
    }

    #[inline]
    fn remaining(&self, state: &State<B>) -> Option<usize> {
        Some(self.empty(state).count() as usize)
    }

    fn gain(&self, state: &State<B>, action: Action) -> i32 {
        self.after(state, action).opponent.count() - state.own.count()
    }

    #[inline]
    fn legal_set(&self, state: &State<B>, set: &mut ActionSet, _: &mut Vec<Action>) {
        let words = set.words_mut();
        let last = words.len() - 1;
        words[last] = 0;
        words.iter_mut().zip(state.legal.words()).for_each(|(word, &legal)| *word = legal);
        if state.legal == B::NONE && !state.over {
            set.insert(self.pass_id());
        }
    }

    #[inline]
    fn key(&self, state: &State<B>) -> u64 {
        let words = state.own.words().iter().zip(state.opponent.words());
        words.fold(state.mover as u64, |key, (&own, &opponent)| mix(mix(key.rotate_left(32) ^ own) ^ opponent) ^ key)
    }

    fn playout(&self, state: &mut State<B>, random: &mut Random, _: &mut Vec<Action>) -> u32 {
        simd::widest(
            #[inline(always)]
            || {
                let mut plies = 0;
                while !state.over {
                    let cell = crate::bits::choose_one(state.legal.words(), random.bits());
                    *state = self.after(state, cell.map_or(self.pass_id(), |cell| cell as Action));
                    plies += 1;
                }
                plies
            },
        )
    }

    #[inline(always)]
    fn hints(&self) -> &impl Hints<Self> {
        self
    }

    fn starts(&self) -> &dyn Starts<Self> {
        self
    }

    fn solver(&self) -> Option<Box<dyn Solver<Self>>> {
        super::solver::for_game(self)
    }

    fn heuristics(&self) -> &'static [&'static str] {
        heuristics::NAMES
    }

    fn heuristic(&self, name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        heuristics::evaluator(self, name)
    }

    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        let prior = heuristics::Prior::new(self);
        Some(prior_guide::<Self>(move |state, moves, logits| prior.logits(state, moves, logits)))
    }

    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        Ok(Box::new(OthelloPatterns::new(self, plan)?))
    }
}

impl<B: Bitboard> Hints<Self> for Othello<B> {
    /// Tuned by self-play on 8×8. Larger boards have no fast solver and more moves, and change no setting.
    fn timed_settings(&self, has_prior: bool) -> &'static str {
        if B::SIDE > 8 {
            ""
        } else if has_prior {
            "keep_table_move=on,cache_bits=15,aspiration=0.125,frontier_cuts=on,open_window_plies=1,reduced_depth=0,\
             drop_reduced=on,futility_per_ply=0.15,solve_partial=on,value_prior=7,reduction=1.05,root_reduction=0.18,\
             first_killer=48,history_step=44,futility_margin=0.12,frontier_high=0.22,frontier_low=0.05,\
             probcut_static=2.8,probcut_shallow=1,probcut_gate=0.72,\
             solve_plies=10.8,solve_gap=9,first_confidence=1.15,second_confidence=1.8"
        } else {
            "keep_table_move=on,cache_bits=15,aspiration=0.125,frontier_cuts=on,open_window_plies=1,reduced_depth=0,\
             drop_reduced=on,futility_per_ply=0.15,solve_partial=on,root_reduction=0.35,\
             probcut_shallow=0.7,probcut_gate=0.6,solve_gap=10"
        }
    }

    fn rank_moves(&self, state: &State<B>, moves: &[Action], ranks: &mut Vec<i32>) {
        super::ranks::rank(self, state, moves, ranks);
    }

    /// Taking a corner changes an evaluation most.
    fn forcing(&self, state: &State<B>, moves: &mut Vec<Action>) -> Forcing {
        moves.clear();
        (state.legal & self.geometry.corners).each(|cell| moves.push(cell as Action));
        Forcing::Optional
    }
}

impl<B: Bitboard> Starts<Self> for Othello<B> {
    fn opening_rule(&self) -> OpeningRule {
        OpeningRule { plies: opening_plies(self.geometry.grid), balanced: false, depth: 4, band: 0.15 }
    }
}
