//! `montecarlo`: the move whose playouts go best, with no tree.

use super::catalog::Recipe;
use super::guides::PRIORS;
use super::settings::{MOST_SIMS, Settings};
use super::timing::Pace;
use super::{AboutPlayer, Catalog, Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random, Value};
use crate::search::{Budget, Meter, Playouts, banked, outcome, softmax};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "montecarlo",
    keys: &["playouts", "sims", "nodes", "time", "priors", "model", "radius"],
    summary: "flat Monte-Carlo: playouts after each legal move, or sims spread over the turn",
    seats: &[1, 2],
};

const PLAYOUTS: u64 = 200;

pub(super) fn read<G: Game>(catalog: &Catalog<G>, settings: &mut Settings) -> Result<Recipe<G>> {
    let game = catalog.game().clone();
    if settings.typed.text("playouts").and(settings.typed.text("sims")).is_some() {
        return Err(settings.typed.error("both `playouts` and `sims`", "keep one"));
    }
    let each = settings.optional("playouts", 1..=MOST_SIMS)?;
    let pace = settings.pace(Budget::default())?;
    if each.is_none() && !pace.given && !settings.is_timed(&pace) {
        settings.show("playouts", PLAYOUTS);
    }
    let priors = catalog.guides(settings, None, Some(PRIORS))?.priors;
    let radius = settings.radius(game.has_radius(), if priors.is_some() { 2 } else { 0 })?;
    Ok(Recipe::new(false, move || {
        let playouts = Playouts::new(priors.as_ref().map(|priors| priors.policy(&game)), radius);
        MonteCarlo { game: game.clone(), playouts, pace, each, radius }
    }))
}

struct MonteCarlo<G: Game> {
    game: G,
    playouts: Playouts<G>,
    pace: Pace,
    /// The playouts after each move, if the spec says.
    each: Option<u64>,
    radius: usize,
}

/// A move's playouts so far.
struct Tally {
    action: Action,
    prior: f32,
    playouts: u64,
    total: f64,
}

impl<G: Game> Player<G> for MonteCarlo<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        let (game, budget) = (&self.game, self.pace.for_turn(&self.game, turn));
        let mut meter = Meter::new(&budget, turn.stop);
        let mover = game.to_move(turn.state).expect("the position is unfinished");
        let (mut moves, mut logits) = (Vec::new(), Vec::new());
        game.nearby_moves(turn.state, self.radius, &mut moves);
        self.playouts.logits(turn.state, &moves, &mut logits);
        let mut tallies = likeliest_first(&moves, &mut logits, random);
        let each = self.each.or((budget == Budget::default()).then_some(PLAYOUTS));
        let sims = each.map(|each| each * moves.len() as u64).or(budget.sims).unwrap_or(u64::MAX);
        for (index, _) in (0..tallies.len()).cycle().zip(0..sims) {
            let (tally, mut state) = (&mut tallies[index], turn.state.clone());
            game.play(&mut state, tally.action);
            let plies = 1 + self.playouts.run(game, &mut state, random);
            tally.playouts += 1;
            tally.total += f64::from(outcome(game, &state, mover));
            if !meter.spend(plies) {
                break;
            }
        }
        turn.stop.check()?;
        Ok(Decision { nodes: meter.nodes(), ..decide(&tallies, banked(game, turn.state), turn.explain) })
    }
}

/// This order decides who gets the odd playouts, and breaks ties.
fn likeliest_first(moves: &[Action], logits: &mut [f32], random: &mut Random) -> Vec<Tally> {
    softmax(logits);
    let tally = |(&action, &prior): (&Action, &f32)| Tally { action, prior, playouts: 0, total: 0.0 };
    let mut tallies: Vec<Tally> = moves.iter().zip(&*logits).map(tally).collect();
    random.shuffle(&mut tallies);
    tallies.sort_by(|a, b| b.prior.total_cmp(&a.prior));
    tallies
}

fn decide(tallies: &[Tally], banked: f32, explain: bool) -> Decision {
    let report = |tally: &Tally| MoveReport {
        action: tally.action,
        value: (tally.playouts > 0).then(|| Value((tally.total / tally.playouts as f64) as f32 - banked)),
        prior: Some(tally.prior),
        visits: Some(tally.playouts),
    };
    let mut moves: Vec<MoveReport> = tallies.iter().map(report).collect();
    moves.sort_by(MoveReport::by_value);
    let (best, playouts) = (moves[0], tallies.iter().map(|tally| tally.playouts).sum());
    let moves = if explain { moves } else { Vec::new() };
    Decision { value: best.value, depth: 1, playouts, moves, ..Decision::unexplained(best.action, explain) }
}
