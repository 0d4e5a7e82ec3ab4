//! CSV and its kin, with a column of moves or of positions among others.

use csv::StringRecord;

use super::form::MOST_TITLE_LINES;
use super::text::{SHORTEST_BOARD, Text, count_moves, has_move, is_side, move_number};
use super::{Context, Output, Place, Record};
use crate::Result;
use crate::input::excerpt;

const DELIMITERS: [u8; 4] = *b"|\t;,";
/// The rows that decide what a column holds. A slip in one of them does not, and is reported later.
const SAMPLED_ROWS: usize = 100;
const MOST_COLUMNS: usize = 4096;
const MOVES_HEADINGS: [&str; 9] =
    ["transcript", "sequence", "opening", "openings", "line", "movelist", "game", "record", "kifu"];
const POSITION_HEADINGS: [&str; 9] = ["position", "positions", "pos", "board", "start", "fen", "obf", "heaps", "piles"];

pub(super) struct Table<'a> {
    /// The rows under the header.
    body: Text<'a>,
    delimiter: u8,
    /// Empty if there is none.
    header: StringRecord,
    moves: Option<usize>,
    position: Option<usize>,
}

/// What most of a column's sampled cells are.
struct Column {
    index: usize,
    /// In lower case, with its letters only.
    heading: String,
    /// The most moves in a cell, or 0 if the column holds something else.
    longest: usize,
    is_empty: bool,
}

/// Each row that is no comment, with its line.
fn rows(text: Text, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    rows_and_comments(text, delimiter).filter(|(_, row)| !is_comment(row))
}

fn is_comment(row: &StringRecord) -> bool {
    row[0].starts_with(['#', '%'])
}

fn rows_and_comments(text: Text, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    let rows = builder.from_reader(text.raw.as_bytes()).into_records().map_while(std::result::Result::ok);
    let numbered = rows.map(move |row| {
        // A row's position is that of the blank lines before it.
        let (line, byte) = row.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        (text.line + line - 1 + text.raw.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count(), row)
    });
    numbered.filter(|(_, row)| filled(row) > 0)
}

fn filled(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

/// The first line's cells, under the delimiter that gives the most.
fn split(text: Text) -> (u8, StringRecord) {
    let line = Text { raw: text.first_line(), ..text };
    let cells = |delimiter| (delimiter, rows(line, delimiter).next().unwrap_or_default().1);
    DELIMITERS.map(cells).into_iter().max_by_key(|(_, row)| filled(row)).unwrap_or_default()
}

fn heading(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphabetic()).collect::<String>().to_lowercase()
}

fn names_moves(heading: &str) -> bool {
    heading.ends_with("moves") || MOVES_HEADINGS.contains(&heading) || POSITION_HEADINGS.contains(&heading)
}

/// The table that the file is, if it is one. `body` is `whole` without its titles.
pub(super) fn detect<'a>(
    whole: Text<'a>,
    body: Text<'a>,
    context: &Context,
    out: &Output,
) -> Result<Option<Table<'a>>> {
    if let Some(table) = Table::with_header(whole, None) {
        return table.pick(context, out);
    }
    let (delimiter, first) = split(body);
    let line = body.lines().next().map_or("", |line| line.content);
    // People put a space after a comma, and a semicolon after moves begins a remark.
    let is_spaced = delimiter != b'|' && line.contains(&format!("{} ", char::from(delimiter)));
    let is_typed = is_spaced || move_number(line).is_some();
    let has_remark = delimiter == b';' && first.get(0).is_some_and(|cell| count_moves(cell) > 1);
    let is_even = rows(body, delimiter).take(SAMPLED_ROWS).all(|(_, row)| row.len() == first.len());
    if filled(&first) < 2 || is_typed || has_remark || !is_even || (context.is_position)(line) {
        return Ok(None);
    }
    Table::new(body, delimiter, StringRecord::new()).pick(context, out)
}

