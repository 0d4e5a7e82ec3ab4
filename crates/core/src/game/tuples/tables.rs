//! Tuples laid out for look-up: a table for each tuple, read at each of its symmetric images.

use std::collections::{BTreeSet, HashSet};

use super::defaults::lines_and_blocks;
use crate::bits::ones;
use crate::game::{Feature, Grid, HIDDEN, Plan, Symmetry};
use crate::input::excerpt;
use crate::portable::{Lookup, TupleReading};
use crate::{Error, Result};

/// A default tuple of a table has at most this many entries, so that a minute of games visits the common ones.
pub const TABLE_ENTRIES: usize = 6561;
/// Default tuples are shortened until the prior has at most this many weights.
const DEFAULT_MOVE_FEATURES: usize = 1 << 22;
/// Below a head they are also shortened until the value has at most this many rows.
const DEFAULT_ROWS: usize = 1 << 18;
/// A head is small, so each player has this many by default.
const DEFAULT_HEADS: usize = 8;
const MOST_ENTRIES: usize = 1 << 20;
const MOST_PLANES: usize = u8::MAX as usize;
const MOST_STAGES: usize = 64;
/// This many int16 weights cannot overflow an int32.
const MOST_LOOKUPS: usize = 1 << 16;
const MOST_WEIGHTS: usize = 1 << 26;

/// What a move's features are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PriorInputs {
    /// Moves are cells, and each reads the tuples that hold its cell.
    OwnCell,
    /// Each action reads every tuple, with weights of its own.
    EachAction,
    /// The game's own patterns list them, in this many sets of weights like the value's.
    Sets(usize),
}

/// What tuples need to know of a game.
#[derive(Clone)]
pub struct Board {
    /// The rows and columns of the observation.
    pub grid: Grid,
    /// The planes that are read.
    pub planes: usize,
    /// See [`Plan`].
    pub overlaps: Vec<Vec<usize>>,
    pub actions: usize,
    pub players: usize,
    pub prior: PriorInputs,
    pub symmetries: Vec<Symmetry>,
}

struct TupleTable {
    cells: Vec<usize>,
    entries: usize,
    /// Its first value feature.
    start: usize,
    /// Its first move feature. It has `entries` of them for each of its cells, or else of all actions.
    move_start: usize,
    /// The symmetries that map it onto itself, each with the place where each of its cells goes.
    mirrors: Vec<(usize, Vec<usize>)>,
}

pub struct TupleSet {
    pub board: Board,
    pub stages: usize,
    /// What the sum is multiplied by, so that one step size suits any game's scores.
    pub scale: usize,
    /// See [`Plan`].
    prior_cells: Option<usize>,
    sliding: bool,
    pub head: bool,
    /// The look-ups are in this many runs of one length.
    pub groups: usize,
    pub features: usize,
    pub move_features: usize,
    pub lookups: Vec<Lookup>,
    /// For each cell, the look-ups that read it, each with the power of its digit.
    pub readers: Vec<Vec<(u32, u32)>>,
    /// For each action, the look-ups that it concerns, each with what turns its feature into the move's.
    pub concerns: Vec<Vec<(u32, u32)>>,
    tables: Vec<TupleTable>,
}

impl Board {
    /// The most cells in a tuple of at most `entries` entries.
    fn longest(&self, entries: usize) -> usize {
        entries.ilog(self.radix()).max(1) as usize
    }

    fn parse(&self, names: &[String]) -> Result<Vec<usize>> {
        let longest = self.longest(MOST_ENTRIES);
        let cells: Vec<usize> =
            names.iter().take(longest).filter_map(|name| self.grid.parse_cell(name.trim())).collect();
        let repeats = (1..cells.len()).any(|at| cells[..at].contains(&cells[at]));
        if cells.is_empty() || cells.len() != names.len() || repeats {
            let (tuple, last) = (excerpt(&names.join(" ")), self.grid.cell_name(self.grid.cells() - 1));
            return Err(Error::input(format!(
                "the tuple `{tuple}` must be 1 to {longest} different cells of the board, from a1 to {last}"
            )));
        }
        Ok(cells)
    }
}

