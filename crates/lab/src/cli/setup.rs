//! The flags that name a game and a position in it.

use crate::jobs::Setup;

#[derive(clap::Args)]
pub(super) struct SetupArgs {
    /// The game, like othello or gomoku:size=10
    #[arg(long)]
    game: String,
    /// Start from this position, in the game's notation
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, like "f5 d6 c3" or f5d6c3
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// The seed of all chance, such as a SameGame board
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl From<SetupArgs> for Setup {
    fn from(SetupArgs { game, position, moves, seed }: SetupArgs) -> Self {
        Self { game, position, moves: moves.unwrap_or_default(), seed }
    }
}
