//! Looking at what a training run left.

use std::path::Path;

use tempfile::TempDir;

use crate::command::json;

pub fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

/// The file with a run's newest weights, whether or not they are its model.
pub fn newest(run: &str) -> String {
    let file = Path::new(run).join("newest.safetensors");
    if file.exists() { file.to_str().unwrap().into() } else { run.into() }
}

/// The tensors' bytes, without the header, which holds the time that training took.
pub fn weights(run: &str) -> Vec<u8> {
    let bytes = std::fs::read(run).or_else(|_| std::fs::read(Path::new(run).join("model.safetensors"))).unwrap();
    bytes[8 + u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize..].to_vec()
}

/// The first player's score, or its mean points.
pub fn strength(game: &str, player: &str, opponent: &str) -> f64 {
    let result = json(&["eval", "--game", game, "--player", player, "--player", opponent, "--games", "200"]);
    let first = &result["players"][0];
    first.get("score").unwrap_or(&first["mean_score"]).as_f64().unwrap()
}
