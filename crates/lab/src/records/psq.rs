//! The two forms that Piskvork saves, and that Gomocup's archives are in. Both have a line of
//! `X,Y,milliseconds` for each move.
//!
//! A `.psq` file has a header with the size, moves counted from 1, the players, an error code and
//! perhaps the league. A `.rec` file has the players, and moves counted from 0.

use std::path::Path;

use super::text::{Line, Text, is_number};
use super::{Context, Output, Place, Record, cell_name, game_on, set_gomoku_rule};
use crate::Result;
use crate::game::Grid;

const MARK: &str = "piskvorky ";
/// A `.rec` file does not state its board, and this is the one that Piskvork assumes.
const REC_SIZE: usize = 20;
/// Two players, the error code and the league.
const LONGEST_TRAILER: usize = 8;

pub(super) fn is_header(line: &str) -> bool {
    line.get(..MARK.len()).is_some_and(|start| start.eq_ignore_ascii_case(MARK))
        && line[MARK.len()..].starts_with(|c: char| c.is_ascii_digit())
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t']).map(|field| field.trim_matches([' ', '"']))
}

fn begins_like_a_move(line: &str) -> bool {
    let mut fields = fields(line);
    fields.next().is_some_and(is_number) && fields.next().is_some_and(|y| y.starts_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn is_rec(text: Text, context: &Context) -> bool {
    let is_move = |line: &str| fields(line).count() == 3 && fields(line).all(is_number);
    let lines: Vec<&str> = text.lines().take(3).map(|line| line.content).collect();
    let is_name = |line: &str| fields(line).count() == 1;
    ["gomoku", "othello"].contains(&context.game.name())
        && matches!(lines[..], [black, white, first] if is_name(black) && is_name(white) && is_move(first))
}

/// Gomocup names a file like `0102AIBe04.rec`: two players' numbers and initials, and the game's number. The names
/// inside keep one order, and the second begins in even games. Piskvork reads them by the same rule.
fn second_name_begins(path: &str) -> bool {
    let stem: Vec<char> = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().chars().collect();
    matches!(stem[..], [a, b, c, d, _, _, _, _, tens, '0' | '2' | '4' | '6' | '8']
        if [a, b, c, d, tens].iter().all(char::is_ascii_digit))
}

pub(super) fn read_rec(text: Text, out: &mut Output) -> Result<()> {
    let mut lines = text.lines().map(|line| line.content.to_owned());
    let mut players = [(); 2].map(|()| lines.next().unwrap_or_default());
    players.rotate_left(usize::from(second_name_begins(out.origin)));
    let (moves, trailer) = read_game(&mut text.skip(2), 0, out)?;
    if let Some(line) = trailer.iter().find(|line| line.content.parse::<i32>().is_err()) {
        return Err(out.error(Place::GameAtLine(line.number), "expected a move, as X,Y,milliseconds"));
    }
    let (game, must_be_over) = (Some(game_on("gomoku", None)), trailer.is_empty() && !text.raw.ends_with('\n'));
    out.push(
        Place::GameAtLine(text.line),
        Record { game, usual_size: Some(REC_SIZE), moves, players, must_be_over, ..Record::default() },
    )
}

pub(super) fn read_psq(mut text: Text, out: &mut Output) -> Result<()> {
    let ends_in_a_line = !text.raw.ends_with('\n');
    while let Some(header) = text.lines().next() {
        let place = Place::GameAtLine(header.number);
        let grid = board(header.content)
            .ok_or_else(|| out.error(place, "expected a header like `Piskvorky 20x20, 11:11, 0`"))?;
        text = text.skip(1);
        let (moves, trailer) = read_game(&mut text, 1, out)?;
        let mut game = game_on("gomoku", Some(grid));
        let league =
            trailer.iter().filter_map(|line| line.content.split_once(',')).find(|(result, _)| is_number(result));
        let name = league.map_or("", |(_, name)| name.trim());
        if ["free", "fastgame", "standard", "renju", "caro"].iter().any(|rule| name.to_lowercase().contains(rule)) {
            set_gomoku_rule(&mut game, name).map_err(|error| out.error(place, error))?;
        }
        let mut players = <[String; 2]>::default();
        if let [first, second, ..] = trailer[..]
            && first.content.parse::<i32>().is_err()
        {
            players = [first, second].map(|line| line.content.into());
            // The header's last field says which of them began.
            players.rotate_left(usize::from(fields(header.content).nth(2) == Some("1")));
        }
        let must_be_over = trailer.is_empty() && ends_in_a_line && text.raw.is_empty();
        out.push(
            place,
            Record { game: Some(game), moves, name: name.into(), players, must_be_over, ..Record::default() },
        )?;
    }
    Ok(())
}

fn board(header: &str) -> Option<Grid> {
    // More fields than the size, the levels and who began are a move that has run into the header.
    let is_whole = is_header(header) && fields(header).count() <= 3;
    let (cols, rows) = fields(header.get(MARK.len()..).filter(|_| is_whole)?).next()?.split_once(['x', 'X'])?;
    Some(Grid { rows: rows.parse().ok()?, cols: cols.parse().ok()? })
}

/// Takes the moves off `text`, and the lines from there to the next header. `origin` is the first coordinate.
fn read_game<'a>(text: &mut Text<'a>, origin: u8, out: &Output) -> Result<(String, Vec<Line<'a>>)> {
    let (mut moves, mut trailer, mut width, mut taken) = (String::new(), Vec::new(), None, 0);
    for line in text.lines().take_while(|line| !is_header(line.content)) {
        taken += 1;
        let place = Place::GameAtLine(line.number);
        let malformed = || out.error(place, "expected a move, as X,Y,milliseconds; the file may be cut off");
        if begins_like_a_move(line.content) {
            let along =
                |index| fields(line.content).nth(index)?.parse::<u8>().ok()?.checked_sub(origin).map(usize::from);
            let count = fields(line.content).count();
            let is_whole = *width.get_or_insert(count) == count && count <= 3;
            let (col, row) = along(0).zip(along(1)).filter(|_| is_whole).ok_or_else(malformed)?;
            if let Some(Line { number, .. }) = trailer.first() {
                return Err(out.error(Place::GameAtLine(*number), "expected a move, as X,Y,milliseconds"));
            }
            moves += &(cell_name(col, row) + " ");
            out.check_length(place, moves.len())?;
        } else {
            let is_half_a_move = trailer.is_empty() && is_number(line.content) && !line.onward.raw.contains('\n');
            let is_damaged_move = fields(line.content).filter(|field| is_number(field)).count() > 1;
            if width.is_none() || is_half_a_move || is_damaged_move || trailer.len() == LONGEST_TRAILER {
                return Err(malformed());
            }
            trailer.push(line);
        }
    }
    if moves.is_empty() {
        return Err(out.error(Place::GameAtLine(text.line), "the game has no moves; the file may be cut off"));
    }
    *text = text.skip(taken);
    Ok((moves, trailer))
}
