//! The rules of 2048.

use super::board::{Board, CELLS, SIDE, TOP_RANK, sources};
use super::patterns::TilePatterns;
use super::{heuristic, notation};
use crate::Result;
use crate::bits::{choose_one, ones};
use crate::game::{
    Action, ActionSet, Evaluator, Game, Grid, Guide, Patterns, Plan, Random, Score, Seat, Symmetry, mix, prior_guide,
};

const DIRECTIONS: [&str; 4] = ["up", "right", "down", "left"];
const FIRST_OUTCOME: Action = DIRECTIONS.len() as Action;
/// One new tile in this many is a 4.
const FOURS: u32 = 10;

/// 2048, played until no tile can move. The actions are up, right, down and left. After them, the outcomes are a 2
/// and then a 4 in each cell in turn.
#[derive(Clone, Copy, Debug)]
pub struct Twenty48;

/// A 2048 position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) board: Board,
    pub(super) points: i32,
    /// Whether chance adds a tile next.
    pub(super) is_chance: bool,
    /// Those of [`Board::directions`], or none at a chance node.
    directions: u8,
}

impl State {
    #[inline(always)]
    pub(super) fn new(board: Board, points: i32, is_chance: bool) -> Self {
        Self { board, points, is_chance, directions: if is_chance { 0 } else { board.directions() } }
    }

    /// Each cell's tile in reading order, with 0 for none.
    pub fn tiles(&self) -> [u32; CELLS] {
        std::array::from_fn(|cell| 1 << self.board.rank(cell) & !1)
    }
}

/// The cell and the rank of an outcome's tile.
#[inline(always)]
fn new_tile(outcome: Action) -> (usize, usize) {
    let number = usize::from(outcome - FIRST_OUTCOME);
    (number / 2, 1 + number % 2)
}

impl Game for Twenty48 {
    type State = State;
    const PLAYERS: Option<usize> = Some(1);
    const ALWAYS_HAS_CHANCE: bool = true;

    fn spec(&self) -> String {
        "2048".into()
    }

    fn actions(&self) -> usize {
        DIRECTIONS.len()
    }

    fn start(&self, random: &mut Random) -> State {
        (0..2).fold(State::new(Board(0), 0, true), |mut state, _| {
            let outcome = self.roll(&state, random);
            self.play(&mut state, outcome);
            state
        })
    }

    #[inline]
    fn to_move(&self, state: &State) -> Option<Seat> {
        (state.is_chance || state.directions != 0).then_some(Seat::First)
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Action>) {
        moves.clear();
        ones(state.directions.into()).for_each(|direction| moves.push(direction as Action));
    }

    #[inline]
    fn play(&self, state: &mut State, action: Action) {
        *state = if action < FIRST_OUTCOME {
            let (board, points) = state.board.slid(action.into());
            State::new(board, state.points + points, true)
        } else {
            let (cell, rank) = new_tile(action);
            State::new(state.board.with(cell, rank), state.points, false)
        };
    }

    #[inline]
    fn score(&self, state: &State) -> Score {
        Score::favouring(Seat::First, state.points)
    }

    #[inline]
    fn outcomes(&self) -> usize {
        2 * CELLS
    }

    fn chance_outcomes(&self, state: &State, outcomes: &mut Vec<(Action, f64)>) {
        let empty = if state.is_chance { state.board.empty_cells() } else { 0 };
        let four = 1.0 / f64::from(FOURS * empty.count_ones());
        outcomes.clear();
        for two in ones(empty).map(|bit| FIRST_OUTCOME + bit as Action / 2) {
            outcomes.extend([(two, f64::from(FOURS - 1) * four), (two + 1, four)]);
        }
    }

    #[inline]
    fn is_chance(&self, state: &State) -> bool {
        state.is_chance
    }

    #[inline]
    fn roll(&self, state: &State, dice: &mut Random) -> Action {
        let number = dice.bits();
        let bit = choose_one(&[state.board.empty_cells()], number).expect("a slide leaves an empty cell");
        FIRST_OUTCOME + bit as Action / 2 + Action::from(mix(number).is_multiple_of(FOURS.into()))
    }

    fn observation_shape(&self) -> [usize; 3] {
        [TOP_RANK, SIDE, SIDE]
    }

    #[inline]
    fn observe(&self, state: &State, out: &mut [f32]) {
        out.fill(0.0);
        for cell in 0..CELLS {
            let rank = state.board.rank(cell);
            out[rank.saturating_sub(1) * CELLS + cell] = f32::from(rank > 0);
        }
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        let rank = |cell: usize| observation.iter().skip(cell).step_by(CELLS).position(|&marked| marked);
        let board = (0..CELLS).fold(Board(0), |board, cell| board.with(cell, rank(cell).map_or(0, |plane| plane + 1)));
        Some(self.position(&State::new(board, 0, false)))
    }

    fn move_name(&self, action: Action) -> String {
        DIRECTIONS.get(usize::from(action)).map(|&name| name.into()).unwrap_or_else(|| {
            let (cell, rank) = new_tile(action);
            format!("{}={}", Grid { rows: SIDE, cols: SIDE }.cell_name(cell), 1 << rank)
        })
    }

    fn position(&self, state: &State) -> String {
        notation::write(state)
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        notation::parse(text)
    }

    fn render(&self, state: &State) -> String {
        notation::render(state, self.to_move(state).is_none())
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let symmetry = |cells: [usize; CELLS]| {
            // A direction leads from the cell b2 to a neighbour.
            let steps = [-(SIDE as isize), 1, SIDE as isize, -1];
            let image = |step: isize| cells[(SIDE + 1).wrapping_add_signed(step)] as isize - cells[SIDE + 1] as isize;
            let actions = steps.map(|step| steps.iter().position(|&other| other == image(step)).unwrap_or(0) as Action);
            Symmetry { planes: (0..TOP_RANK).collect(), cells: cells.into(), actions: actions.into() }
        };
        let mut all = sources();
        all.sort_unstable();
        all.map(symmetry).into()
    }

    #[inline]
    fn legal_set(&self, state: &State, set: &mut ActionSet, _: &mut Vec<Action>) {
        set.words_mut()[0] = state.directions.into();
    }

    #[inline]
    fn key(&self, state: &State) -> u64 {
        mix(state.board.0) ^ u64::from(state.is_chance)
    }

    fn heuristics(&self) -> &'static [&'static str] {
        &["handcrafted"]
    }

    fn heuristic(&self, name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        (name == "handcrafted").then(|| Box::new(heuristic::Lines) as _)
    }

    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        Some(prior_guide::<Self>(heuristic::logits))
    }

    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        Ok(Box::new(TilePatterns::new(plan)?))
    }
}
