//! A drawing as SVG. A file has only plain attributes, which every SVG reader knows.

use super::drawing::{Anchor, At, Drawing, Mark, Paint, Shape};
use crate::report::text::escape;

/// A file of its own, on white.
pub(in crate::report) fn file(drawing: &Drawing, title: &str) -> String {
    let ([x, y], [width, height]) = (drawing.corner, drawing.size);
    let plain = |attribute: &str, paint: Paint| format!(r##"{attribute}="#{:06x}""##, paint.on_white());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0}\" height=\"{:.0}\" {}>\n<title>{}</title>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width:.0}\" height=\"{height:.0}\" fill=\"#ffffff\"/>\n{}\n</svg>\n",
        width * 1.5,
        height * 1.5,
        frame(drawing),
        escape(title),
        drawing.marks.iter().map(|mark| element(mark, &plain)).collect::<String>()
    )
}

/// An element for the page, in the colours of its light or dark theme.
pub(super) fn inline(drawing: &Drawing, title: &str) -> String {
    let themed = |attribute: &str, paint: Paint| {
        let variable = match paint {
            Paint::Paper => "paper".into(),
            Paint::Ink => "ink".into(),
            Paint::Muted => "muted".into(),
            Paint::Rule => "rule".into(),
            Paint::Axis => "axis".into(),
            Paint::Series(index) => format!("s{}", index % super::COLOURS),
        };
        format!(r#"style="{attribute}:var(--{variable})""#)
    };
    let marks: String = drawing.marks.iter().map(|mark| element(mark, &themed)).collect();
    format!(r#"<svg class="plot" {} role="img" aria-label="{}">{marks}</svg>"#, frame(drawing), escape(title))
}

fn frame(Drawing { corner: [x, y], size: [width, height], .. }: &Drawing) -> String {
    let font = "Helvetica, Arial, sans-serif";
    format!(
        r#"viewBox="{x} {y} {width:.0} {height:.0}" font-family="{font}" stroke-linecap="round" stroke-linejoin="round""#
    )
}

fn element(mark: &Mark, colour: &dyn Fn(&str, Paint) -> String) -> String {
    let path = |points: &[At]| points.iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect::<Vec<_>>().join("L");
    let mut content = if mark.tip.is_empty() { String::new() } else { format!("<title>{}</title>", escape(&mark.tip)) };
    let (tag, attributes) = match &mark.shape {
        Shape::Line { points, width, dashes } => {
            let dashes = dashes.map(|[on, off]| format!(r#" stroke-dasharray="{on} {off}""#)).unwrap_or_default();
            ("path", format!(r#"d="M{}" fill="none" stroke-width="{width}"{dashes}"#, path(points)))
        }
        Shape::Area(points) => ("path", format!(r#"d="M{}z""#, path(points))),
        Shape::Disc([x, y], radius) => ("circle", format!(r#"cx="{x:.1}" cy="{y:.1}" r="{radius:.1}""#)),
        Shape::Text { at: [x, y], text, size, anchor } => {
            content += &escape(text);
            let placing = match anchor {
                Anchor::Start => String::new(),
                Anchor::Middle => r#" text-anchor="middle""#.into(),
                Anchor::End => r#" text-anchor="end""#.into(),
                Anchor::Upwards => format!(r#" text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#),
            };
            ("text", format!(r#"x="{x:.1}" y="{y:.1}" font-size="{size}"{placing}"#))
        }
    };
    let colour = colour(if let Shape::Line { .. } = mark.shape { "stroke" } else { "fill" }, mark.paint);
    let opacity = if mark.opacity < 1.0 { format!(r#" opacity="{:.2}""#, mark.opacity) } else { String::new() };
    let end = if content.is_empty() { "/>".into() } else { format!(">{content}</{tag}>") };
    format!("<{tag} {attributes} {colour}{opacity}{end}")
}
