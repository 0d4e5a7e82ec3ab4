//! Gomoku openings as pairs of numbers, `X,Y, X,Y, …`: Gomocup's offsets from the centre, or points
//! counted from 0 at the top left.

use super::text::Text;
use super::{Context, LONGEST_RECORD, Output, Place, Record, cell_name};
use crate::Result;

fn numbers(line: &str) -> Option<Vec<i32>> {
    let words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|word| !word.is_empty());
    words.map(|word| word.replace('−', "-").parse::<i16>().ok().map(i32::from)).collect()
}

/// Whether the file has offsets.
///
/// # Errors
/// A file whose numbers can be read both as offsets and as points is refused.
pub(super) fn detect(text: Text, context: &Context, out: &Output) -> Result<bool> {
    // A slip in the first line should be reported as one in an offset.
    let first =
        text.lines().take(2).find(|line| line.content.len() <= LONGEST_RECORD && numbers(line.content).is_some());
    let Some(first) = first.filter(|_| context.game.name() == "gomoku") else { return Ok(false) };
    // A row of a board in zeros and ones has no other numbers.
    let is_row = |numbers: &[i32]| numbers.len() > 8 && numbers.iter().all(|number| (0..=1).contains(number));
    if numbers(first.content).is_none_or(|numbers| numbers.len() < 2 || is_row(&numbers))
        || (context.is_position)(first.content)
    {
        return Ok(false);
    }
    // Nobody opens in the corner, so `0,0` is the centre.
    let is_centred = |numbers: Vec<i32>| numbers.iter().any(|&number| number < 0) || numbers.starts_with(&[0, 0]);
    if text.lines().filter_map(|line| numbers(line.content)).any(is_centred) {
        return Ok(true);
    }
    let choice = "these may be offsets from the centre or points from the corner; add --form offsets or --form points";
    Err(out.error(Place::Line(first.number), choice))
}

pub(super) fn read(text: Text, centred: bool, context: &Context, out: &mut Output) -> Result<()> {
    for line in text.lines() {
        let place = Place::Line(line.number);
        out.check_length(place, line.content.len())?;
        let grid = context.grid().ok_or_else(|| out.error(place, "this game has no board of cells"))?;
        let Some(numbers) = numbers(line.content).filter(|numbers| numbers.len() % 2 == 0) else {
            return Err(out.error(place, "expected pairs of whole numbers, like 0,0, 2,1, -1,3"));
        };
        let along = |number: i32, side: usize| {
            (if centred { side / 2 } else { 0 }).checked_add_signed(number as isize).filter(|&at| at < side)
        };
        let mut moves = String::new();
        for &[x, y] in numbers.as_chunks().0 {
            let Some((col, row)) = along(x, grid.cols).zip(along(y, grid.rows)) else {
                let board = format!("a board of {} rows and {} columns", grid.rows, grid.cols);
                return Err(out.error(place, format!("{x},{y} is off {board}; set size= in the game")));
            };
            moves += &(cell_name(col, row) + " ");
        }
        out.push(place, Record { moves, ..Record::default() })?;
    }
    Ok(())
}
