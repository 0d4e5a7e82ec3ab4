use super::{Naive, STONES, Stones, cell_name};

const DIRECTIONS: [(isize, isize); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

pub struct Othello(Stones);

impl Othello {
    pub fn new(rows: usize, cols: usize) -> Self {
        let mut board = Stones::new(rows, cols);
        let (row, col) = (rows / 2 - 1, cols / 2 - 1);
        board.cells[row][col..col + 2].copy_from_slice(&['O', 'X']);
        board.cells[row + 1][col..col + 2].copy_from_slice(&['X', 'O']);
        Self(board)
    }

    fn flips(&self, cell: usize, player: usize) -> Vec<usize> {
        let mut flips = Vec::new();
        for direction in DIRECTIONS {
            let run = self.0.ray(cell, direction).take_while(|&(_, disc)| disc == STONES[1 - player]).count();
            if run > 0 && self.0.ray(cell, direction).nth(run).is_some_and(|(_, disc)| disc == STONES[player]) {
                flips.extend(self.0.ray(cell, direction).take(run).map(|(cell, _)| cell));
            }
        }
        flips
    }

    fn placements(&self, player: usize) -> Vec<usize> {
        (0..self.0.area()).filter(|&cell| self.0.at(cell) == '-' && !self.flips(cell, player).is_empty()).collect()
    }
}

impl Naive for Othello {
    fn legal(&self) -> Vec<usize> {
        let own = self.placements(self.0.mover);
        if own.is_empty() && !self.placements(1 - self.0.mover).is_empty() { vec![self.0.area()] } else { own }
    }

    fn play(&mut self, action: usize) {
        if action < self.0.area() {
            for cell in self.flips(action, self.0.mover) {
                self.0.put(cell);
            }
            self.0.put(action);
        }
        self.0.mover = 1 - self.0.mover;
    }

    fn mover(&self) -> usize {
        self.0.mover
    }

    fn score(&self) -> i32 {
        let count = |symbol| self.0.cells.iter().flatten().filter(|&&cell| cell == symbol).count() as i32;
        match count('X') - count('O') {
            0 => 0,
            lead @ 1.. => lead + count('-'),
            lead => lead - count('-'),
        }
    }

    fn position(&self) -> String {
        self.0.position()
    }

    fn observation(&self) -> Vec<f32> {
        self.0.observation()
    }

    fn move_name(&self, action: usize) -> String {
        if action == self.0.area() { "pass".into() } else { cell_name(action, self.0.cols()) }
    }
}