impl TupleSet {
    /// If the plan names no tuples, the default ones have at most `entries` entries each.
    pub fn new(board: Board, plan: &Plan, scale: usize, entries: usize) -> Result<Self> {
        if !(1..=MOST_PLANES).contains(&board.planes) || board.grid.cells() == 0 {
            return Err(Error::input(format!("tuples need an observation of 1 to {MOST_PLANES} planes of cells")));
        }
        if board.radix() > MOST_PLANES + 1 || board.overlaps.iter().flatten().any(|&plane| plane >= board.planes) {
            return Err(Error::input("the plan's `overlaps` do not fit the observation's planes"));
        }
        let stages = plan.stages.unwrap_or(board.players * if plan.head { DEFAULT_HEADS } else { 1 });
        if !(1..=MOST_STAGES).contains(&stages) {
            return Err(Error::input(format!("use 1 to {MOST_STAGES} `stages`")));
        }
        let tables = if plan.tuples.is_empty() {
            let default = |longest: usize, prior_cells: Option<usize>| {
                let tuples =
                    [longest].into_iter().chain(prior_cells).flat_map(|cells| lines_and_blocks(board.grid, cells));
                Self::lay_out(
                    &board,
                    tuples.collect(),
                    (prior_cells, plan.sliding),
                    if prior_cells == Some(1) { Feature::LIMIT } else { DEFAULT_MOVE_FEATURES },
                )
                .filter(|tables| !plan.head || longest == 1 || tables.features <= DEFAULT_ROWS)
            };
            // Where each action has weights of its own, the prior's tuples are shortened before the value's.
            let may_differ = plan.is_new && board.prior == PriorInputs::EachAction;
            let lengths = || (1..=board.longest(entries)).rev();
            let fitted = lengths().find_map(|longest| {
                let shorter = (1..longest).rev().filter(|_| may_differ).map(Some);
                [None].into_iter().chain(shorter).find_map(|prior_cells| default(longest, prior_cells))
            });
            // If even single cells are too many, the prior reads the tuple of no cells: one weight for each action.
            fitted.or_else(|| lengths().filter(|_| may_differ).find_map(|longest| default(longest, Some(0))))
        } else {
            let parse = |names: &Vec<String>| match (&names[..], plan.prior_cells) {
                ([], Some(0)) => Ok(Vec::new()),
                _ => board.parse(names),
            };
            let tuples = plan.tuples.iter().map(parse).collect::<Result<_>>()?;
            Self::lay_out(&board, tuples, (plan.prior_cells, plan.sliding), Feature::LIMIT)
        };
        match tables.filter(|tables| tables.features * if plan.head { HIDDEN } else { stages } <= MOST_WEIGHTS) {
            Some(tables) => Ok(Self { stages, scale, head: plan.head, ..tables }),
            None => Err(Error::input("the model would be too large; use fewer `stages`, or fewer or shorter `tuples`")),
        }
    }

    /// Drops each tuple that covers the same cells as an image of an earlier one. `None` if the
    /// rest are too large.
    fn lay_out(
        board: &Board,
        tuples: Vec<Vec<usize>>,
        (prior_cells, sliding): (Option<usize>, bool),
        most_move_features: usize,
    ) -> Option<Self> {
        let mut all = Self {
            board: board.clone(),
            stages: 1,
            scale: 1,
            prior_cells,
            sliding,
            head: false,
            groups: 1,
            features: 0,
            move_features: 0,
            lookups: Vec::new(),
            readers: vec![Vec::new(); board.grid.cells()],
            concerns: vec![Vec::new(); board.actions],
            tables: Vec::new(),
        };
        let mut covered = HashSet::new();
        // A sliding tuple is known by its first place.
        let places = |cells: Vec<usize>| {
            if sliding && !cells.is_empty() { translations(board.grid, &cells) } else { vec![cells] }
        };
        for cells in tuples.into_iter().map(|cells| places(cells).swap_remove(0)) {
            if covered.contains(&sorted(&cells)) {
                continue;
            }
            let entries = board.radix().pow(cells.len() as u32);
            let moves = match board.prior {
                _ if !all.is_read_by_prior(&cells) => 0,
                PriorInputs::OwnCell => cells.len(),
                PriorInputs::EachAction => board.actions,
                PriorInputs::Sets(sets) => sets,
            };
            let mut table =
                TupleTable { cells, entries, start: all.features, move_start: all.move_features, mirrors: Vec::new() };
            all.features += entries;
            all.move_features += entries * moves;
            for (number, symmetry) in board.symmetries.iter().enumerate() {
                let images = places(table.cells.iter().map(|&cell| symmetry.cells[cell]).collect());
                // An image in other colours would need digits of its own.
                if symmetry.planes.is_sorted() && covered.insert(sorted(&images[0])) {
                    images.into_iter().for_each(|image| all.add_lookup(&table, image, symmetry));
                } else if let Some(order) =
                    images[0].iter().map(|at| table.cells.iter().position(|own| own == at)).collect()
                {
                    table.mirrors.push((number, order));
                }
            }
            all.tables.push(table);
            if all.move_features.max(all.features) > most_move_features || all.lookups.len() > MOST_LOOKUPS {
                return None;
            }
        }
        Some(all)
    }

