//! What a pattern model looks at: sparse features of positions and of moves.

use serde::{Deserialize, Serialize};

use super::{Action, Game, Unit};
use crate::portable::PortableFeatures;

/// The width of the accumulator in models that have a dense head.
pub const HIDDEN: usize = 32;

/// One feature's quantised contribution to the accumulator.
pub type Row = [i16; HIDDEN];

/// A dense head may instead read this many narrower accumulators; see [`Patterns::groups`].
pub const GROUPS: usize = 4;
/// The width of each of those.
pub const NARROW: usize = 16;

/// An active feature: an index into a table of weights, and how many times it occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature(u32);

impl Feature {
    /// Indices are below this.
    pub const LIMIT: usize = 1 << 24;

    /// A feature that occurs once.
    #[inline]
    pub fn new(index: usize) -> Self {
        Self::times(index, 1)
    }

    /// A feature that occurs `count` times.
    #[inline]
    pub fn times(index: usize, count: u8) -> Self {
        debug_assert!(index < Self::LIMIT);
        Self((index as u32) << 8 | u32::from(count))
    }

    /// The index of its weight.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// How many times its weight is added.
    #[inline]
    pub fn count(self) -> u8 {
        self.0 as u8
    }
}

/// Everything that decides what a model's features are. It is stored with the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The spec of the game that the model was, or is about to be, trained on.
    pub game: String,
    /// That game's [`rules_checksum`](super::Game::rules_checksum).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    /// The number of game stages, each with weights of its own; `None` leaves it to the game.
    pub stages: Option<usize>,
    /// Tuples of cells by name, without their symmetric images; none leaves them to the game.
    pub tuples: Vec<Vec<String>>,
    /// In a game with several sets of features of its own, the name of one; `None` is the game's first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub features: Option<String>,
    /// Sets of planes that mark one cell together. In tuples, each has a code of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overlaps: Vec<Vec<usize>>,
    /// If set, the prior reads only the tuples of at most this many cells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prior_cells: Option<usize>,
    /// Whether each tuple is also read wherever else on the board it fits, with the same weights.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sliding: bool,
    /// Whether the tuples feed a dense head for each stage, out of one table of rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub head: bool,
    /// Whether the model values afterstates: the positions just after a move, before any dice are rolled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub afterstates: bool,
    /// Whether `overlaps` and `prior_cells` are still to be chosen. They are not in a stored plan, nor in that of a
    /// config of version 1, which had neither.
    #[serde(skip)]
    pub is_new: bool,
}

impl Plan {
    /// The plan that leaves every choice to the game with this spec.
    pub fn new(game: impl Into<String>) -> Self {
        Self {
            game: game.into(),
            rules_checksum: None,
            stages: None,
            tuples: Vec::new(),
            features: None,
            overlaps: Vec::new(),
            prior_cells: None,
            sliding: false,
            head: false,
            afterstates: false,
            is_new: true,
        }
    }

    /// Whether the two make the same choices of stages and tuples.
    pub fn has_tuples_of(&self, other: &Self) -> bool {
        (self.stages, &self.tuples, &self.overlaps, self.prior_cells, self.sliding, self.head)
            == (other.stages, &other.tuples, &other.overlaps, other.prior_cells, other.sliding, other.head)
    }
}

/// The sizes and meaning of a pattern model's tables.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// Value weights come in this many independent sets; see [`Patterns::stage`].
    pub stages: usize,
    /// The indices of a position's features are below this.
    pub features: usize,
    /// The indices of a move's features are below this.
    pub move_features: usize,
    /// Whether features add up in an accumulator with a dense head, or straight into the value.
    pub dense_head: bool,
    /// What the value means.
    pub unit: Unit,
}

/// A game's features, with the scratch that computes them. Each thread has its own.
///
/// Features are seen from the side of the player to move, in unfinished positions.
pub trait Patterns<G: Game>: Send + Sync {
    /// The sizes of the tables.
    fn layout(&self) -> Layout;

    /// The plan with the game's choices filled in, so that a stored model outlives its defaults.
    fn plan(&self) -> Plan;

    /// A copy with fresh scratch, for another thread.
    fn fork(&self) -> Box<dyn Patterns<G>>;

    /// Appends the features of `state` to `out`.
    fn features(&mut self, state: &G::State, out: &mut Vec<Feature>);

    /// Appends to `out` the features of each of `moves` in turn, which are legal in `state`, and
    /// after each move the length of `out` to `ends`.
    fn move_features(&mut self, state: &G::State, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>);

    /// Which set of value weights applies.
    fn stage(&self, _state: &G::State) -> usize {
        0
    }

    /// Appends the [`features`](Self::features), and returns the [`stage`](Self::stage). Write it where the two share work.
    fn features_and_stage(&mut self, state: &G::State, out: &mut Vec<Feature>) -> usize {
        self.features(state, out);
        self.stage(state)
    }

    /// 1, or under [`Plan::head`] also [`GROUPS`]. The features are then listed in that many runs of one length, such as
    /// one for each corner. Each run has an accumulator of its own, and the head's outputs for them are added.
    fn groups(&self) -> usize {
        1
    }

    /// What the model's output is multiplied by to give the value. It lets one set of weights
    /// serve positions whose values differ by orders of magnitude.
    fn scale(&self, _state: &G::State) -> f32 {
        1.0
    }

    /// The lowest index among the mirror images of a value feature. They all share its weight.
    fn canonical(&self, index: usize) -> usize {
        index
    }

    /// As [`canonical`](Self::canonical), for the features of moves.
    fn canonical_move(&self, index: usize) -> usize {
        index
    }

    /// A faster way to the sum of `weights` over the features of `state`, if the game has one.
    fn sum(&mut self, _state: &G::State, _weights: &[i16]) -> Option<i32> {
        None
    }

    /// A faster way to the sum of `rows` over the features of `state`, if the game has one. It may
    /// be incremental: a game with one stage gets the same `rows` in every call.
    fn accumulate(&mut self, _state: &G::State, _rows: &[Row]) -> Option<[i32; HIDDEN]> {
        None
    }

    /// As [`accumulate`](Self::accumulate), for each of the [`groups`](Self::groups). Any 32 of `rows` fit the sum's type.
    fn accumulate_groups(&mut self, _state: &G::State, _rows: &[[i16; NARROW]]) -> Option<[[i16; NARROW]; GROUPS]> {
        None
    }

    /// A faster way to append, for each of `moves`, the sum of `weights` over its features. It says whether the game has one.
    fn move_sums(&mut self, _state: &G::State, _moves: &[Action], _weights: &[i16], _sums: &mut Vec<f32>) -> bool {
        false
    }

    /// How an export finds these features in an observation. With `None`, the ONNX graph takes the
    /// features as its input.
    fn portable(&self) -> Option<Box<dyn PortableFeatures>> {
        None
    }
}
