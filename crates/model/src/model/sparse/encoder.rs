//! From a position to a sparse model's inputs.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Design, Input, NetShape};
use crate::Result;
use crate::game::tuples::{default_unit, tuples_within};
use crate::game::{
    Action, Bitboards, GROUPS, Game, HIDDEN, Layout, NARROW, Patterns, Plan, Random, Symmetry, Unit, split_moves,
};

/// Each entry of a tuple is a whole row, and the net can combine short tuples, so the default ones have few.
const TUPLE_ENTRIES: usize = 100;

/// A game's inputs for one design of model, with the scratch of one thread.
pub struct Encoder<G: Game> {
    /// The tables' features, and the accumulator's if it takes any.
    pub patterns: Option<Box<dyn Patterns<G>>>,
    /// `None` in a net with no table.
    pub form: Option<Form>,
    /// The net's other inputs.
    pub bits: Option<BitReader<G>>,
    pub unit: Unit,
    /// The size of a usual output, before the patterns' scale.
    pub gain: f32,
}

/// The sizes of the value's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub tables: usize,
    /// Those of each table.
    pub heads: usize,
    pub features: usize,
    /// The weights of each feature.
    pub width: usize,
}

impl Form {
    fn of<G: Game>(patterns: &dyn Patterns<G>, beside_net: bool) -> Self {
        let Layout { stages, features, dense_head, .. } = patterns.layout();
        let width = if patterns.groups() > 1 { NARROW } else { HIDDEN };
        match dense_head && !beside_net {
            false => Self { tables: stages, heads: 0, features, width: 1 },
            true if patterns.plan().head => Self { tables: 1, heads: stages, features, width },
            true => Self { tables: stages, heads: 1, features, width },
        }
    }

    pub fn stages(self) -> usize {
        self.tables * self.heads.max(1)
    }

    /// See [`Patterns::groups`].
    pub fn groups(self) -> usize {
        if self.width == NARROW { GROUPS } else { 1 }
    }
}

/// Reads the observation and the legal moves as bits.
pub struct BitReader<G: Game> {
    game: G,
    pub shape: NetShape,
    /// `[actions, parts_per_action]`.
    pub parts: Arc<[u32]>,
    bitboards: Option<Bitboards<G>>,
    /// The bits of the last position that was read. Some past [`NetShape::bits`] may be unused.
    words: Vec<u64>,
    observation: Vec<f32>,
    moves: Vec<Action>,
}

impl<G: Game> Encoder<G> {
    /// The inputs of a model with this `net`, or of tables alone.
    ///
    /// # Errors
    /// Sizes past the limits, or a plan that the game refuses.
    pub fn new(game: &G, net: Option<&Design>, plan: &Plan) -> Result<Self> {
        net.map_or(Ok(()), Design::check)?;
        let patterns = match net {
            Some(net) if net.has(Input::Tuples) => Some(tuples_within(game, plan, read_planes(game), TUPLE_ENTRIES)?),
            Some(net) if !net.table && !net.has(Input::Features) => None,
            _ => Some(game.patterns(plan)?),
        };
        let (default_unit, typical) = default_unit(game);
        let unit = patterns.as_ref().map_or(default_unit, |patterns| patterns.layout().unit);
        let gain = match (unit, &patterns) {
            (Unit::Margin { scale }, Some(patterns)) => scale / patterns.scale(&game.start(&mut Random::new(0))),
            (_, Some(_)) => 1.0,
            (_, None) => typical as f32,
        };
        let of_tables = patterns.as_deref().filter(|_| net.is_none_or(|net| net.table));
        let form = of_tables.map(|patterns| Form::of(patterns, net.is_some()));
        let layout = patterns.as_ref().map(|patterns| patterns.layout());
        let bits = net.map(|net| BitReader::new(game, net, layout, gain)).transpose()?;
        Ok(Self { patterns, form, bits, unit, gain })
    }

    /// A copy with fresh scratch, for another thread.
    pub fn fork(&self) -> Self {
        let patterns = self.patterns.as_ref().map(|patterns| patterns.fork());
        let bits = self.bits.as_ref().map(|bits| BitReader::of(&bits.game, bits.shape.clone(), bits.parts.clone()));
        Self { patterns, bits, ..*self }
    }

    pub fn layout(&self) -> Option<Layout> {
        self.patterns.as_ref().map(|patterns| patterns.layout())
    }

    pub fn shape(&self) -> Option<&NetShape> {
        self.bits.as_ref().map(|bits| &bits.shape)
    }
}

/// How many of the observation's planes a net reads.
fn read_planes<G: Game>(game: &G) -> usize {
    game.bitboards().map_or(game.observation_shape()[0], |bitboards| bitboards.planes)
}

