//! Which line to revise next, by asynchronous successive halving.
//!
//! Revisions seldom change a line's overall plan, and a short search cannot tell which plan is best. So many lines start
//! on the lowest rung, and the best of each rung go up to the next, where they are revised for longer.

use super::restarts::Found;

/// A rung keeps at most this many lines waiting.
const MOST_WAITING: usize = 16;

#[derive(Default)]
struct Rung {
    /// Worst first.
    waiting: Vec<Found>,
    /// The lines that have finished it, less those that the promoted ones stand for.
    rivals: usize,
}

#[derive(Default)]
pub(super) struct Race {
    rungs: Vec<Rung>,
}

impl Race {
    /// Enters a line that has finished this rung.
    pub fn finish(&mut self, rung: usize, found: Found) {
        self.rungs.resize_with(self.rungs.len().max(rung + 1), Rung::default);
        let Rung { waiting, rivals } = &mut self.rungs[rung];
        waiting.insert(waiting.partition_point(|other| other.line.points < found.line.points), found);
        waiting.drain(..waiting.len().saturating_sub(MOST_WAITING));
        *rivals += 1;
    }

    /// The best line of the highest rung that has had enough `rivals` for one to go up, and its new rung.
    pub fn promote(&mut self, rivals: impl Fn(usize) -> usize) -> Option<(usize, Found)> {
        let (at, rung) = self.rungs.iter_mut().enumerate().rfind(|(at, rung)| rung.rivals >= rivals(*at))?;
        rung.rivals -= rivals(at);
        Some((at + 1, rung.waiting.pop()?))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Line;
    use super::*;

    #[test]
    fn the_best_of_each_three_go_up_and_a_runner_up_gets_another_chance() {
        let (mut race, mut promoted) = (Race::default(), Vec::new());
        for points in [5, 9, 8, 1, 2, 3, 4, 20, 0] {
            race.finish(0, Found { line: Line { points, actions: Vec::new() }, aim: [0, 1] });
            while let Some((rung, found)) = race.promote(|_| 3) {
                promoted.push((rung, found.line.points));
                race.finish(rung, found);
            }
        }
        assert_eq!(promoted, [(1, 9), (1, 8), (1, 20), (2, 20)]);
    }
}
