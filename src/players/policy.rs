//! `policy`: the prior's most likely move, with no search.

use super::guides::{self, REQUIRED_PRIORS, Sources};
use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::{Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random};
use crate::search::{Guidance, softmax};

pub(super) const ABOUT: AboutPlayer =
    AboutPlayer { name: "policy", keys: &["priors", "model", "radius"], settings: &[], seats: &[1, 2] };

pub(super) struct Config {
    sources: Sources,
    radius: usize,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let sources = guides::read(reader, None, Some(REQUIRED_PRIORS))?;
    let radius = reader.radius(2)?;
    reader.deterministic = sources.priors.is_some();
    Ok(Config { sources, radius })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let (guidance, radius) = (self.sources.guidance(game), self.radius);
        PolicyPlayer { game: game.clone(), guidance, radius, moves: Vec::new(), priors: Vec::new() }
    }
}

struct PolicyPlayer<G: Game> {
    game: G,
    guidance: Guidance<G>,
    radius: usize,
    moves: Vec<Action>,
    priors: Vec<f32>,
}

impl<G: Game> Player<G> for PolicyPlayer<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        self.game.nearby_moves(turn.state, self.radius, &mut self.moves);
        // Under the uniform prior any move will do.
        if !self.guidance.has_prior {
            random.shuffle(&mut self.moves);
        }
        self.guidance.logits(turn.state, &self.moves, &mut self.priors);
        self.guidance.check()?;
        Ok(most_likely(&self.moves, &mut self.priors, turn.explain))
    }
}

fn most_likely(moves: &[Action], logits: &mut [f32], explain: bool) -> Decision {
    softmax(logits);
    let mut ranked: Vec<(Action, f32)> = moves.iter().copied().zip(logits.iter().copied()).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut decision = Decision::unexplained(ranked[0].0, explain);
    if explain {
        let report = |(action, prior)| MoveReport { action, prior: Some(prior), ..MoveReport::default() };
        decision.moves = ranked.into_iter().map(report).collect();
    }
    decision
}
