//! The rules of SameGame.

use super::board::{Board, COLOURS, Group, count, packed, scrambled};
use super::cells::fastest;
use super::gather::Gather;
use super::heuristics::{Handcrafted, Prior};
use super::notation;
use super::tiles::Removal;
use crate::game::{
    Action, Evaluator, Game, Grid, Guide, Hints, Patterns, Plan, Random, Score, Seat, Symmetry, illegal_move, mix,
    prior_guide,
};
use crate::word::Word;
use crate::{Error, Result, simd};

/// What `standard` scoring gives for an empty board.
pub(super) const CLEARING_BONUS: i32 = 1000;

/// How a game is scored. Under both, a group of v tiles is worth (v−2)².
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoring {
    /// Nothing else counts.
    Plain,
    /// An empty board adds 1000. Otherwise each colour with k > 0 tiles left costs (k−2)².
    Standard,
}

/// SameGame. The parameters are the size class, by default for boards up to 16×16.
///
/// A group has one action id: that of its first cell in reading order.
#[derive(Clone, Debug)]
pub struct SameGame<W = u16, const N: usize = 16> {
    pub(super) grid: Grid,
    pub(super) colours: usize,
    pub(super) scoring: Scoring,
    class: std::marker::PhantomData<W>,
}

/// A SameGame position, with the points scored on the way to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State<W = u16, const N: usize = 16> {
    pub(super) board: Board<W, N>,
    /// The tiles left of each colour.
    pub(super) counts: [u16; COLOURS],
    /// With the final bonus or penalty, once over.
    pub(super) points: i32,
    over: bool,
    /// The two colours that a search has told evaluations to gather, if it has.
    pub(super) aim: Option<[u8; 2]>,
}

/// The points for a group of `size` tiles.
#[inline(always)]
pub(super) fn points(size: u32) -> i32 {
    (size as i32 - 2).pow(2)
}

impl<W: Word, const N: usize> SameGame<W, N> {
    /// The game on full boards whose tiles are drawn uniformly.
    ///
    /// # Errors
    /// A side of 0 or too long for the size class, or colours outside 1 to 9.
    pub fn new(rows: usize, cols: usize, colours: usize, scoring: Scoring) -> Result<Self> {
        if rows.min(cols) < 1 || rows.max(cols) > N || !(1..=COLOURS).contains(&colours) {
            return Err(Error::input(format!(
                "{rows}×{cols} with {colours} colours is out of range; use 1 to {N} a side, and 1 to {COLOURS} colours"
            )));
        }
        Ok(Self { grid: Grid { rows, cols }, colours, scoring, class: std::marker::PhantomData })
    }

    pub(super) fn state(&self, board: Board<W, N>) -> State<W, N> {
        let counts = std::array::from_fn(|colour| count(&board.tiles(colour)) as u16);
        let mut state = State { counts, board, points: 0, over: false, aim: None };
        if !state.board.links().any() {
            self.end(&mut state);
        }
        state
    }

    fn end(&self, state: &mut State<W, N>) {
        state.over = true;
        state.points += self.end_points(state);
    }

    /// The bonus or penalty for ending with the tiles that are left.
    fn end_points(&self, state: &State<W, N>) -> i32 {
        let left = state.counts.iter().filter(|&&count| count > 0).map(|&count| -points(count.into()));
        if self.scoring == Scoring::Standard { left.reduce(|a, b| a + b).unwrap_or(CLEARING_BONUS) } else { 0 }
    }

    /// A cell's column, and its height above the bottom row.
    #[inline(always)]
    pub(super) fn place(&self, cell: usize) -> (usize, u32) {
        let (cell, cols) = (cell as u32, self.grid.cols as u32);
        ((cell % cols) as usize, self.grid.rows as u32 - 1 - cell / cols)
    }

    #[inline(always)]
    pub(super) fn action(&self, group: Group) -> Action {
        ((self.grid.rows - 1 - group.height as usize) * self.grid.cols + group.col) as Action
    }
}

impl<W: Word, const N: usize> Game for SameGame<W, N> {
    type State = State<W, N>;
    const PLAYERS: Option<usize> = Some(1);

    fn spec(&self) -> String {
        let scoring = if self.scoring == Scoring::Plain { "plain" } else { "standard" };
        format!("samegame:rows={},cols={},colours={},scoring={scoring}", self.grid.rows, self.grid.cols, self.colours)
    }

    fn actions(&self) -> usize {
        self.grid.cells()
    }

    fn start(&self, random: &mut Random) -> State<W, N> {
        let mut board = Board::EMPTY;
        for cell in 0..self.grid.cells() {
            let (col, height) = self.place(cell);
            board.put(col, height as usize, random.below(self.colours));
        }
        self.state(board)
    }

    #[inline]
    fn to_move(&self, state: &State<W, N>) -> Option<Seat> {
        (!state.over).then_some(Seat::First)
    }

    fn moves(&self, state: &State<W, N>, moves: &mut Vec<Action>) {
        moves.clear();
        simd::widest(
            #[inline(always)]
            || state.board.links().each_group(|group| moves.push(self.action(group))),
        );
        moves.sort_unstable();
    }

