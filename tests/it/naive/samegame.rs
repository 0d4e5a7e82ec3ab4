use super::{Naive, cell_name, planes, rows_text};

pub struct SameGame {
    cells: Vec<Vec<char>>,
    colours: Vec<char>,
    standard: bool,
    points: i32,
}

impl SameGame {
    pub fn new(position: &str, colours: usize, standard: bool) -> Self {
        let cells = position.split('/').map(|row| row.chars().collect()).collect();
        Self { cells, colours: ('0'..='9').take(colours).collect(), standard, points: 0 }
    }

    /// Erases the group at a cell from `cells`, and returns its size.
    fn erase(cells: &mut [Vec<char>], row: usize, col: usize) -> i32 {
        let (colour, mut waiting, mut size) = (cells[row][col], vec![(row, col)], 0);
        while let Some((row, col)) = waiting.pop() {
            if colour != '-' && cells.get(row).and_then(|line| line.get(col)) == Some(&colour) {
                cells[row][col] = '-';
                size += 1;
                waiting.extend([
                    (row + 1, col),
                    (row.wrapping_sub(1), col),
                    (row, col + 1),
                    (row, col.wrapping_sub(1)),
                ]);
            }
        }
        size
    }

    fn cols(&self) -> usize {
        self.cells[0].len()
    }
}

impl Naive for SameGame {
    fn legal(&self) -> Vec<usize> {
        let (mut cells, cols) = (self.cells.clone(), self.cols());
        (0..cells.len() * cols).filter(|cell| Self::erase(&mut cells, cell / cols, cell % cols) > 1).collect()
    }

    fn play(&mut self, action: usize) {
        let (rows, cols) = (self.cells.len(), self.cols());
        self.points += (Self::erase(&mut self.cells, action / cols, action % cols) - 2).pow(2);
        let stack = |col: usize| self.cells.iter().rev().map(|row| row[col]).filter(|&tile| tile != '-').collect();
        let stacks: Vec<Vec<char>> = (0..cols).map(stack).filter(|stack: &Vec<char>| !stack.is_empty()).collect();
        self.cells = vec![vec!['-'; cols]; rows];
        for (col, stack) in stacks.iter().enumerate() {
            for (height, &tile) in stack.iter().enumerate() {
                self.cells[rows - 1 - height][col] = tile;
            }
        }
    }

    fn mover(&self) -> usize {
        0
    }

    fn score(&self) -> i32 {
        if !self.standard || !self.legal().is_empty() {
            return self.points;
        }
        let count = |colour| self.cells.iter().flatten().filter(|&tile| tile == colour).count() as i32;
        let left: Vec<i32> = self.colours.iter().map(count).filter(|&count| count > 0).collect();
        self.points + if left.is_empty() { 1000 } else { -left.iter().map(|count| (count - 2).pow(2)).sum::<i32>() }
    }

    fn position(&self) -> String {
        rows_text(&self.cells)
    }

    fn observation(&self) -> Vec<f32> {
        planes(&self.cells, &self.colours)
    }

    fn move_name(&self, action: usize) -> String {
        cell_name(action, self.cols())
    }
}
