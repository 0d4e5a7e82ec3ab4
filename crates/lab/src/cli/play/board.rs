//! Drawing a position in the terminal. Colour adds nothing that the characters do not say.

use crate::game::Grid;
use crate::jobs::play::Scene;

/// SGR parameters: dark digits on a background for each colour of tile.
const TILES: [&str; 9] = [
    "30;48;5;214",
    "30;48;5;117",
    "30;48;5;36",
    "30;48;5;227",
    "97;48;5;25",
    "97;48;5;166",
    "30;48;5;175",
    "30;48;5;252",
    "97;48;5;240",
];

/// The board with its coordinates. The last stone is in brackets, and where few cells are legal
/// (the game has a pass) they show as `*`.
pub(super) fn draw(scene: &Scene, colour: bool) -> String {
    let paint = |style: &str, text: &str| if colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() };
    let (replay, grid) = (&scene.replay, Grid { rows: scene.rows, cols: scene.cols });
    if grid.cells() == 0 {
        // The last line says whose turn it is, which the prompt does too.
        let board = replay.board.trim_end().rsplit_once('\n').map_or(&*replay.board, |(board, _)| board);
        return board.replace('|', &paint("1;38;5;214", "|"));
    }
    let cells: Vec<char> = replay.position.chars().filter(|&symbol| symbol != '/').take(grid.cells()).collect();
    let solo = replay.returns.len() == 1;
    let last = replay.moves.iter().rev().find_map(|name| grid.parse_cell(name)).filter(|_| !solo);
    let is_marked = |cell: usize| scene.pass.is_some() && replay.actions.contains(&(cell as u16));
    let mut text = String::from("   ");
    text.extend((0..grid.cols).map(|col| format!("{:>2} ", Grid::column_name(col))));
    for (cell, &symbol) in cells.iter().enumerate() {
        if cell % grid.cols == 0 {
            text = format!("{}\n{:>2} ", text.trim_end(), cell / grid.cols + 1);
        }
        let (symbol, style) = match (symbol, symbol.to_digit(10)) {
            (_, Some(digit)) => (symbol, TILES[digit as usize % TILES.len()]),
            ('-', _) if solo => (' ', "0"),
            ('-', _) if is_marked(cell) => ('*', "38;5;227;48;5;29"),
            ('-', _) => ('.', "38;5;22;48;5;29"),
            ('X', _) => (symbol, "1;38;5;16;48;5;29"),
            _ => (symbol, "1;38;5;231;48;5;29"),
        };
        text += &paint(style, &if last == Some(cell) { format!("[{symbol}]") } else { format!(" {symbol} ") });
    }
    let count = |symbol: char| cells.iter().filter(|&&cell| cell == symbol).count();
    match (solo, &scene.pass) {
        (true, _) => format!("{}\n{} points", text.trim_end(), replay.returns[0]),
        (_, Some(_)) => format!("{}\nX {}, O {}", text.trim_end(), count('X'), count('O')),
        _ => text.trim_end().into(),
    }
}
