//! Samples as a learner takes them: the model's inputs with their targets, packed flat.

use crate::game::{Action, Feature};

/// The examples from some games. What the features stand for is up to the kind of model.
#[derive(Default)]
pub struct Examples {
    pub games: u64,
    pub values: Vec<ValueExample>,
    /// With `targets.refresh`, one for each of `values`. A game's examples then run from its end to its start.
    pub traces: Vec<Trace>,
    /// Each is a position's candidate moves. All are legal, so no illegal move counts in the loss.
    pub priors: Vec<Span>,
    pub features: Vec<Feature>,
    pub moves: Vec<MoveTarget>,
    /// Those that were played, in the game's notation. Only shards need them.
    pub positions: Vec<String>,
}

/// A part of one of the vectors in [`Examples`].
#[derive(Clone, Copy, Default)]
pub struct Span(pub u32, pub u32);

pub struct ValueExample {
    pub features: Span,
    pub stage: usize,
    /// What the model's output should be, for the player to move. Where the output is a logit,
    /// what its tanh should be.
    pub target: f32,
}

/// What a learner needs to bring a λ-return up to date with its own weights.
#[derive(Clone, Copy)]
pub struct Trace {
    /// The output of the model that played the game, if it is known.
    pub estimate: Option<f32>,
    /// Whether the target draws on no other example.
    pub is_last: bool,
}

pub struct MoveTarget {
    pub features: Span,
    /// The targets of a position's moves add up to 1.
    pub probability: f32,
}

/// What a learner counts on in its examples, for checking those that a checkpoint holds.
pub struct Limits {
    /// Stages, and the indices of the features of positions and of moves, are below these.
    pub stages: usize,
    pub features: usize,
    pub move_features: usize,
    /// Whether each value has the prior of the same position beside it.
    pub paired: bool,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self(start as u32, end as u32)
    }

    #[inline(always)]
    pub fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.0 as usize..self.1 as usize]
    }
}

impl Examples {
    pub fn shrink_to_fit(&mut self) {
        self.values.shrink_to_fit();
        self.priors.shrink_to_fit();
        self.features.shrink_to_fit();
        self.moves.shrink_to_fit();
    }

    /// The memory that the examples take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
            + size_of_val(&self.traces[..])
            + size_of_val(&self.priors[..])
            + size_of_val(&self.features[..])
            + size_of_val(&self.moves[..])
    }

    /// Adds a prior in which each move's one feature is its action.
    pub fn add_actions(&mut self, prior: &[(Action, f32)]) {
        self.priors.push(Span::new(self.moves.len(), self.moves.len() + prior.len()));
        for &(action, probability) in prior {
            self.moves
                .push(MoveTarget { features: Span::new(self.features.len(), self.features.len() + 1), probability });
            self.features.push(Feature::new(action.into()));
        }
    }

    /// The actions of a prior that [`add_actions`](Self::add_actions) added, with their probabilities.
    #[inline]
    pub fn actions(&self, prior: usize) -> impl Iterator<Item = (usize, f32)> {
        let moves = self.priors[prior].of(&self.moves).iter();
        moves.filter_map(|target| Some((target.features.of(&self.features).first()?.index(), target.probability)))
    }

    /// Whether every index is in range.
    pub fn fit(&self, limits: &Limits) -> bool {
        let range = |Span(start, end): Span| start as usize..end as usize;
        let below = |span: Span, limit: usize| {
            self.features.get(range(span)).is_some_and(|features| features.iter().all(|one| one.index() < limit))
        };
        self.values.iter().all(|value| value.stage < limits.stages && below(value.features, limits.features))
            && self.moves.iter().all(|target| below(target.features, limits.move_features))
            && self.priors.iter().all(|&moves| self.moves.get(range(moves)).is_some())
            && (!limits.paired || self.priors.len() == self.values.len())
    }
}