    fn play(&self, state: &mut State<W, N>, action: Action) {
        let (col, height) = self.place(action.into());
        let colour = state.board.colour(col, height).unwrap_or(0);
        let (size, playable) = if const { W::BITS == 16 } {
            fastest(Removal { board: &mut state.board, col, height })
        } else {
            simd::widest(
                #[inline(always)]
                || state.board.remove(col, height),
            )
        };
        state.counts[colour] -= size as u16;
        state.points += points(size);
        if !playable {
            self.end(state);
        }
    }

    #[inline]
    fn score(&self, state: &State<W, N>) -> Score {
        Score::favouring(Seat::First, state.points)
    }

    fn observation_shape(&self) -> [usize; 3] {
        [self.colours, self.grid.rows, self.grid.cols]
    }

    fn observe(&self, state: &State<W, N>, out: &mut [f32]) {
        out.fill(0.0);
        let Grid { rows, cols } = self.grid;
        for (colour, plane) in out.chunks_exact_mut(rows * cols).enumerate() {
            for (col, column) in state.board.tiles(colour).into_iter().enumerate() {
                crate::bits::ones(column.wide()).for_each(|height| plane[(rows - 1 - height) * cols + col] = 1.0);
            }
        }
    }

    fn move_name(&self, action: Action) -> String {
        self.grid.cell_name(action.into())
    }

    /// Any cell of a group names it.
    fn parse_move(&self, state: &State<W, N>, name: &str) -> Result<Action> {
        let group = self.grid.parse_cell(name.trim()).map(|cell| {
            let (col, height) = self.place(cell);
            state.board.links().flood(col, height, &mut [W::ZERO; N])
        });
        let group = group.filter(|group| group.size > 1).ok_or_else(|| illegal_move(self, state, name))?;
        Ok(self.action(group))
    }

    fn position(&self, state: &State<W, N>) -> String {
        notation::write(self, state)
    }

    fn parse_position(&self, text: &str) -> Result<State<W, N>> {
        notation::parse(self, text)
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        let Grid { rows, cols } = self.grid;
        let colour = |cell: usize| observation.chunks_exact(rows * cols).position(|plane| plane[cell]);
        let symbol = |cell: usize| colour(cell).map_or('-', |colour| char::from(b'0' + colour as u8));
        let row = |row: usize| (row * cols..(row + 1) * cols).map(symbol).collect::<String>();
        Some((0..rows).map(row).collect::<Vec<_>>().join("/"))
    }

    fn render(&self, state: &State<W, N>) -> String {
        notation::render(self, state)
    }

    fn grid(&self) -> Option<Grid> {
        Some(self.grid)
    }

    /// The rotations of the colours. Columns close to the left, so a mirror is no symmetry.
    fn symmetries(&self) -> Vec<Symmetry> {
        let rotation = |by: usize| Symmetry {
            planes: (0..self.colours).map(|colour| (colour + by) % self.colours).collect(),
            ..Symmetry::identity(self.observation_shape(), self.actions())
        };
        (0..self.colours).map(rotation).collect()
    }

    #[inline]
    fn remaining(&self, state: &State<W, N>) -> Option<usize> {
        Some(state.counts.iter().map(|&count| usize::from(count / 2)).sum())
    }

    /// The game ends as it stands. Removing tiles can only lessen that penalty.
    fn forfeit_points(&self, state: &State<W, N>) -> i32 {
        if state.over { 0 } else { self.end_points(state) }
    }

    fn key(&self, state: &State<W, N>) -> u64 {
        if const { W::BITS > 16 } {
            let columns = (0..N).map(|col| state.board.column_key(col)).take_while(|&column| column != 0);
            return mix(columns.fold(0, |key, column| scrambled(key ^ column)));
        }
        // One wide product mixes two words, and the products need not wait for each other.
        let (mut words, mut key) =
            (packed(state.board.planes.as_flattened()).zip(1..).map(|(word, place)| word ^ mix(place)), 0u64);
        while let Some((first, second)) = words.next().zip(words.next()) {
            let product = u128::from(first) * u128::from(second);
            key = key.wrapping_add(product as u64 ^ (product >> 64) as u64);
        }
        mix(key)
    }

    #[inline(always)]
    fn hints(&self) -> &impl Hints<Self> {
        self
    }

    fn heuristics(&self) -> &'static [&'static str] {
        &["handcrafted", "gather"]
    }

    fn heuristic(&self, name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        match name {
            "handcrafted" => Some(Box::new(Handcrafted(self.scoring))),
            "gather" => Some(Box::new(Gather(self.clone()))),
            _ => None,
        }
    }

    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        let prior = Prior(self.clone());
        Some(prior_guide::<Self>(move |state, moves, logits| prior.logits(state, moves, logits)))
    }

    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        if !plan.tuples.is_empty() {
            return crate::game::tuple_patterns(self, plan, self.colours);
        }
        super::patterns::by_name(self, plan)
    }
}

impl<W: Word, const N: usize> Hints<Self> for SameGame<W, N> {
    /// The group's first cell, colour and size.
    fn move_code(&self, state: &State<W, N>, action: Action) -> u64 {
        let (col, height) = self.place(action.into());
        let size = simd::widest(
            #[inline(always)]
            || state.board.links().flood(col, height, &mut [W::ZERO; N]).size,
        );
        u64::from(size) << 32 | (state.board.colour(col, height).unwrap_or(0) as u64) << 16 | u64::from(action)
    }

    fn puzzle(&self) -> Option<&dyn crate::game::Puzzle<Self>> {
        Some(self)
    }
}
