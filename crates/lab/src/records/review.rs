//! A game with a judgement on each move, as `review` prints it and reports draw it.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GameReview {
    /// Its place in the file, from 1.
    pub number: usize,
    /// With its defaults filled in, as is `player`.
    pub game: String,
    /// The player that gave the estimates.
    pub player: String,
    pub name: String,
    pub players: [String; 2],
    /// The first player's, or a single player's points, if the game is over.
    pub margin: Option<i32>,
    #[serde(skip)]
    pub solo: bool,
    /// The start, and the position after each move.
    #[serde(skip)]
    pub positions: Vec<String>,
    /// For each of those, the first player's expected result from −1 to 1, or a single player's
    /// expected total.
    pub graph: Vec<f32>,
    pub moves: Vec<MoveReview>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct MoveReview {
    #[serde(rename = "move")]
    pub name: String,
    pub mover: usize,
    /// The move itself if none is known to be better.
    pub best: String,
    /// For the mover, before the move.
    pub value: f32,
    /// What the move gives away; 0 or more.
    pub loss: f32,
    pub unit: LossUnit,
    /// Whether the values before and after the move are both proved.
    pub exact: bool,
    /// The mover's prospects before and after the move, if the result changed hands here.
    pub swing: Option<[Outcome; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learned: Option<Opinion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handcrafted: Option<Opinion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Loss,
    Draw,
    Win,
}

/// What a move's value and loss count: the game's margin where the player counts in that, and otherwise the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LossUnit {
    Discs,
    Points,
    /// The expected result, from −1 to 1.
    Result,
}

impl LossUnit {
    pub fn of_margin(game: &str) -> Self {
        if is_othello(game) { Self::Discs } else { Self::Points }
    }
}

fn is_othello(game: &str) -> bool {
    game.split(':').next() == Some("othello")
}

/// The move that an evaluation prefers with no search, and its expected result or points for the mover.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Opinion {
    pub best: String,
    pub value: f32,
}

impl GameReview {
    /// The event or the opening, and who played.
    pub fn title(&self) -> String {
        let label = super::label(&self.name, &self.players);
        format!("Game {}{}{label}", self.number, if label.is_empty() { "" } else { ", " })
    }

    /// The result, the last move at which it changed hands, and the worst move.
    pub fn summary(&self) -> String {
        [Some(self.result()), self.last_swing(), self.worst_move()].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn result(&self) -> String {
        match self.margin {
            None => "The game is not over.".into(),
            Some(points) if self.solo => format!("It ends with {points} points."),
            Some(0) => "It is a draw.".into(),
            Some(margin) => {
                let by = if margin.abs() > 1 { format!(" by {}", margin.abs()) } else { String::new() };
                let discs = self.discs().unwrap_or_default();
                format!("The {} player wins{by}{discs}.", if margin > 0 { "first" } else { "second" })
            }
        }
    }

    /// Why Othello's margin is more than the discs on the board show, if it is.
    fn discs(&self) -> Option<String> {
        let (board, _) = self.positions.last().filter(|_| is_othello(&self.game))?.split_once(' ')?;
        let [black, white, empty] = ['X', 'O', '-'].map(|symbol| board.matches(symbol).count());
        let cells = match empty {
            0 => return None,
            1 => "the empty cell goes".into(),
            _ => format!("the {empty} empty cells go"),
        };
        Some(format!(": {} to {}, and {cells} to the winner", black.max(white), black.min(white)))
    }

    fn worst_move(&self) -> Option<String> {
        // Losses in two units are compared by the fall in the expected result.
        let one_unit = self.moves.iter().all(|played| played.unit == self.moves[0].unit);
        let fall =
            |ply: usize| if one_unit { self.moves[ply].loss } else { (self.graph[ply] - self.graph[ply + 1]).abs() };
        let losing = (0..self.moves.len()).filter(|&ply| self.moves[ply].loss > 0.0);
        let Some(ply) = losing.min_by(|&a, &b| fall(b).total_cmp(&fall(a))) else {
            return (!self.moves.is_empty()).then(|| "No move is known to lose anything.".into());
        };
        let played = &self.moves[ply];
        let by = if self.solo { "" } else { [" by the first player", " by the second player"][played.mover] };
        let (name, about) = (&played.name, if played.exact { "" } else { "about " });
        Some(format!(
            "The worst move is move {}, {name}{by}, which loses {about}{} against {}.",
            ply + 1,
            played.loss_text(),
            played.best
        ))
    }

    fn last_swing(&self) -> Option<String> {
        let (ply, MoveReview { name, best, exact, .. }) =
            self.moves.iter().enumerate().rfind(|(_, played)| played.swing.is_some())?;
        Some(format!(
            "The result last changed hands at move {}, {name}, where {best} was better ({}).",
            ply + 1,
            if *exact { "proved" } else { "an estimate" }
        ))
    }
}

impl MoveReview {
    /// Like `win to loss`, or nothing.
    pub fn swing_text(&self) -> String {
        let words = if self.exact { ["loss", "draw", "win"] } else { ["behind", "even", "ahead"] };
        self.swing.map(|swing| swing.map(|outcome| words[outcome as usize]).join(" to ")).unwrap_or_default()
    }

    /// Like `4 discs`.
    pub fn loss_text(&self) -> String {
        let loss = format!("{:.*}", self.decimals(), self.loss);
        let plural = if loss == "1" { "" } else { "s" };
        match self.unit {
            LossUnit::Discs => format!("{loss} disc{plural}"),
            LossUnit::Points => format!("{loss} point{plural}"),
            LossUnit::Result => format!("{loss} in expected result (from −1 to 1)"),
        }
    }

    /// The decimals that its numbers deserve.
    pub fn decimals(&self) -> usize {
        if self.exact { 0 } else { 2 }
    }
}
