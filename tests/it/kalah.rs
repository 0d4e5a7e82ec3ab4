//! A game with counts in place of pieces, extra turns, and a margin.

use plyground::game::{Action, Game, Random, Score, Seat};
use plyground::{Error, Result};

const PITS: usize = 6;
/// A side's pits, and then its store.
const SIDE: usize = PITS + 1;
/// Larger counts look like this one.
const LARGEST_SEEN: usize = 25;

/// A move sows one pit's seeds onward, skipping the opponent's store. A last seed in one's own store earns
/// another move, and one in an own empty pit takes the seeds opposite. The game ends when a side is empty.
#[derive(Clone)]
pub struct Kalah;

/// The mover's side comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seeds([u8; 2 * SIDE], Seat);

impl Game for Kalah {
    type State = Seeds;

    fn spec(&self) -> String {
        "kalah".into()
    }

    fn actions(&self) -> usize {
        PITS
    }

    fn start(&self, _: &mut Random) -> Seeds {
        Seeds(std::array::from_fn(|at| if at % SIDE == PITS { 0 } else { 4 }), Seat::First)
    }

    fn to_move(&self, Seeds(seeds, mover): &Seeds) -> Option<Seat> {
        seeds.chunks(SIDE).all(|side| side[..PITS] != [0; PITS]).then_some(*mover)
    }

    fn moves(&self, state: &Seeds, moves: &mut Vec<Action>) {
        moves.clear();
        if self.to_move(state).is_some() {
            moves.extend((0..PITS as Action).filter(|&pit| state.0[usize::from(pit)] > 0));
        }
    }

    fn play(&self, Seeds(seeds, mover): &mut Seeds, action: Action) {
        let mut at = usize::from(action);
        for _ in 0..std::mem::take(&mut seeds[at]) {
            at = (at + 1) % (2 * SIDE - 1);
            seeds[at] += 1;
        }
        if at < PITS && seeds[at] == 1 && seeds[2 * PITS - at] > 0 {
            seeds[PITS] += std::mem::take(&mut seeds[at]) + std::mem::take(&mut seeds[2 * PITS - at]);
        }
        if at != PITS {
            seeds.rotate_left(SIDE);
            *mover = mover.other();
        }
    }

    fn score(&self, state: &Seeds) -> Score {
        let total = |side: &[u8]| i32::from(side.iter().sum::<u8>());
        let margin = total(&state.0[..SIDE]) - total(&state.0[SIDE..]);
        Score::favouring(state.1, if self.to_move(state).is_none() { margin } else { 0 })
    }

    /// A plane for each count from 1.
    fn observation_shape(&self) -> [usize; 3] {
        [LARGEST_SEEN, 2, SIDE]
    }

    fn observe(&self, state: &Seeds, out: &mut [f32]) {
        out.fill(0.0);
        for (cell, &count) in state.0.iter().enumerate().filter(|&(_, &count)| count > 0) {
            out[(usize::from(count).min(LARGEST_SEEN) - 1) * 2 * SIDE + cell] = 1.0;
        }
    }

    fn move_name(&self, action: Action) -> String {
        format!("p{}", action + 1)
    }

    fn position(&self, Seeds(seeds, mover): &Seeds) -> String {
        format!("{} {}", seeds.map(|count| count.to_string()).join(" "), mover.index())
    }

    fn parse_position(&self, text: &str) -> Result<Seeds> {
        match text.split(' ').map(str::parse).collect::<std::result::Result<Vec<u8>, _>>().as_deref() {
            Ok(&[ref seeds @ .., mover @ ..=1]) if seeds.len() == 2 * SIDE => {
                Ok(Seeds(std::array::from_fn(|at| seeds[at]), Seat::BOTH[usize::from(mover)]))
            }
            _ => Err(Error::input("a position is 14 counts and a seat")),
        }
    }

    fn largest_margin(&self) -> i32 {
        48
    }
}