/// The table, as the user says that the file is one. `column` is a heading, or a number from 1.
pub(super) fn choose<'a>(whole: Text<'a>, column: Option<&str>, context: &Context, out: &Output) -> Result<Table<'a>> {
    let table = Table::with_header(whole, column).unwrap_or_else(|| {
        let titles = whole.lines().take(MOST_TITLE_LINES).take_while(|line| super::text::is_title(line.content));
        let body = whole.skip(titles.count());
        Table::new(body, split(body).0, StringRecord::new())
    });
    let place = Place::Line(whole.lines().next().map_or(1, |line| line.number));
    let Some(column) = column else {
        let missing = || out.error(place, "no column has moves or positions; name one with --form csv:column=NAME");
        return table.pick(context, out)?.ok_or_else(missing);
    };
    let named = table.header.iter().position(|cell| cell.eq_ignore_ascii_case(column));
    let index = named.or_else(|| column.parse::<usize>().ok()?.checked_sub(1));
    match index.and_then(|index| table.columns().into_iter().nth(index)) {
        Some(Column { index, longest: 1.., .. }) => Ok(Table { moves: Some(index), ..table }),
        Some(Column { index, .. }) => Ok(Table { position: Some(index), ..table }),
        None => Err(out
            .error(place, format!("there is no column `{}`; give its heading, or its number from 1", excerpt(column)))),
    }
}

impl<'a> Table<'a> {
    fn new(body: Text<'a>, delimiter: u8, header: StringRecord) -> Self {
        Self { body, delimiter, header, moves: None, position: None }
    }

    /// The header is the last of the first lines that has a heading that we know, or the user's.
    fn with_header(whole: Text<'a>, wanted: Option<&str>) -> Option<Self> {
        let is_known = |cell: &str| {
            !has_move(cell) && names_moves(&heading(cell))
                || wanted.is_some_and(|wanted| cell.eq_ignore_ascii_case(wanted) && !super::text::is_number(cell))
        };
        let lines = whole.lines().take(MOST_TITLE_LINES + 1).map(|line| (line, split(line.onward)));
        let before_data = lines.take_while(|(_, (_, row))| !row.iter().any(|cell| count_moves(cell) > 1));
        let (line, (delimiter, header)) =
            before_data.filter(|(_, (_, row))| filled(row) > 1 && row.iter().any(is_known)).last()?;
        let table = Self::new(line.onward.skip(1), delimiter, header);
        // Over rows of one cell, it is a title that happens to have a comma.
        rows(table.body, delimiter).next().is_some_and(|(_, row)| row.len() > 1).then_some(table)
    }

    fn columns(&self) -> Vec<Column> {
        let sample: Vec<_> = rows(self.body, self.delimiter).take(SAMPLED_ROWS).map(|(_, row)| row).collect();
        let column = |index: usize| {
            let cells = sample.iter().filter_map(|row| row.get(index)).filter(|cell| !cell.is_empty());
            let counts: Vec<usize> = cells.map(count_moves).collect();
            let has_moves = 2 * counts.iter().filter(|&&count| count > 0).count() >= counts.len();
            let longest = counts.iter().copied().max().filter(|_| has_moves).unwrap_or(0);
            Column {
                index,
                heading: heading(self.header.get(index).unwrap_or("")),
                longest,
                is_empty: counts.is_empty(),
            }
        };
        (0..sample.iter().map(StringRecord::len).max().unwrap_or(0).min(MOST_COLUMNS)).map(column).collect()
    }

    /// Finds the columns to read: by their headings, or else by what they hold.
    fn pick(mut self, context: &Context, out: &Output) -> Result<Option<Self>> {
        let (empty, columns): (Vec<Column>, Vec<Column>) =
            self.columns().into_iter().partition(|column| column.is_empty);
        let (line, first) = rows(self.body, self.delimiter).next().unwrap_or_default();
        let select = |test: &dyn Fn(&Column) -> bool| columns.iter().filter(|column| test(column)).collect::<Vec<_>>();
        let mut boards = select(&|column| column.longest == 0 && POSITION_HEADINGS.contains(&column.heading.as_str()));
        let mut lists = select(&|column| column.longest > 0 && names_moves(&column.heading));
        let by_heading = !(lists.is_empty() && boards.is_empty());
        if !by_heading {
            if let Some(column) = empty.iter().find(|column| names_moves(&column.heading)) {
                return Err(out.error(Place::Line(line), format!("the column `{}` is empty", column.heading)));
            }
            lists = select(&|column| column.longest > 1);
            let is_board = |cell: &str| cell.len() >= SHORTEST_BOARD && (context.is_position)(cell);
            boards = select(&|column| first.get(column.index).is_some_and(is_board));
        }
        if !boards.is_empty() {
            // Other moves beside a position are its solution.
            lists.retain(|column| column.heading == "moves");
        }
        let all_moves = columns.iter().all(|column| column.longest > 0);
        let doubt = |what: &str, column: &Column| {
            let flag = format!("--form csv:column={}", column.index + 1);
            Err(out.error(
                Place::Line(line),
                format!("{what}; choose a column, as in {flag}, or play whole lines with --form lines"),
            ))
        };
        match (&lists[..], &boards[..]) {
            ([], []) => return Ok(None),
            ([_, _, ..], _) if all_moves && !by_heading => return Ok(None),
            ([column, _, ..], _) | (_, [column, _, ..]) => {
                return doubt("several columns have moves or positions", column);
            }
            ([column], _) if all_moves && columns.len() > 1 && (!by_heading || column.longest == 1) => {
                return doubt("the other cells may be labels, or more moves", column);
            }
            _ => {}
        }
        (self.moves, self.position) = (lists.first().map(|list| list.index), boards.first().map(|board| board.index));
        Ok(Some(self))
    }

