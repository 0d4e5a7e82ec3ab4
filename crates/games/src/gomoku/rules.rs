//! The rules of Gomoku.

use std::sync::Arc;

use super::heuristics::{Handcrafted, Prior};
use super::lines::Lines;
use super::maps::ThreatMaps;
use super::notation;
use super::patterns::ShapePatterns;
use crate::bits::ones;
use crate::game::{
    Action, ActionSet, Evaluator, Forcing, Game, Grid, Guide, Hints, OpeningRule, Patterns, Plan, Random, Score, Seat,
    Starts, Symmetry, illegal_move, prior_guide, random_opening,
};
use crate::input::unknown;
use crate::word::Word;
use crate::{Error, Result};
use crate::{settings, stones};

/// Random openings stay within a central square of this side.
const OPENING_SIDE: usize = 7;
/// Tells the keys of the same stones with the other side to move apart, after a null move.
const TURN_KEY: u64 = 0x5851_f42d_4c95_7f2d;

/// Which lines win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Any of `connect` stones or more.
    #[default]
    Freestyle,
    /// Only those of exactly `connect` stones. Tournaments call this standard Gomoku.
    Exact,
}

/// Gomoku. The parameters are the size class, by default for boards up to 16×16.
#[derive(Clone, Debug)]
pub struct Gomoku<W = u16, const LINES: usize = 96, const WORDS: usize = 4> {
    pub(super) grid: Grid,
    pub(super) connect: u32,
    pub(super) rule: Rule,
    pub(super) lines: Arc<Lines<W, LINES>>,
    random_plies: Option<usize>,
}

/// A Gomoku position.
#[derive(Clone, Debug)]
pub struct State<W = u16, const LINES: usize = 96, const WORDS: usize = 4> {
    /// Each player's stones on each line.
    pub(super) stones: [[W; LINES]; 2],
    /// The empty cells, by action id.
    pub(super) empty: [u64; WORDS],
    /// The Zobrist key of the stones.
    pub(super) key: u64,
    empties: u16,
    /// The newest stone: a hint that lets evaluators share work between sibling positions.
    pub(super) last: u16,
    pub(super) mover: Seat,
    winner: Option<Seat>,
}

impl<W: Word, const LINES: usize, const WORDS: usize> PartialEq for State<W, LINES, WORDS> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.mover == other.mover && self.stones == other.stones
    }
}

impl<W: Word, const LINES: usize, const WORDS: usize> Eq for State<W, LINES, WORDS> {}

impl<W, const LINES: usize, const WORDS: usize> std::hash::Hash for State<W, LINES, WORDS> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.key);
    }
}

/// Four plies, or fewer where the board or the winning line is very short.
pub(super) fn opening_plies(grid: Grid, connect: usize) -> usize {
    (grid.cells() / 6).min(2 * connect.saturating_sub(2)).min(4)
}

impl<W: Word, const LINES: usize, const WORDS: usize> Gomoku<W, LINES, WORDS> {
    /// The game from an empty board, won by a line of at least `connect` stones.
    ///
    /// # Errors
    /// A side of 0 or too long for the size class, or `connect` outside 1 to 50.
    pub fn new(rows: usize, cols: usize, connect: usize) -> Result<Self> {
        let side = Lines::<W, LINES>::SIDE;
        if rows.min(cols) < 1 || rows.max(cols) > side || !(1..=50).contains(&connect) {
            return Err(Error::input(format!(
                "{rows}×{cols} with connect={connect} is out of range; use 1 to {side} a side, and connect 1 to 50"
            )));
        }
        let grid = Grid { rows, cols };
        Ok(Self {
            grid,
            connect: connect as u32,
            rule: Rule::Freestyle,
            lines: Arc::new(Lines::new(grid)),
            random_plies: None,
        })
    }

    /// The game under this rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The game from the position after this many random plies near the centre.
    #[must_use]
    pub fn with_random_start(self, plies: Option<usize>) -> Self {
        Self { random_plies: plies, ..self }
    }

    pub(super) fn empty_board(&self) -> State<W, LINES, WORDS> {
        let cells = self.grid.cells();
        let word = |index: usize| u64::MAX.unbounded_shr(64u32.saturating_sub(cells.saturating_sub(index * 64) as u32));
        State {
            stones: [[W::ZERO; LINES]; 2],
            empty: std::array::from_fn(word),
            key: 0,
            empties: cells as u16,
            last: 0,
            mover: Seat::First,
            winner: None,
        }
    }

