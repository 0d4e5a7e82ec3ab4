use super::{Naive, STONES, Stones, cell_name};

pub struct Gomoku {
    board: Stones,
    connect: usize,
    exact: bool,
    score: i32,
}

impl Gomoku {
    pub fn new(rows: usize, cols: usize, connect: usize) -> Self {
        Self { board: Stones::new(rows, cols), connect, exact: false, score: 0 }
    }

    pub fn exact(self) -> Self {
        Self { exact: true, ..self }
    }
}

impl Naive for Gomoku {
    fn legal(&self) -> Vec<usize> {
        (0..self.board.area()).filter(|&cell| self.score == 0 && self.board.at(cell) == '-').collect()
    }

    fn play(&mut self, action: usize) {
        self.board.put(action);
        let own = STONES[self.board.mover];
        let run = |direction| self.board.ray(action, direction).take_while(|&(_, stone)| stone == own).count();
        let length = |(down, right): (isize, isize)| run((down, right)) + 1 + run((-down, -right));
        if [(0, 1), (1, 0), (1, 1), (1, -1)]
            .into_iter()
            .any(|line| length(line) == self.connect || !self.exact && length(line) > self.connect)
        {
            self.score = [1, -1][self.board.mover];
        }
        self.board.mover = 1 - self.board.mover;
    }

    fn mover(&self) -> usize {
        self.board.mover
    }

    fn score(&self) -> i32 {
        self.score
    }

    fn position(&self) -> String {
        self.board.position()
    }

    fn observation(&self) -> Vec<f32> {
        self.board.observation()
    }

    fn move_name(&self, action: usize) -> String {
        cell_name(action, self.board.cols())
    }
}
