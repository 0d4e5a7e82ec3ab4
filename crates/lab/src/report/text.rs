//! Users' text, made fit for a figure or a table.

/// `text` with every control character, line breaks included, as a space.
pub(super) fn one_line(text: &str) -> String {
    // XML forbids the last two outright.
    let unfit = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    text.replace(unfit, " ")
}

/// At most `most` characters of `text`. The middle goes, since specs and paths differ at their ends.
pub(super) fn shorten(text: &str, most: usize) -> String {
    let chars: Vec<char> = text.chars().collect();
    if chars.len() <= most {
        return text.to_owned();
    }
    let tail = (most - 1) / 3;
    chars[..most - 1 - tail].iter().chain(&['…']).chain(&chars[chars.len() - tail..]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_keep_both_ends() {
        assert_eq!(shorten("alphabeta:dépth=4", 10), "alphab…h=4");
    }
}