    /// The same tables, read in a group of look-ups for each image of the first cell. A group has the tuples as
    /// that corner sees them, so a tuple that is symmetric between two corners is read by both.
    pub fn by_corner(mut self) -> Self {
        let (mut tables, symmetries) = (std::mem::take(&mut self.tables), self.board.symmetries.clone());
        let corners = BTreeSet::from_iter(symmetries.iter().map(|symmetry| symmetry.cells[0]));
        self.lookups.clear();
        self.readers.iter_mut().for_each(Vec::clear);
        for &corner in &corners {
            let mut covered = HashSet::new();
            for table in &tables {
                for symmetry in symmetries.iter().filter(|symmetry| symmetry.cells[0] == corner) {
                    let image: Vec<usize> = table.cells.iter().map(|&cell| symmetry.cells[cell]).collect();
                    if covered.insert(sorted(&image)) {
                        self.add_lookup(table, image, symmetry);
                    }
                }
            }
        }
        tables.iter_mut().for_each(|table| table.mirrors.retain(|&(number, _)| symmetries[number].cells[0] == 0));
        Self { tables, groups: corners.len(), ..self }
    }

    fn is_read_by_prior(&self, cells: &[usize]) -> bool {
        self.prior_cells.is_none_or(|most| cells.len() <= most)
    }

    fn add_lookup(&mut self, table: &TupleTable, cells: Vec<usize>, symmetry: &Symmetry) {
        let lookup = self.lookups.len() as u32;
        for (digit, &cell) in cells.iter().enumerate() {
            self.readers[cell].push((lookup, self.board.radix().pow(digit as u32) as u32));
        }
        let actions: Vec<usize> = match self.board.prior {
            _ if !self.is_read_by_prior(&cells) => Vec::new(),
            PriorInputs::OwnCell => cells.clone(),
            PriorInputs::EachAction => symmetry.actions.iter().map(|&a| a.into()).collect(),
            PriorInputs::Sets(_) => Vec::new(),
        };
        for (slot, action) in actions.into_iter().enumerate() {
            self.concerns[action]
                .push((lookup, (table.move_start + slot * table.entries).wrapping_sub(table.start) as u32));
        }
        self.lookups.push(Lookup { start: table.start, cells });
    }

    /// The plan that gives these tuples again, in the game with this spec.
    pub fn plan(&self, game: String) -> Plan {
        let names = |table: &TupleTable| table.cells.iter().map(|&cell| self.board.grid.cell_name(cell)).collect();
        let (tuples, overlaps) = (self.tables.iter().map(names).collect(), self.board.overlaps.clone());
        Plan {
            features: None,
            rules_checksum: None,
            game,
            stages: Some(self.stages),
            tuples,
            overlaps,
            prior_cells: self.prior_cells,
            sliding: self.sliding,
            head: self.head,
            afterstates: false,
            is_new: false,
        }
    }

    /// How an export reads the value. `digits` has the digit of each code.
    pub fn reading(&self, digits: Vec<usize>, stage: impl Fn(usize) -> usize) -> TupleReading {
        let (cells, lookups) = (self.board.grid.cells(), self.lookups.clone());
        TupleReading {
            cells,
            overlaps: self.board.overlaps.clone(),
            digits,
            lookups,
            groups: self.groups,
            stages: (0..=cells).map(stage).collect(),
            features: self.features,
            scale: self.scale,
        }
    }

    /// See [`stage`].
    pub fn stage(&self, marked: usize) -> usize {
        stage(marked, self.board.grid.cells(), self.stages, self.board.players == 2)
    }

    /// The lowest feature among `index` and its mirror images.
    pub fn canonical(&self, index: usize) -> usize {
        let table = &self.tables[self.tables.partition_point(|table| table.start <= index) - 1];
        let images = table.mirrors.iter().map(|mirror| table.start + self.mirrored(index - table.start, mirror));
        images.fold(index, usize::min)
    }

    /// As [`canonical`](Self::canonical). A mirror moves the move along with the cells.
    pub fn canonical_move(&self, index: usize) -> usize {
        let table = &self.tables[self.tables.partition_point(|table| table.move_start <= index) - 1];
        let (slot, entry) = ((index - table.move_start) / table.entries, (index - table.move_start) % table.entries);
        let image = |mirror @ (symmetry, order): &(usize, Vec<usize>)| {
            let actions = &self.board.symmetries[*symmetry].actions;
            let slot = if self.board.prior == PriorInputs::OwnCell { order[slot] } else { actions[slot].into() };
            table.move_start + slot * table.entries + self.mirrored(entry, mirror)
        };
        table.mirrors.iter().map(image).fold(index, usize::min)
    }

