//! The page and its building blocks. maud escapes whatever is not already [`Markup`].

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::replay::{CONTENT_POLICY, Replays};

/// Every page has this, so it tells ours from a user's file of the same name.
pub(super) fn brand() -> Markup {
    html! { p.brand { "Plyground report" } }
}

/// The whole document. `sections` are headings with their contents; empty ones are left out.
pub(super) fn document(
    title: &str,
    subtitle: &str,
    replays: &Replays,
    sections: &[(impl AsRef<str>, Markup)],
) -> String {
    let shown = || sections.iter().filter(|(_, body)| !body.0.is_empty()).map(|(name, body)| (name.as_ref(), body));
    let id = |heading: &str| heading.to_lowercase().replace(' ', "-");
    html! {
        (DOCTYPE) html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                title { (title) " · Plyground" }
                style { (PreEscaped(include_str!("page.css"))) (replays.style()) }
            }
            body {
                header {
                    (brand()) h1 { (title) } p.note { (subtitle) }
                    nav { @for (heading, _) in shown() { a href={ "#" (id(heading)) } { (heading) } } }
                }
                main { @for (heading, body) in shown() { section id=(id(heading)) { h2 { (heading) } (body) } } }
                footer {
                    "Written by Plyground " (env!("CARGO_PKG_VERSION")) ". All intervals are 95%. Each figure also "
                    "stands in " code { "plots/" } " as SVG, PDF, CSV and gnuplot data, and each table in "
                    code { "tables/" } " as LaTeX and CSV."
                }
            }
        }
    }
    .into_string()
}

/// A titled box.
pub(super) fn card(title: &str, note: &str, body: Markup) -> Markup {
    html! { .card { h3 { (breakable(title)) } @if !note.is_empty() { p.note { (note) } } (body) } "\n" }
}

/// Cards side by side, as many as fit. `narrow` suits boards.
pub(super) fn grid(cards: impl IntoIterator<Item = Markup>, narrow: bool) -> Markup {
    let cards = html! { @for card in cards { (card) } };
    html! { @if !cards.0.is_empty() { .grid.narrow[narrow] { (cards) } } }
}

/// Sentences that qualify the numbers above them.
pub(super) fn remarks(remarks: &[String]) -> Markup {
    html! { @if !remarks.is_empty() { ul.remarks { @for remark in remarks { li { (remark) } } } } }
}

/// Text that wraps between the parts of a spec.
pub(super) fn breakable(text: &str) -> Markup {
    html! { @for part in text.split_inclusive([',', ':']) { (part) @if part.ends_with([',', ':']) { wbr; } } }
}