    /// Puts a stone on an empty cell, and says whether a line through it is a winning one.
    #[inline(always)]
    pub(super) fn place(&self, state: &mut State<W, LINES, WORDS>, cell: usize, seat: Seat) -> bool {
        let info = &self.lines.cells[cell];
        state.empty[cell / 64] &= !(1 << (cell % 64));
        state.empties -= 1;
        state.key ^= info.keys[seat.index()];
        state.last = cell as u16;
        let mut runs = 0;
        for place in info.places {
            let line = &mut state.stones[seat.index()][usize::from(place.line)];
            *line |= W::narrow(1 << place.bit);
            runs |= self.runs(line.wide());
        }
        runs != 0 && (self.rule == Rule::Freestyle || self.has_won(state, seat))
    }

    /// Whether `seat` has a winning line anywhere.
    pub(super) fn has_won(&self, state: &State<W, LINES, WORDS>, seat: Seat) -> bool {
        state.stones[seat.index()].iter().map(|line| line.wide()).any(|line| {
            let overlines = if self.rule == Rule::Exact { line << 1 | line >> self.connect } else { 0 };
            self.runs(line) & !overlines != 0
        })
    }

    /// The lowest bit of every `connect` stones in a row.
    #[inline(always)]
    fn runs(&self, line: u64) -> u64 {
        if self.connect == 5 {
            let pairs = line & line >> 1;
            pairs & pairs >> 2 & line >> 4
        } else {
            (1..self.connect).fold(line, |runs, offset| runs & line >> offset)
        }
    }

    /// A player's stones, by action id.
    fn cells_of(&self, state: &State<W, LINES, WORDS>, seat: Seat) -> [u64; WORDS] {
        let mut cells = [0; WORDS];
        for (row, line) in state.stones[seat.index()][..self.grid.rows].iter().enumerate() {
            let first = row * self.grid.cols;
            let shifted = u128::from(line.wide()) << (first % 64);
            cells[first / 64] |= shifted as u64;
            cells[(first / 64 + 1).min(WORDS - 1)] |= (shifted >> 64) as u64;
        }
        cells
    }

    pub(super) fn set_turn(&self, state: &mut State<W, LINES, WORDS>, mover: Seat, winner: Option<Seat>) {
        (state.mover, state.winner) = (mover, winner);
    }

    #[inline(always)]
    pub(super) fn owner(&self, state: &State<W, LINES, WORDS>, cell: usize) -> Option<Seat> {
        let row = self.lines.cells[cell].places[0];
        let has = |seat: Seat| state.stones[seat.index()][usize::from(row.line)].wide() >> row.bit & 1 == 1;
        if has(Seat::First) { Some(Seat::First) } else { has(Seat::Second).then_some(Seat::Second) }
    }
}

impl<W: Word, const LINES: usize, const WORDS: usize> Game for Gomoku<W, LINES, WORDS> {
    type State = State<W, LINES, WORDS>;
    const PLAYERS: Option<usize> = Some(2);

    fn spec(&self) -> String {
        let (Grid { rows, cols }, connect) = (self.grid, self.connect);
        // Stored runs and matches name freestyle games with no `rule`.
        let rule = if self.rule == Rule::Exact { ",rule=exact" } else { "" };
        format!("gomoku:rows={rows},cols={cols},connect={connect}{rule}{}", settings::start_keys(self.random_plies))
    }

    fn actions(&self) -> usize {
        self.grid.cells()
    }

    fn start(&self, random: &mut Random) -> Self::State {
        match self.random_plies {
            Some(plies) => random_opening(self, &self.empty_board(), plies, random).0,
            None => self.empty_board(),
        }
    }

    #[inline]
    fn to_move(&self, state: &Self::State) -> Option<Seat> {
        (state.winner.is_none() && state.empties > 0).then_some(state.mover)
    }

    #[inline]
    fn moves(&self, state: &Self::State, moves: &mut Vec<Action>) {
        moves.clear();
        if state.winner.is_none() {
            for (index, &word) in state.empty.iter().enumerate() {
                moves.extend(ones(word).map(|bit| (index * 64 + bit) as Action));
            }
        }
    }

    #[inline]
    fn play(&self, state: &mut Self::State, action: Action) {
        let mover = state.mover;
        let won = self.place(state, action.into(), mover);
        self.set_turn(state, mover.other(), won.then_some(mover));
    }