impl<G: Game> BitReader<G> {
    fn new(game: &G, design: &Design, layout: Option<Layout>, gain: f32) -> Result<Self> {
        let (observation @ [_, rows, cols], bitboards) = (game.observation_shape(), game.bitboards());
        let parts = action_parts(game);
        let shape = NetShape {
            design: design.clone(),
            observation,
            actions: game.actions(),
            planes: read_planes(game),
            stride: if bitboards.is_some() { (rows * cols).next_multiple_of(64) } else { rows * cols },
            move_planes: bitboards.as_ref().map_or(0, |bitboards| bitboards.move_planes),
            parts: parts.iter().max().map_or(0, |&last| last as usize + 1),
            parts_per_action: parts.len() / game.actions().max(1),
            features: layout.as_ref().filter(|_| design.has_features()).map_or(0, |layout| layout.features),
            table_size: layout.filter(|_| design.table).map_or([0, 0], |layout| [layout.stages, layout.features]),
            by_parity: game.players() == 2,
            gain,
        };
        shape.check().map(|()| Self::of(game, shape, parts.into()))
    }

    fn of(game: &G, shape: NetShape, parts: Arc<[u32]>) -> Self {
        let words = vec![0; shape.bits().max((shape.planes + shape.move_planes) * shape.stride).div_ceil(64)];
        let observation = vec![0.0; shape.observation.iter().product()];
        Self { game: game.clone(), shape, parts, bitboards: game.bitboards(), words, observation, moves: Vec::new() }
    }

    #[inline]
    pub(super) fn mover(&self, state: &G::State) -> usize {
        self.game.to_move(state).map_or(0, |mover| mover.index())
    }

    /// The bits of an unfinished position, and the number of marks in its observation.
    #[inline]
    pub fn read(&mut self, state: &G::State) -> (&[u64], usize) {
        let Self { game, shape, words, .. } = self;
        let observed = shape.observation_words();
        if let Some(bitboards) = &self.bitboards {
            (bitboards.write)(game, state, words);
        } else {
            game.observe(state, &mut self.observation);
            crate::bits::gather(&self.observation, words);
        }
        if shape.move_planes == 0 && words.len() > observed {
            words[observed..].fill(0);
            game.moves(state, &mut self.moves);
            for &action in &self.moves {
                for &part in &self.parts[usize::from(action) * shape.parts_per_action..][..shape.parts_per_action] {
                    words[observed + part as usize / 64] |= 1 << (part % 64);
                }
            }
        }
        let marks = words[..observed].iter().map(|word| word.count_ones() as usize).sum();
        if !shape.design.has(Input::Observation) {
            words[..observed].fill(0);
        }
        (&words[..shape.bits() / 64], marks)
    }

    /// Where each bit goes under a symmetry. Bits that are never set stay where they are.
    pub fn image(&self, symmetry: &Symmetry) -> Vec<u32> {
        let (shape, first_move) = (&self.shape, 64 * self.shape.observation_words());
        let mut image: Vec<u32> = (0..64 * self.words.len() as u32).collect();
        for plane in 0..shape.planes + shape.move_planes {
            let to_plane = if plane < shape.planes { symmetry.planes[plane] } else { plane };
            for (cell, to_cell) in symmetry.cells.iter().enumerate() {
                image[plane * shape.stride + cell] = (to_plane * shape.stride + to_cell) as u32;
            }
        }
        if shape.move_planes == 0 && shape.design.has(Input::Moves) {
            let parts: Vec<&[u32]> = self.parts.chunks(shape.parts_per_action).collect();
            for (from, &action) in parts.iter().zip(&symmetry.actions) {
                for (&from, &to) in from.iter().zip(parts[usize::from(action)]) {
                    image[first_move + from as usize] = first_move as u32 + to;
                }
            }
        }
        image
    }
}

/// Each action's parts. Where moves are named by two places, like `a2a3` or `11-15`, those are the
/// parts, so what the net learns of one cell serves every move from or to it. Otherwise an action is its own part.
fn action_parts<G: Game>(game: &G) -> Vec<u32> {
    let (mut known, mut parts) = (HashMap::new(), Vec::new());
    for action in (0..game.actions()).map(|action| action as Action) {
        let name = game.move_name(action);
        let places = match split_moves(&name).collect::<Vec<_>>()[..] {
            [from, to] => [from, to],
            _ if game.pass() == Some(action) => [&name[..]; 2],
            _ => return (0..game.actions() as u32).collect(),
        };
        for (end, place) in places.into_iter().enumerate() {
            let next = known.len() as u32;
            parts.push(*known.entry((end, place.to_owned())).or_insert(next));
        }
    }
    parts
}
