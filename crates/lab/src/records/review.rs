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
    /// For the mover, before the move: a margin or points where the player counts in those, and
    /// otherwise an expected result.
    pub value: f32,
    /// What the move gives away, in the same unit; 0 or more.
    pub loss: f32,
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

    /// The result, and the last move at which it changed hands.
    pub fn summary(&self) -> String {
        let result = match self.margin {
            None => "The game is not over.".into(),
            Some(points) if self.solo => format!("It ends with {points} points."),
            Some(0) => "It is a draw.".into(),
            Some(margin) => {
                let by = if margin.abs() > 1 { format!(" by {}", margin.abs()) } else { String::new() };
                format!("The {} player wins{by}.", if margin > 0 { "first" } else { "second" })
            }
        };
        match self.moves.iter().enumerate().rfind(|(_, played)| played.swing.is_some()) {
            None => result,
            Some((ply, MoveReview { name, best, exact, .. })) => format!(
                "{result} The result last changed hands at move {}, {name}, where {best} was better ({}).",
                ply + 1,
                if *exact { "proved" } else { "an estimate" }
            ),
        }
    }
}

impl MoveReview {
    /// Like `win to loss`, or nothing.
    pub fn swing_text(&self) -> String {
        let words = if self.exact { ["loss", "draw", "win"] } else { ["behind", "even", "ahead"] };
        self.swing.map(|swing| swing.map(|outcome| words[outcome as usize]).join(" to ")).unwrap_or_default()
    }

    /// The decimals that its numbers deserve.
    pub fn decimals(&self) -> usize {
        if self.exact { 0 } else { 2 }
    }
}