    #[inline]
    fn score(&self, state: &Self::State) -> Score {
        state.winner.map_or_else(Score::default, |winner| Score::favouring(winner, 1))
    }

    fn observation_shape(&self) -> [usize; 3] {
        [3, self.grid.rows, self.grid.cols]
    }

    fn observe(&self, state: &Self::State, out: &mut [f32]) {
        let planes = [self.cells_of(state, state.mover), self.cells_of(state, state.mover.other()), state.empty];
        for (plane, cells) in out.chunks_exact_mut(self.grid.cells()).zip(&planes) {
            crate::bits::spread(cells, plane);
        }
    }

    fn bitboards(&self) -> Option<crate::game::Bitboards<Self>> {
        let write = |game: &Self, state: &Self::State, words: &mut [u64]| {
            for (plane, seat) in
                words.chunks_exact_mut(game.grid.cells().div_ceil(64)).zip([state.mover, state.mover.other()])
            {
                plane.iter_mut().zip(game.cells_of(state, seat)).for_each(|(word, bits)| *word = bits);
            }
        };
        Some(crate::game::Bitboards { planes: 2, move_planes: 0, write, portable: None })
    }

    fn move_name(&self, action: Action) -> String {
        self.grid.cell_name(action.into())
    }

    fn parse_move(&self, state: &Self::State, name: &str) -> Result<Action> {
        match self.grid.parse_cell(name.trim()) {
            Some(cell) if self.to_move(state).is_some() && self.owner(state, cell).is_none() => Ok(cell as Action),
            _ => Err(illegal_move(self, state, name)),
        }
    }

    fn position(&self, state: &Self::State) -> String {
        stones::write(self.grid, |cell| self.owner(state, cell), state.mover)
    }

    fn parse_position(&self, text: &str) -> Result<Self::State> {
        notation::parse(self, text)
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        Some(stones::observed(self.grid, observation))
    }

    fn render(&self, state: &Self::State) -> String {
        let result = self.score(state).result(Seat::First);
        stones::render(self.grid, |cell| self.owner(state, cell), self.to_move(state), result)
    }

    fn grid(&self) -> Option<Grid> {
        Some(self.grid)
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.grid.symmetries(3, self.actions())
    }

    fn largest_margin(&self) -> i32 {
        1
    }

    #[inline]
    fn remaining(&self, state: &Self::State) -> Option<usize> {
        Some(state.empties.into())
    }

    #[inline]
    fn legal_set(&self, state: &Self::State, set: &mut ActionSet, _: &mut Vec<Action>) {
        let open = if state.winner.is_none() { u64::MAX } else { 0 };
        set.words_mut().iter_mut().zip(state.empty).for_each(|(word, empty)| *word = empty & open);
    }

    #[inline]
    fn key(&self, state: &Self::State) -> u64 {
        state.key ^ if state.mover == Seat::First { 0 } else { TURN_KEY }
    }

    /// Lists the empty cells once, and then draws from that list without replacement.
    fn playout(&self, state: &mut Self::State, random: &mut Random, empty: &mut Vec<Action>) -> u32 {
        self.moves(state, empty);
        let before = state.empties;
        while state.winner.is_none() && !empty.is_empty() {
            self.play(state, empty.swap_remove(random.below(empty.len())));
        }
        u32::from(before - state.empties)
    }

    fn has_radius(&self) -> bool {
        true
    }

    /// On an empty board, the centre.
    fn nearby_moves(&self, state: &Self::State, radius: usize, moves: &mut Vec<Action>) {
        let Grid { rows, cols } = self.grid;
        if radius == 0 || state.winner.is_some() {
            return self.moves(state, moves);
        }
        moves.clear();
        if usize::from(state.empties) == rows * cols {
            return moves.push((rows / 2 * cols + cols / 2) as Action);
        }
        let radius = radius.min(rows.max(cols));
        for row in 0..rows {
            let band = row.saturating_sub(radius)..(row + radius + 1).min(rows);
            let stones = band.fold(0, |stones, row| stones | (state.stones[0][row] | state.stones[1][row]).wide());
            let near = (0..radius).fold(stones, |near, _| near | near << 1 | near >> 1);
            moves.extend(ones(near & self.empty_on(state, row).wide()).map(|col| (row * cols + col) as Action));
        }
    }

    #[inline(always)]
    fn hints(&self) -> &impl Hints<Self> {
        self
    }

    fn starts(&self) -> &dyn Starts<Self> {
        self
    }

