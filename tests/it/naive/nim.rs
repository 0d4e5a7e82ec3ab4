use super::Naive;

pub struct Nim {
    heaps: Vec<usize>,
    largest: usize,
    last_wins: bool,
    mover: usize,
}

impl Nim {
    pub fn new(heaps: &[usize], last_wins: bool) -> Self {
        Self { heaps: heaps.into(), largest: *heaps.iter().max().unwrap(), last_wins, mover: 0 }
    }
}

impl Naive for Nim {
    fn legal(&self) -> Vec<usize> {
        let count = self.heaps.len();
        let takes = |heap: usize| (1..=self.heaps[heap]).map(move |take| (take - 1) * count + heap);
        let mut legal: Vec<usize> = (0..count).flat_map(takes).collect();
        legal.sort();
        legal
    }

    fn play(&mut self, action: usize) {
        let count = self.heaps.len();
        self.heaps[action % count] -= action / count + 1;
        self.mover = 1 - self.mover;
    }

    fn mover(&self) -> usize {
        self.mover
    }

    fn score(&self) -> i32 {
        let first_took_the_last = self.mover == 1;
        if first_took_the_last == self.last_wins { 1 } else { -1 }
    }

    fn position(&self) -> String {
        self.heaps.iter().map(usize::to_string).collect::<Vec<_>>().join("-")
    }

    fn observation(&self) -> Vec<f32> {
        self.heaps.iter().flat_map(|&heap| (0..self.largest).map(move |at| f32::from(at < heap))).collect()
    }

    fn move_name(&self, action: usize) -> String {
        format!("{}{}", char::from(b'a' + (action % self.heaps.len()) as u8), action / self.heaps.len() + 1)
    }
}
