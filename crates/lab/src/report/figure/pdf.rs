//! A drawing as a PDF of one page, with its text in Helvetica, which every reader has.

use std::collections::BTreeSet;

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

use super::drawing::{Anchor, At, Drawing, Geometry, Mark, helvetica_width};

/// Makes a plot about as wide as a page's text.
const POINTS_PER_UNIT: f32 = 0.75;
const FONT: Name = Name(b"F");

pub(in crate::report) fn file(drawing: &Drawing) -> Vec<u8> {
    let [[x, y], [width, height]] = [drawing.corner, drawing.size].map(|at| at.map(|n| n as f32 * POINTS_PER_UNIT));
    let percent = |mark: &Mark| (mark.opacity * 100.0).round() as u8;
    let mut content = Content::new();
    // A PDF's y runs upwards.
    content.transform([POINTS_PER_UNIT, 0.0, 0.0, -POINTS_PER_UNIT, -x, y + height]);
    content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
    for mark in &drawing.marks {
        let [_, red, green, blue] = mark.paint.on_white().to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        content.set_parameters(Name(format!("O{}", percent(mark)).as_bytes()));
        content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        paint(&mut content, &mark.shape);
    }

    let (mut pdf, [catalog, pages, page_id, font, stream]) = (Pdf::new(), [1, 2, 3, 4, 5].map(Ref::new));
    // Later versions make older LaTeX installations warn.
    pdf.set_version(1, 4);
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page_id]).count(1);
    let mut page = pdf.page(page_id);
    page.media_box(Rect::new(0.0, 0.0, width, height)).parent(pages).contents(stream);
    let mut resources = page.resources();
    resources.fonts().pair(FONT, font);
    let mut states = resources.ext_g_states();
    for percent in drawing.marks.iter().map(percent).collect::<BTreeSet<u8>>() {
        let (name, opacity) = (format!("O{percent}"), f32::from(percent) / 100.0);
        states.insert(Name(name.as_bytes())).dict().pair(Name(b"ca"), opacity).pair(Name(b"CA"), opacity);
    }
    states.finish();
    resources.finish();
    page.finish();
    pdf.type1_font(font).base_font(Name(b"Helvetica")).encoding_predefined(Name(b"WinAnsiEncoding"));
    pdf.stream(stream, &content.finish());
    pdf.finish()
}

fn paint(content: &mut Content, shape: &Geometry) {
    match shape {
        Geometry::Line { points, width, dashes } => {
            content.set_line_width(*width as f32);
            content.set_dash_pattern(dashes.iter().flatten().map(|&length| length as f32), 0.0);
            trace(content, points).stroke();
        }
        Geometry::Area(points) => drop(trace(content, points).fill_nonzero()),
        // PDF has no circle, but a line of no length with round ends is one.
        Geometry::Disc(centre, radius) => {
            paint(content, &Geometry::Line { points: vec![*centre; 2], width: 2.0 * radius, dashes: None });
        }
        Geometry::Text { at, text, size, anchor } => {
            let ([x, y], width) = (at.map(|n| n as f32), (helvetica_width(text) * size) as f32);
            let matrix = match anchor {
                Anchor::Start => [1.0, 0.0, 0.0, -1.0, x, y],
                Anchor::Middle => [1.0, 0.0, 0.0, -1.0, x - width / 2.0, y],
                Anchor::End => [1.0, 0.0, 0.0, -1.0, x - width, y],
                Anchor::Upwards => [0.0, -1.0, -1.0, 0.0, x, y + width / 2.0],
            };
            let bytes: Vec<u8> = text.chars().map(win_ansi).collect();
            content.begin_text().set_font(FONT, *size as f32).set_text_matrix(matrix).show(Str(&bytes)).end_text();
        }
    }
}

fn trace<'a>(content: &'a mut Content, points: &[At]) -> &'a mut Content {
    for (index, point) in points.iter().enumerate() {
        let [x, y] = point.map(|n| (n * 100.0).round() as f32 / 100.0);
        if index == 0 {
            content.move_to(x, y)
        } else {
            content.line_to(x, y)
        };
    }
    content
}

/// The font has Latin-1 and a few more signs.
fn win_ansi(c: char) -> u8 {
    match c {
        '…' => 0x85,
        '−' | '–' => 0x96,
        _ => u8::try_from(c).unwrap_or(b'?'),
    }
}
