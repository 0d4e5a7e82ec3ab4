//! A game in which players often move twice, with draws, and with guides that mislead.

use plyground::Result;
use plyground::game::{Action, Evaluator, Game, Guide, Random, Score, Seat, Unit, Value, prior_guide};

/// Players take numbers from either end of a row, and an odd number earns another turn.
#[derive(Clone)]
pub struct Twice;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    numbers: Vec<i32>,
    lead: i32,
    mover: Seat,
}

impl Game for Twice {
    type State = Row;

    fn spec(&self) -> String {
        "twice".into()
    }

    fn actions(&self) -> usize {
        2
    }

    fn start(&self, random: &mut Random) -> Row {
        Row { numbers: (0..8).map(|_| random.below(5) as i32 - 2).collect(), lead: 0, mover: Seat::First }
    }

    fn to_move(&self, row: &Row) -> Option<Seat> {
        (!row.numbers.is_empty()).then_some(row.mover)
    }

    fn moves(&self, row: &Row, moves: &mut Vec<Action>) {
        *moves = (0..row.numbers.len().min(2) as Action).collect();
    }

    fn play(&self, row: &mut Row, action: Action) {
        let number = row.numbers.remove(if action == 0 { 0 } else { row.numbers.len() - 1 });
        row.lead += if row.mover == Seat::First { number } else { -number };
        if number % 2 == 0 {
            row.mover = row.mover.other();
        }
    }

    fn score(&self, row: &Row) -> Score {
        Score::favouring(Seat::First, row.lead)
    }

    fn observation_shape(&self) -> [usize; 3] {
        [1, 1, 1]
    }

    fn observe(&self, _: &Row, out: &mut [f32]) {
        out.fill(0.0);
    }

    fn move_name(&self, action: Action) -> String {
        format!("e{action}")
    }

    fn position(&self, row: &Row) -> String {
        serde_json::to_string(&(&row.numbers, row.lead, row.mover)).unwrap()
    }

    fn parse_position(&self, text: &str) -> Result<Row> {
        let (numbers, lead, mover) = serde_json::from_str(text).unwrap();
        Ok(Row { numbers, lead, mover })
    }

    fn heuristics(&self) -> &'static [&'static str] {
        &["handcrafted"]
    }

    fn heuristic(&self, _: &str) -> Option<Box<dyn Evaluator<Self>>> {
        Some(Box::new(Self))
    }

    /// Logits so low that their exponentials are all zero.
    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        Some(prior_guide::<Self>(|_, moves, logits| {
            *logits = moves.iter().map(|&action| -100_000.0 - f32::from(action)).collect();
        }))
    }
}

impl Evaluator<Self> for Twice {
    fn value(&mut self, row: &Row) -> Value {
        Value(self.score(row).margin(row.mover) as f32)
    }

    fn unit(&self) -> Unit {
        Unit::Margin { scale: 4.0 }
    }
}
