use super::board::Board;
use super::codes::CODES;
use super::counts::COUNTS;
use super::plane::{Small, Vectors};
use super::program::{Operation, prior_steps, value_steps};
use super::side::Side;
use crate::game::{Action, Game, Random, Seat};
use crate::gomoku::shape::{SHAPES, Shape, classify_both};
use crate::gomoku::{Gomoku, LargeGomoku, Rule};
use crate::simd;

/// Unfinished positions, in which the stones lie close enough to make every kind of threat.
fn positions<G: Game>(game: &G, count: usize) -> Vec<G::State> {
    let (mut random, mut moves, mut seen) = (Random::new(1), Vec::new(), Vec::new());
    let mut state = game.start(&mut random);
    while seen.len() < count {
        for _ in 0..5 {
            game.nearby_moves(&state, 1, &mut moves);
            game.play(&mut state, random.pick(&moves));
            if game.to_move(&state).is_none() {
                state = game.start(&mut random);
            }
        }
        seen.push(state.clone());
    }
    seen
}

#[test]
fn a_lines_threats_are_those_of_its_shapes() {
    let least = [Shape::ClosedTwo, Shape::BrokenTwo, Shape::ClosedThree, Shape::BrokenThree, Shape::ClosedFour];
    for rule in [Rule::Freestyle, Rule::Exact] {
        let (game, mut met) = (<Gomoku>::new(9, 16, 5).unwrap().with_rule(rule), [false; SHAPES.len()]);
        for state in positions(&game, 300) {
            let plane = |rows: &[u16]| {
                Small::load(
                    simd::baseline(),
                    &bytemuck::pod_read_unaligned::<[u64; 4]>(bytemuck::cast_slice(&rows[..16])),
                )
            };
            let empty: Vec<u16> = (0..16).map(|row| game.empty_on(&state, row)).collect();
            let mut side = Side::new(plane(&empty));
            side.read(plane(&state.stones[0]), plane(&empty), rule == Rule::Exact);
            for (cell, info) in game.lines.cells.iter().enumerate() {
                for (line, place) in side.lines.iter().zip(info.places) {
                    let at = usize::from(place.line);
                    let marks = Seat::BOTH
                        .map(|seat| u64::from(state.stones[seat.index()][at]) | !u64::from(game.lines.inside[at]));
                    let shape = SHAPES[usize::from(classify_both(marks, place.bit.into(), 5, rule) & 15)];
                    met[shape as usize] = true;
                    // A window that lacks one stone is counted apart.
                    for (cells, least) in line.makes[1..].iter().zip(least).filter(|_| shape != Shape::Five) {
                        let mut words = [0; 4];
                        cells.store(&mut words);
                        let is_marked = words[cell / 64] >> (cell % 64) & 1 == 1;
                        assert_eq!(is_marked, shape >= least, "{least:?} at {cell} in {}", game.position(&state));
                    }
                }
            }
        }
        assert_eq!(met, [true; SHAPES.len()]);
    }
}

#[test]
fn every_level_gives_the_features_of_the_recorded_steps() {
    for (rows, cols, rule) in [
        (15, 15, Rule::Freestyle),
        (16, 6, Rule::Exact),
        (5, 16, Rule::Freestyle),
        (24, 7, Rule::Exact),
        (6, 24, Rule::Freestyle),
    ] {
        let (game, exact) = (LargeGomoku::new(rows, cols, 5).unwrap().with_rule(rule), rule == Rule::Exact);
        let mut boards = [
            Board::interpreted(game.grid, exact),
            Board::new(game.grid, exact),
            Board::with(simd::baseline(), game.grid, exact),
        ];
        for state in positions(&game, 24) {
            let mut moves = Vec::<Action>::new();
            game.moves(&state, &mut moves);
            let [expected, widest, baseline] = boards.each_mut().map(|board| {
                let mut features = Vec::new();
                (0..2).for_each(|seat| board.set(seat, &state.stones[seat]));
                board.features(&mut features);
                board.find_codes();
                (features, moves.iter().map(|&action| board.move_features(action)).collect::<Vec<_>>())
            });
            assert!(widest == expected && baseline == expected, "{}", game.position(&state));
        }
    }
}

#[test]
fn the_tables_have_room_for_just_the_sets_and_bits_that_there_are() {
    assert_eq!(value_steps(false).iter().filter(|step| step.operation == Operation::Count).count(), COUNTS);
    let mut bits = [0; CODES.len()];
    prior_steps(false)
        .iter()
        .filter(|step| step.operation == Operation::Bit)
        .for_each(|step| bits[step.numbers[0] as usize] += 1);
    assert_eq!(bits, CODES);
}