    fn mirrored(&self, mut entry: usize, (symmetry, order): &(usize, Vec<usize>)) -> usize {
        let (radix, planes) = (self.board.radix(), &self.board.symmetries[*symmetry].planes);
        let digit = |&place: &usize| {
            let code = entry % radix;
            entry /= radix;
            self.board.mirrored_code(code, planes) * radix.pow(place as u32)
        };
        order.iter().map(digit).sum()
    }
}

/// Which of `stages` a position is in, when `marked` of its cells are.
///
/// With `two_players`, an even number of stages pairs up by the parity of the marked cells. Where
/// each move adds a piece, that is whose turn it is: the observation hides it, and zugzwang turns on it.
#[inline]
pub fn stage(marked: usize, cells: usize, stages: usize, two_players: bool) -> usize {
    let paired = usize::from(two_players && stages.is_multiple_of(2));
    ((marked.min(cells) * (stages >> paired) / (cells + 1)) << paired) + (marked & paired)
}

/// The feature of each look-up in one position, kept up to date by difference.
#[derive(Clone)]
pub struct Indices {
    digits: Vec<u8>,
    pub features: Vec<u32>,
}

impl Indices {
    /// Those of the position in which every digit is 0.
    pub fn new(tuples: &TupleSet) -> Self {
        let features = tuples.lookups.iter().map(|lookup| lookup.start as u32).collect();
        Self { digits: vec![0; tuples.board.grid.cells()], features }
    }

    #[inline(always)]
    pub fn set(&mut self, cell: usize, digit: u8, tuples: &TupleSet) {
        let change = u32::from(digit).wrapping_sub(std::mem::replace(&mut self.digits[cell], digit).into());
        for &(lookup, power) in &tuples.readers[cell] {
            let feature = &mut self.features[lookup as usize];
            *feature = feature.wrapping_add(power.wrapping_mul(change));
        }
    }

    pub fn follow(&mut self, digits: &[u8], tuples: &TupleSet) {
        for (first, digits) in (0..).step_by(64).zip(digits.chunks(64)) {
            // A mask of the changes spares a branch on each cell, which would often be mispredicted.
            let pairs = digits.iter().zip(&self.digits[first..]).enumerate();
            let changed = pairs.fold(0, |changed, (bit, (new, old))| changed | u64::from(new != old) << bit);
            ones(changed).for_each(|bit| self.set(first + bit, digits[bit], tuples));
        }
    }

    /// As [`follow`](Self::follow), from the planes `old` to `new`, as bitboards that do not overlap.
    pub fn follow_bits(&mut self, old: &[u64], new: &[u64], tuples: &TupleSet) {
        let stride = self.digits.len().div_ceil(64);
        for word in 0..stride {
            let planes = || (0..tuples.board.planes).map(|plane| plane * stride + word);
            for bit in ones(planes().fold(0, |changed, at| changed | (old[at] ^ new[at]))) {
                let digit = planes().position(|at| new[at] >> bit & 1 == 1).map_or(0, |plane| plane as u8 + 1);
                self.set(64 * word + bit, digit, tuples);
            }
        }
    }

    /// The cells whose digit is not 0.
    #[inline]
    pub fn marked(&self) -> usize {
        self.digits.iter().filter(|&&digit| digit != 0).count()
    }

    #[inline(always)]
    pub fn sum(&self, weights: &[i16]) -> i32 {
        self.features.iter().map(|&feature| i32::from(weights[feature as usize])).sum()
    }
}

/// The same shape in every place where it fits, from the top left on.
fn translations(grid: Grid, cells: &[usize]) -> Vec<Vec<usize>> {
    let span = |part: &dyn Fn(&usize) -> usize| {
        cells.iter().map(part).fold((usize::MAX, 0), |(low, high), at| (low.min(at), high.max(at)))
    };
    let ((top, bottom), (left, right)) = (span(&|cell| cell / grid.cols), span(&|cell| cell % grid.cols));
    let fits =
        |corner: &usize| corner / grid.cols + bottom - top < grid.rows && corner % grid.cols + right - left < grid.cols;
    let moved = |corner: usize| cells.iter().map(|cell| cell + corner - (top * grid.cols + left)).collect();
    (0..grid.cells()).filter(fits).map(moved).collect()
}

fn sorted(cells: &[usize]) -> Vec<usize> {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    cells
}
