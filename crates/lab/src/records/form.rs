//! Deciding a file's form, once and from its contents, since pasted text has no file name.

use super::text::{Text, is_title};
use super::{Context, Output, Place, ggf, jsonl, list, offsets, pgn, psq, sgf, table};
use crate::input::{excerpt, unknown};
use crate::{Result, Spec};

pub(super) const MOST_TITLE_LINES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A position or a move list on each line.
    Lines,
    /// One game over many lines.
    Game,
    /// With the name or number of the column to read, if the user gave one.
    Csv(Option<String>),
    Offsets,
    Points,
    Pgn,
    Ggf,
    Sgf,
    Psq,
    Rec,
    Match,
    Wthor,
}

const NAMES: [(&str, Form); 12] = [
    ("lines", Form::Lines),
    ("game", Form::Game),
    ("csv", Form::Csv(None)),
    ("offsets", Form::Offsets),
    ("points", Form::Points),
    ("pgn", Form::Pgn),
    ("ggf", Form::Ggf),
    ("sgf", Form::Sgf),
    ("psq", Form::Psq),
    ("rec", Form::Rec),
    ("jsonl", Form::Match),
    ("wthor", Form::Wthor),
];

impl Form {
    pub fn parse(text: &str) -> Result<Self> {
        let spec = Spec::parse("form", text)?;
        match NAMES.into_iter().find(|(name, _)| *name == spec.name()) {
            Some((_, Self::Csv(_))) => spec.allow(&["column"]).map(|()| Self::Csv(spec.text("column").map(Into::into))),
            Some((_, form)) => spec.allow(&[]).map(|()| form),
            None => Err(unknown("form", spec.name(), &NAMES.map(|(name, _)| name))),
        }
    }
}

/// What to say of a binary file that people may take for one that we read.
pub(super) fn foreign_binary(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [b'P', b'K', 3, 4, ..] => "it is a ZIP archive or a spreadsheet, not a text file; unpack it, or save it as CSV",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "it is an Excel workbook, not a text file; save it as CSV",
        [0x1f, 0x8b, ..] | [b'B', b'Z', b'h', b'1'..=b'9', ..] => "it is compressed, not a text file; unpack it",
        [0xff, b'R', b'e', b'n', b'L', b'i', b'b', ..] => "it is a RenLib library, which is not read; save it as SGF",
        _ => return None,
    })
}

pub(super) fn read(raw: &str, chosen: Option<&Form>, context: &Context, out: &mut Output) -> Result<()> {
    let whole = Text { raw, line: 1 };
    let titles = whole.lines().take(MOST_TITLE_LINES).take_while(|line| {
        marked_form(line.onward).is_none() && is_title(line.content) && !(context.is_position)(line.content)
    });
    let body = whole.skip(titles.clone().count());
    let marked = marked_form(body);
    let Some(first) = whole.lines().next() else { return Ok(()) };

    // These two give their first lines a meaning, so they have no titles.
    match (chosen, &marked) {
        (Some(Form::Rec), _) => return psq::read_rec(whole, out),
        (Some(Form::Csv(column)), _) => return table::choose(whole, column.as_deref(), context, out)?.read(out),
        (None, None) if psq::is_rec(whole, context) => return psq::read_rec(whole, out),
        (None, None) => {
            if let Some(kind) = foreign_text(first.content).filter(|_| !(context.is_position)(first.content)) {
                let problem = format!("this is {kind}, which is not read; save the games as PGN, SGF or CSV");
                return Err(out.error(Place::Line(first.number), problem));
            }
            if let Some(table) = table::detect(whole, body, context, out)? {
                return table.read(out);
            }
        }
        _ => {}
    }
    for line in titles {
        out.note(Place::Line(line.number), &format!("was taken for a title: `{}`.", excerpt(line.content)));
    }
    match chosen.or(marked.as_ref()) {
        Some(Form::Pgn | Form::Game) => pgn::read(body, context, out),
        Some(Form::Ggf) => ggf::read(body, out),
        Some(Form::Sgf) => sgf::read(body, context, out),
        Some(Form::Psq) => psq::read_psq(body, out),
        Some(Form::Match) => jsonl::read(body, out),
        Some(form @ (Form::Offsets | Form::Points)) => offsets::read(body, *form == Form::Offsets, context, out),
        Some(_) => list::read(body, context, out),
        None if offsets::detect(body, context, out)? => offsets::read(body, true, context, out),
        None => read_list_or_game(body, context, out),
    }
}

/// The form whose mark begins `text`.
fn marked_form(text: Text) -> Option<Form> {
    let start = text.raw.trim_start();
    // The Othello server puts the number of games before them.
    let tree = start.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').strip_prefix('(');
    let tag = start.strip_prefix('[').map(|tag| tag.trim_start().trim_start_matches(char::is_alphanumeric));
    if let Some(node) = tree.and_then(|tree| tree.trim_start().strip_prefix(';')) {
        let names_game =
            |(key, value): (&str, &str)| key == "BO" || key == "GM" && value.starts_with(char::is_alphabetic);
        let root = node.split(';').next().unwrap_or("");
        Some(if ggf::tags(root).any(names_game) { Form::Ggf } else { Form::Sgf })
    } else if tag.is_some_and(|value| value.trim_start().starts_with('"')) && !start.starts_with("[\"") {
        Some(Form::Pgn)
    } else if psq::is_header(start) {
        Some(Form::Psq)
    } else {
        start.starts_with("{\"format\":").then_some(Form::Match)
    }
}

fn foreign_text(line: &str) -> Option<&'static str> {
    let starts = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
    if starts(&["<"]) {
        Some("XML or HTML")
    } else {
        (starts(&["{", "[{", "[\"", "[["]) || line == "[").then_some("JSON")
    }
}

/// Short lines of moves may be so many openings, or one game. Move numbers that run on decide.
fn read_list_or_game(text: Text, context: &Context, out: &mut Output) -> Result<()> {
    let with = |hint: &str, error: crate::Error| match error {
        crate::Error::Input(message) => crate::Error::input(format!("{message}. {hint}")),
        other => other,
    };
    if list::numbers_run_on(text) {
        let hint = "The numbered lines were read as the moves of a game; if each is an opening, add --form lines";
        return pgn::read(text, context, out).map_err(|error| with(hint, error));
    }
    if !list::could_be_one_game(text) {
        return list::read(text, context, out);
    }
    let hint = "Each line was read as an opening; if together they are one game, add --form game";
    list::read(text, context, out).map_err(|error| with(hint, error))?;
    out.notes.push(format!("{}: {hint}.", out.origin));
    Ok(())
}
