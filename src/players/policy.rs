//! `policy`: the prior's most likely move, with no search.

use super::catalog::Recipe;
use super::guides::REQUIRED_PRIORS;
use super::settings::Settings;
use super::{AboutPlayer, Catalog, Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Policy, Random};
use crate::search::softmax;

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "policy",
    keys: &["priors", "model", "radius"],
    summary: "the prior's most likely move, with no search",
    seats: &[1, 2],
};

pub(super) fn read<G: Game>(catalog: &Catalog<G>, settings: &mut Settings) -> Result<Recipe<G>> {
    let game = catalog.game().clone();
    let priors = catalog.guides(settings, None, Some(REQUIRED_PRIORS))?.priors;
    let radius = settings.radius(game.has_radius(), 2)?;
    Ok(Recipe::new(priors.is_some(), move || PolicyPlayer {
        game: game.clone(),
        policy: priors.as_ref().map(|priors| priors.policy(&game)),
        radius,
        moves: Vec::new(),
        priors: Vec::new(),
    }))
}

struct PolicyPlayer<G: Game> {
    game: G,
    /// `None` for the uniform prior, under which any move will do.
    policy: Option<Box<dyn Policy<G>>>,
    radius: usize,
    moves: Vec<Action>,
    priors: Vec<f32>,
}

impl<G: Game> Player<G> for PolicyPlayer<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        self.game.nearby_moves(turn.state, self.radius, &mut self.moves);
        match &mut self.policy {
            Some(policy) => policy.logits(turn.state, &self.moves, &mut self.priors),
            None => {
                random.shuffle(&mut self.moves);
                self.priors = vec![0.0; self.moves.len()];
            }
        }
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
