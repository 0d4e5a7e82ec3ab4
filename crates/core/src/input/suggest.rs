//! The wording of errors about names that we do not know.

use crate::Error;

const EXCERPT_CHARS: usize = 80;

/// ``unknown game `othelo`; did you mean `othello`?``
pub fn unknown(what: &str, name: &str, known: &[&str]) -> Error {
    Error::input(format!("unknown {what} `{}`; {}", excerpt(name), advice(name, known)))
}

/// Suggests the nearest of `known`, or lists them all when none is near.
pub fn advice(name: &str, known: &[&str]) -> String {
    let name = excerpt(name).to_lowercase();
    let nearest = known.iter().map(|known| (strsim::damerau_levenshtein(&name, known), known)).min();
    match nearest {
        Some((distance, known)) if distance <= (known.len() / 3).max(1) => format!("did you mean `{known}`?"),
        Some(_) => format!("choose from {}", known.join(", ")),
        None => "there are none to choose from".into(),
    }
}

/// User text, cut to a length that fits a message and with control characters made visible.
pub fn excerpt(text: &str) -> String {
    let mut shown = String::new();
    for (index, c) in text.chars().enumerate() {
        if index == EXCERPT_CHARS {
            shown.push('…');
            break;
        }
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}
