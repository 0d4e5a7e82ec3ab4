//! `plyground games`

use super::Context;
use super::output::table;
use crate::Result;
use crate::jobs::{self, GameListing};

#[derive(serde::Serialize)]
struct Listings {
    games: Vec<GameListing>,
}

pub(super) fn run(context: &Context) -> Result<()> {
    let listings = Listings { games: jobs::list_games(&context.games)? };
    context.show(&listings, |listings| listings.games.iter().map(describe).collect::<Vec<_>>().join("\n"))
}

fn describe(GameListing { about, facts }: &GameListing) -> String {
    let aliases = if about.aliases.is_empty() { String::new() } else { format!(" (or {})", about.aliases.join(", ")) };
    let row = |label: &str, text: String| vec![format!("  {label}"), text];
    let mut rows: Vec<_> = about.keys.iter().map(|&(key, values)| row(key, values.into())).collect();
    rows.extend([
        row("environment", format!("observations {:?}, {} actions", facts.observation_shape, facts.actions)),
        row("heuristics", facts.heuristics.join(", ")),
        row("players", facts.players.join(", ")),
    ]);
    format!("{}{aliases}: {}\n{}", about.name, about.summary, table(&rows, &[0, 1]))
}
