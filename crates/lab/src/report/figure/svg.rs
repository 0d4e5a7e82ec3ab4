//! A drawing as SVG. A file has only plain attributes, which every SVG reader knows.

use maud::{Markup, html};

use super::drawing::{Anchor, At, Drawing, Geometry, Mark, Paint};
use crate::report::text::one_line;

const FONT: &str = "Helvetica, Arial, sans-serif";

/// A file of its own, on white.
pub(in crate::report) fn file(drawing: &Drawing, title: &str) -> String {
    let ([x, y], [width, height]) = (drawing.corner, drawing.size.map(f64::round));
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width * 1.5) height=(height * 1.5) viewBox=(view_box(drawing)) {
            title { (one_line(title)) }
            rect x=(x) y=(y) width=(width) height=(height) fill="#ffffff" {}
            (marks(drawing, |paint| format!("#{:06x}", paint.on_white())))
        }
    };
    svg.into_string() + "\n"
}

/// An element for the page, in the colours of its light or dark theme.
pub(super) fn inline(drawing: &Drawing, title: &str) -> Markup {
    let themed = |paint| match paint {
        Paint::Series(index) => format!("var(--s{})", index % super::COLOURS),
        named => format!("var(--{named:?})").to_lowercase(),
    };
    html! { svg.plot viewBox=(view_box(drawing)) role="img" aria-label=(title) { (marks(drawing, themed)) } }
}

fn view_box(Drawing { corner: [x, y], size: [width, height], .. }: &Drawing) -> String {
    format!("{x} {y} {width:.0} {height:.0}")
}

fn marks(drawing: &Drawing, colour: fn(Paint) -> String) -> Markup {
    html! {
        g font-family=(FONT) stroke-linecap="round" stroke-linejoin="round" {
            @for mark in &drawing.marks { (element(mark, &colour(mark.paint))) }
        }
    }
}

fn element(mark: &Mark, colour: &str) -> Markup {
    let tenths = |number: &f64| format!("{number:.1}");
    let path = |points: &[At]| points.iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect::<Vec<_>>().join("L");
    let opacity = (mark.opacity < 1.0).then(|| format!("{:.2}", mark.opacity));
    let tip = html! { @if !mark.tip.is_empty() { title { (one_line(&mark.tip)) } } };
    match &mark.shape {
        Geometry::Line { points, width, dashes } => html! {
            path d={ "M" (path(points)) } fill="none" stroke=(colour) stroke-width=(width) opacity=[opacity]
                stroke-dasharray=[dashes.map(|[on, off]| format!("{on} {off}"))] { (tip) }
        },
        Geometry::Area(points) => html! { path d={ "M" (path(points)) "z" } fill=(colour) opacity=[opacity] { (tip) } },
        Geometry::Disc([x, y], radius) => html! {
            circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(radius)) fill=(colour) opacity=[opacity] { (tip) }
        },
        Geometry::Text { at: [x, y], text, size, anchor } => html! {
            @let side = (*anchor != Anchor::Start).then_some(if *anchor == Anchor::End { "end" } else { "middle" });
            @let turn = (*anchor == Anchor::Upwards).then(|| format!("rotate(-90 {x:.1} {y:.1})"));
            text x=(tenths(x)) y=(tenths(y)) font-size=(size) text-anchor=[side] transform=[turn] fill=(colour) { (text) }
        },
    }
}
