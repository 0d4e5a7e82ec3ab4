//! Command lines as users type them: by the rules of a POSIX shell, or on Windows with `\` as part of a path.

/// The words of a command. `None` if a quote is left open.
pub(crate) fn split(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_on_windows(command) } else { shlex::split(command) }
}

/// A word as the user's shell must be given it.
pub(crate) fn quote(word: &str) -> String {
    if cfg!(windows) {
        return quote_on_windows(word);
    }
    shlex::Quoter::new().allow_nul(true).quote(word).map_or_else(|_| word.into(), |quoted| quoted.into_owned())
}

/// Backslashes escape nothing. They pass as NULs, which no command can hold.
fn split_on_windows(command: &str) -> Option<Vec<String>> {
    Some(shlex::split(&command.replace('\\', "\0"))?.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Double quotes are the only kind that cmd and PowerShell share. PowerShell alone acts on `$` and a backtick within
/// them, and cmd alone on `%NAME%`, so such a word gets PowerShell's single quotes, in which nothing acts.
fn quote_on_windows(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|symbol| symbol.is_alphanumeric() || r"\/:._-=+".contains(symbol)) {
        word.into()
    } else if word.contains(['$', '`', '%', '"', '“', '”', '„']) {
        let doubled = |symbol: char| std::iter::repeat_n(symbol, 1 + usize::from("'‘’‚‛".contains(symbol)));
        format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
    } else {
        // A program would read a last backslash as escaping the quote.
        format!("\"{word}{}\"", &word[word.trim_end_matches('\\').len()..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_command_keeps_its_backslashes() {
        let words = split_on_windows(r#"'C:\Program Files\edax.exe' -eval data\eval.dat "\\host\a b\" x"#).unwrap();
        assert_eq!(words, [r"C:\Program Files\edax.exe", "-eval", r"data\eval.dat", r"\\host\a b\", "x"]);
        assert_eq!(split_on_windows(r"'C:\open"), None);
    }

    #[test]
    fn a_word_for_a_windows_shell_stays_text() {
        for (word, quoted) in [
            (r"C:\runs\othello-1", r"C:\runs\othello-1"),
            ("alphabeta:depth=4,eval=learned", r#""alphabeta:depth=4,eval=learned""#),
            (r"my runs\", r#""my runs\\""#),
            ("", r#""""#),
            ("Ann's $HOME", "'Ann''s $HOME'"),
        ] {
            assert_eq!(quote_on_windows(word), quoted);
        }
    }
}
