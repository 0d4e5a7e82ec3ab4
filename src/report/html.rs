//! The page and its building blocks. Arguments named `html` are markup; all others are escaped here.

use super::figure::{PLOT_STYLE, Point};
use super::text::{escape, fixed};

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
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title} · Plyground</title>
<style>
{PLOT_STYLE}{style}{extra_style}
</style>
</head>
<body>
<header><p class="brand">Plyground report</p><h1>{title}</h1><p class="note">{subtitle}</p><nav>{links}</nav></header>
<main>
{body}</main>
<footer>Written by Plyground {version}. All intervals are 95%. Each figure also stands in <code>plots/</code> as SVG, CSV
and gnuplot data; <code>gnuplot plot.gpi</code> there makes JPEG and EPS.</footer>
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

/// A table whose rows are made of [`name_cell`]s and other cells.
pub(super) fn table(headings: &[&str], rows_html: impl IntoIterator<Item = String>) -> String {
    let head: String = headings.iter().map(|text| format!("<th scope=\"col\">{}</th>", breakable(text))).collect();
    let body: String = rows_html.into_iter().map(|row| format!("<tr>{row}</tr>\n")).collect();
    format!("<div class=\"scroll\"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>\n")
}

/// The cell that names a row, with a line of detail under it.
pub(super) fn name_cell(name: &str, detail: &str) -> String {
    format!("<th scope=\"row\">{}{}</th>", breakable(name), small(if detail == name { "" } else { detail }))
}

pub(super) fn cell(text: &str) -> String {
    format!("<td>{}</td>", escape(text))
}

pub(super) fn detailed_cell(text: &str, details: &[&str]) -> String {
    format!("<td>{}{}</td>", escape(text), details.iter().copied().map(small).collect::<String>())
}

/// Sentences that qualify the numbers above them.
pub(super) fn remarks(remarks: &[String]) -> String {
    let items: String = remarks.iter().map(|remark| format!("<li>{}</li>", escape(remark))).collect();
    if items.is_empty() { items } else { format!("<ul class=\"remarks\">{items}</ul>") }
}

/// A value over its interval.
pub(super) fn estimate(point: &Point, decimals: usize) -> String {
    let interval = point.interval.map(|[low, high]| format!("{} to {}", fixed(low, decimals), fixed(high, decimals)));
    format!("<b>{}</b>{}", fixed(point.y, decimals), small(&interval.unwrap_or_default()))
}

/// A cell for an [`estimate`]. Given the value that means "level", it is tinted if the interval leaves that out.
pub(super) fn estimate_cell(point: &Point, decimals: usize, level: Option<f64>, detail: &str) -> String {
    let class = match (point.interval, level) {
        (Some([low, _]), Some(level)) if low > level => " class=\"ahead\"",
        (Some([_, high]), Some(level)) if high < level => " class=\"behind\"",
        _ => "",
    };
    format!("<td{class}>{}{}</td>", estimate(point, decimals), small(detail))
}

fn small(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<small>{}</small>", breakable(text)) }
}

/// Escaped text that wraps between the parts of a spec.
fn breakable(text: &str) -> String {
    escape(text).replace(',', ",<wbr>").replace(':', ":<wbr>")
}
