//! The shared check of the `Game` contract: every built-in game passes, and broken games do not.

use plyground::game::{Action, Game, OpeningRule, Random, Score, Seat, Starts, Symmetry, check_conformance};
use plyground::games::{GameTask, dispatch};
use plyground::{Error, Result};

fn conform(cases: &[(&str, usize)]) {
    struct Check(usize);
    impl GameTask for Check {
        type Output = Result<()>;

        fn run<G: Game>(self, game: G) -> Result<()> {
            check_conformance(&game, self.0, 1)
        }
    }
    for &(spec, games) in cases {
        dispatch(spec, Check(games)).unwrap().unwrap();
    }
}

#[test]
fn othello_conforms() {
    conform(&[("othello", 20), ("othello:size=4", 50), ("othello:rows=5,cols=7,start=random", 20)]);
    conform(&[("othello:rows=9,cols=4", 20), ("othello:size=10", 3), ("othello:size=26", 1)]);
}

#[test]
fn gomoku_conforms() {
    conform(&[("gomoku:size=9,rule=exact", 5), ("gomoku:rows=2,cols=17,connect=3,rule=exact", 10)]);
    conform(&[("gomoku", 5), ("gomoku:size=1", 1), ("gomoku:rows=1,cols=9,connect=2", 20), ("gomoku:size=16", 2)]);
    conform(&[("gomoku:rows=9,cols=4,start=random", 20), ("gomoku:size=3,connect=3", 50), ("gomoku:connect=1", 2)]);
    conform(&[("gomoku:size=6,connect=50", 2), ("gomoku:rows=17,cols=3,connect=20", 2), ("gomoku:size=50", 1)]);
}

#[test]
fn samegame_conforms() {
    conform(&[("samegame", 5), ("samegame:size=1", 3), ("samegame:rows=5,cols=7,colours=3,scoring=standard", 50)]);
    conform(&[("samegame:rows=1,cols=16,colours=2", 20), ("samegame:colours=1", 1), ("samegame:size=50,colours=9", 1)]);
}

#[test]
fn nim_conforms() {
    conform(&[("nim", 100), ("nim:last=wins", 100), ("nim:heaps=1", 1), ("nim:heaps=255-0-7", 20)]);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    StaleMoves,
    UnwrittenObservation,
    WrongPosition,
    WeakKey,
    UnmirroredMoves,
    IllegalOpening,
}

/// Two players fill three cells, and the first wins.
#[derive(Clone)]
struct Fill(Fault);

impl Game for Fill {
    type State = u8;

    fn spec(&self) -> String {
        "fill".into()
    }

    fn actions(&self) -> usize {
        3
    }

    fn start(&self, _: &mut Random) -> u8 {
        0
    }

    fn to_move(&self, &state: &u8) -> Option<Seat> {
        (state != 7).then_some(Seat::BOTH[state.count_ones() as usize % 2])
    }

    fn moves(&self, state: &u8, moves: &mut Vec<Action>) {
        if self.0 != Fault::StaleMoves {
            moves.clear();
        }
        moves.extend((0..3).filter(|cell| state >> cell & 1 == 0));
    }

    fn play(&self, state: &mut u8, action: Action) {
        *state |= 1 << action;
    }

    fn score(&self, _: &u8) -> Score {
        Score::favouring(Seat::First, 1)
    }

    fn observation_shape(&self) -> [usize; 3] {
        [1, 1, 3]
    }

    fn observe(&self, state: &u8, out: &mut [f32]) {
        let first = usize::from(self.0 == Fault::UnwrittenObservation);
        (first..3).for_each(|cell| out[cell] = f32::from(state >> cell & 1));
    }

    fn move_name(&self, action: Action) -> String {
        format!("a{action}")
    }

    fn position(&self, state: &u8) -> String {
        state.to_string()
    }

    fn parse_position(&self, text: &str) -> Result<u8> {
        let state: u8 = text.parse().map_err(|_| Error::input("not a number"))?;
        Ok(if self.0 == Fault::WrongPosition { state & 3 } else { state })
    }

    fn key(&self, &state: &u8) -> u64 {
        u64::from(if self.0 == Fault::WeakKey { state & 3 } else { state })
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let actions = if self.0 == Fault::UnmirroredMoves { vec![0, 1, 2] } else { vec![2, 1, 0] };
        vec![Symmetry::identity([1, 1, 3], 3), Symmetry { planes: vec![0], cells: vec![2, 1, 0], actions }]
    }

    fn starts(&self) -> &dyn Starts<Self> {
        self
    }
}

impl Starts<Self> for Fill {
    fn opening_rule(&self) -> OpeningRule {
        OpeningRule::random(1)
    }

    fn narrow_opening(&self, _: &u8, moves: &mut Vec<Action>) {
        if self.0 == Fault::IllegalOpening {
            self.moves(&0, moves);
        }
    }
}

#[test]
fn the_check_names_the_promise_that_a_game_breaks() {
    check_conformance(&Fill(Fault::None), 10, 1).unwrap();
    for (fault, word) in [
        (Fault::StaleMoves, "`moves`"),
        (Fault::UnwrittenObservation, "`observe`"),
        (Fault::WrongPosition, "`parse_position`"),
        (Fault::WeakKey, "`key`"),
        (Fault::UnmirroredMoves, "symmetry"),
        (Fault::IllegalOpening, "`narrow_opening`"),
    ] {
        let message = check_conformance(&Fill(fault), 10, 1).unwrap_err().to_string();
        assert!(message.contains(word), "{fault:?}: {message}");
    }
}
