//! The page and its building blocks. Arguments named `html` are markup; all others are escaped here.

use super::CONTENT_POLICY;
use super::text::escape;

/// Every page has this, so it tells ours from a user's file of the same name.
pub(super) const BRAND: &str = r#"<p class="brand">Plyground report</p>"#;

/// The whole document. `sections` are headings with their markup; empty ones are left out.
pub(super) fn page(title: &str, subtitle: &str, extra_style: &str, sections: &[(&str, String)]) -> String {
    let (mut links, mut body) = (String::new(), String::new());
    for (heading, html) in sections.iter().filter(|(_, html)| !html.is_empty()) {
        let id = heading.to_lowercase().replace(' ', "-");
        links += &format!("<a href=\"#{id}\">{heading}</a>");
        body += &format!("<section id=\"{id}\">\n<h2>{heading}</h2>\n{html}</section>\n");
    }
    let (title, subtitle, style) = (escape(title), escape(subtitle), include_str!("page.css"));
    let version = env!("CARGO_PKG_VERSION");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{CONTENT_POLICY}">
<title>{title} · Plyground</title>
<style>
{style}{extra_style}
</style>
</head>
<body>
<header>{BRAND}<h1>{title}</h1><p class="note">{subtitle}</p><nav>{links}</nav></header>
<main>
{body}</main>
<footer>Written by Plyground {version}. All intervals are 95%. Each figure also stands in <code>plots/</code> as SVG, PDF, CSV
and gnuplot data, and each table in <code>tables/</code> as LaTeX and CSV.</footer>
</body>
</html>
"#
    )
}

/// A titled box.
pub(super) fn card(title: &str, note: &str, html: &str) -> String {
    let note = if note.is_empty() { String::new() } else { format!("<p class=\"note\">{}</p>", escape(note)) };
    format!("<div class=\"card\"><h3>{}</h3>{note}\n{html}</div>\n", breakable(title))
}

/// Cards side by side, as many as fit. `narrow` suits boards.
pub(super) fn grid(html: &str, narrow: bool) -> String {
    let class = if narrow { "grid narrow" } else { "grid" };
    if html.is_empty() { String::new() } else { format!("<div class=\"{class}\">\n{html}</div>\n") }
}

/// Markup folded away under a line of text.
pub(super) fn folded(summary: &str, html: &str, open: bool) -> String {
    let open = if open { " open" } else { "" };
    format!("<details{open}><summary>{}</summary>\n{html}</details>\n", escape(summary))
}

/// A paragraph of the class `verdict` or `note`.
pub(super) fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", escape(text))
}

/// Sentences that qualify the numbers above them.
pub(super) fn remarks(remarks: &[String]) -> String {
    let items: String = remarks.iter().map(|remark| format!("<li>{}</li>", escape(remark))).collect();
    if items.is_empty() { items } else { format!("<ul class=\"remarks\">{items}</ul>") }
}

pub(super) fn small(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<small>{}</small>", breakable(text)) }
}

/// Escaped text that wraps between the parts of a spec.
pub(super) fn breakable(text: &str) -> String {
    escape(text).replace(',', ",<wbr>").replace(':', ":<wbr>")
}