    fn heuristics(&self) -> &'static [&'static str] {
        &["handcrafted"]
    }

    fn heuristic(&self, name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        (name == "handcrafted").then(|| Box::new(Handcrafted::new(self)) as _)
    }

    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        let mut prior = Prior::new(self);
        Some(prior_guide::<Self>(move |state, moves, logits| prior.logits(state, moves, logits)))
    }

    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        if !plan.tuples.is_empty() {
            return crate::game::tuple_patterns(self, plan, 2);
        }
        if settings::trained_game(plan, "gomoku")?.number("connect", 1..=50)?.unwrap_or(5) != self.connect {
            return Err(Error::input("a Gomoku model plays any board, but only its own `connect`"));
        }
        let plan = settings::fixed_plan(plan)?;
        match plan.features.as_deref() {
            Some("threats") if self.connect == 5 => Ok(Box::new(ThreatMaps::new(self.grid, self.rule, plan))),
            None | Some("shapes" | "threats") => {
                Ok(Box::new(ShapePatterns::new(self, Plan { features: None, ..plan })))
            }
            Some(name) => Err(unknown("`features`", name, &["shapes", "threats"])),
        }
    }
}

impl<W: Word, const LINES: usize, const WORDS: usize> Hints<Self> for Gomoku<W, LINES, WORDS> {
    fn rank_moves(&self, state: &State<W, LINES, WORDS>, moves: &[Action], ranks: &mut Vec<i32>) {
        self.rank_by_threats(state, moves, ranks);
    }

    fn forcing(&self, state: &State<W, LINES, WORDS>, moves: &mut Vec<Action>) -> Forcing {
        self.forcing_moves(state, moves)
    }

    fn answers(&self, state: &State<W, LINES, WORDS>, moves: &mut Vec<Action>) -> bool {
        self.answer_threats(state, moves)
    }

    /// Tuned by self-play at 2 to 15 ms. The threat search and null moves cost more depth than they are worth.
    fn timed_settings(&self, has_prior: bool) -> &'static str {
        if has_prior {
            "threats=off,nullmove=off,cache_bits=17,aspiration=0.15,reduced_depth=0,prior_cache_bits=17,priors_from=1,\
             open_window_plies=1,far_penalty=100,futility_margin=0.02,futility_per_ply=0.1,razor_depth=4,\
             razor_margin=0.12,probcut_static=1.7,probcut_shallow=1.1,reduction=1.35,root_reduction=0.75,\
             wide_moves=36,wide_slack=3,wide_tried=6,wide_tried_per_ply=1"
        } else {
            "threats=off,nullmove=off,cache_bits=15,aspiration=0.15,reduced_depth=0,open_window_plies=1,\
             futility_margin=0.013,futility_per_ply=0.01,razor_depth=7,razor_margin=0.015,probcut_static=0.75,\
             probcut_shallow=0.65,root_reduction=0.8,wide_moves=30,wide_tried_per_ply=3"
        }
    }

    /// With a shorter winning line, a single stone can make a threat.
    fn has_threat_search(&self) -> bool {
        self.connect > 3
    }

    fn forced_win(&self, state: &State<W, LINES, WORDS>, quiet: u32, nodes: &mut u32) -> Option<u32> {
        self.attack(state, quiet, None, nodes)
    }

    /// An extra stone never hurts when longer lines win too. Under the exact rule one can spoil a line,
    /// but some other cell is harmless until the board is almost full.
    fn null_move_is_sound(&self) -> bool {
        true
    }

    fn play_null_move(&self, state: &mut State<W, LINES, WORDS>) {
        state.mover = state.mover.other();
    }
}

impl<W: Word, const LINES: usize, const WORDS: usize> Starts<Self> for Gomoku<W, LINES, WORDS> {
    fn opening_rule(&self) -> OpeningRule {
        OpeningRule { plies: opening_plies(self.grid, self.connect as usize), balanced: true, depth: 4, band: 0.2 }
    }

    fn narrow_opening(&self, _: &State<W, LINES, WORDS>, moves: &mut Vec<Action>) {
        let central = |at: usize, side: usize| {
            let margin = side.saturating_sub(OPENING_SIDE) / 2;
            (margin..margin + OPENING_SIDE).contains(&at)
        };
        let Grid { rows, cols } = self.grid;
        let is_central =
            |&cell: &Action| central(usize::from(cell) / cols, rows) && central(usize::from(cell) % cols, cols);
        if moves.iter().any(is_central) {
            moves.retain(is_central);
        }
    }
}