    /// What shows that some of a row's moves, or whole rows, are not where the columns say.
    fn damage(&self, row: &StringRecord, first_width: usize, ends_the_file: bool) -> Option<&'static str> {
        let holds_rows = |(index, cell): (usize, &str)| {
            let has_list = cell.split([char::from(self.delimiter), '\n']).any(|part| count_moves(part) > 1);
            Some(index) != self.moves && cell.contains('\n') && has_list
        };
        if !self.header.is_empty() && row.iter().skip(self.header.len()).any(|cell| !cell.is_empty()) {
            Some("the row has more cells than the header; put its moves in quotes")
        } else if self.header.is_empty() && row.iter().skip(first_width).any(|cell| !cell.is_empty()) {
            Some("the row has more cells than the first; put its moves in quotes")
        } else if row.iter().enumerate().any(holds_rows) {
            Some("a quote in the row is not closed, and takes in the rows below")
        } else {
            (ends_the_file && row.len() < first_width).then_some("the last row lacks cells; the file may be cut off")
        }
    }

    pub fn read(&self, out: &mut Output) -> Result<()> {
        let named = |words: &[&str]| self.header.iter().position(|cell| words.contains(&heading(cell).as_str()));
        let players = [named(&["black", "blackplayer"]), named(&["white", "whiteplayer"])];
        let side = named(&["side", "sidetomove", "tomove", "turn", "mover", "player", "colour", "color"]);
        let name = named(&["name", "id", "gameid", "label", "event"]);
        let first_width = rows(self.body, self.delimiter).next().map_or(0, |(_, row)| row.len());
        let mut rows = rows_and_comments(self.body, self.delimiter).filter(|(_, row)| *row != self.header).peekable();
        while let Some((line, row)) = rows.next() {
            let (place, cell) =
                (Place::Line(line), |index: Option<usize>| index.and_then(|index| row.get(index)).unwrap_or(""));
            if is_comment(&row) {
                if !cell(self.position.or(self.moves)).is_empty() && row.len() == first_width {
                    out.note(place, "looks like a row, but begins with `#` or `%`; such lines are comments.");
                }
                continue;
            }
            let ends_the_file = rows.peek().is_none() && !self.body.raw.ends_with('\n');
            if let Some(problem) = self.damage(&row, first_width, ends_the_file) {
                return Err(out.error(place, problem));
            }
            if cell(self.position.or(self.moves)).is_empty() {
                return Err(out.error(place, "the row has no moves or position in the column that the others use"));
            }
            let position = self.position.map(|index| match cell(side.or(Some(index + 1))) {
                side if is_side(side) && !row[index].contains(' ') => format!("{} {side}", &row[index]),
                _ => row[index].into(),
            });
            let (moves, name, players) =
                (cell(self.moves).into(), cell(name).into(), players.map(|index| cell(index).into()));
            out.push(place, Record { position, moves, name, players, ..Record::default() })?;
        }
        let title = |index: usize| {
            self.header.get(index).map_or_else(|| (index + 1).to_string(), |cell| format!("`{}`", excerpt(cell)))
        };
        let read: Vec<String> = self.position.into_iter().chain(self.moves).map(title).collect();
        out.notes.push(format!("{} was read as a table, from column {}.", out.origin, read.join(" and column ")));
        Ok(())
    }
}
