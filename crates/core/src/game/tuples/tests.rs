//! The tables alone, on a 3×4 board with a mirror. Whole games are tested in `tests/it/patterns.rs`.

use super::*;
use crate::game::{Random, Symmetry};

const GRID: Grid = Grid { rows: 3, cols: 4 };

fn plan(tuples: &[&[&str]]) -> Plan {
    let tuples = tuples.iter().map(|names| names.iter().map(|&name| name.into()).collect()).collect();
    Plan { tuples, ..Plan::new("") }
}

/// A move is a column.
fn board() -> Board {
    let mirror = Symmetry { actions: vec![3, 2, 1, 0], ..GRID.symmetries(2, 12).swap_remove(1) };
    let symmetries = vec![Symmetry::identity([2, 3, 4], 4), mirror];
    Board {
        grid: GRID,
        planes: 2,
        overlaps: Vec::new(),
        actions: 4,
        players: 2,
        prior: PriorInputs::EachAction,
        symmetries,
    }
}

#[test]
fn a_mirrored_move_that_is_no_cell_shares_its_weights_and_no_other_move_does() {
    let (tables, mut random) = (TupleSet::new(board(), &plan(&[]), 1, TABLE_ENTRIES).unwrap(), Random::new(1));
    let weights = |codes: &[u8], action: usize| {
        let mut seen = Indices::new(&tables);
        seen.follow(codes, &tables);
        let feature = |&(lookup, shift): &(u32, u32)| (seen.features[lookup as usize] + shift) as usize;
        let mut weights: Vec<usize> =
            tables.concerns[action].iter().map(|at| tables.canonical_move(feature(at))).collect();
        weights.sort_unstable();
        weights
    };
    for _ in 0..50 {
        let codes: Vec<u8> = (0..12).map(|_| random.below(3) as u8).collect();
        let mirrored: Vec<u8> = codes.chunks(4).flat_map(|row| row.iter().rev().copied()).collect();
        for action in 0..4 {
            assert_eq!(weights(&codes, action), weights(&mirrored, 3 - action));
            assert_ne!(weights(&codes, action), weights(&codes, action ^ 1));
        }
    }
}

#[test]
fn an_image_of_an_earlier_tuple_gets_no_table_of_its_own() {
    let tables =
        TupleSet::new(board(), &plan(&[&["a1", "B1"], &["c1", "d1"], &["b3", "c3"]]), 1, TABLE_ENTRIES).unwrap();
    assert_eq!(tables.plan(String::new()).tuples, [["a1", "b1"], ["b3", "c3"]]);
    let cells: Vec<&[usize]> = tables.lookups.iter().map(|lookup| &lookup.cells[..]).collect();
    assert_eq!((cells, tables.features), (vec![&[0, 1][..], &[3, 2], &[9, 10]], 18));
}

#[test]
fn a_sliding_tuple_is_read_in_every_place_and_a_moved_or_mirrored_shape_shares_its_weights() {
    let plan = Plan { sliding: true, ..plan(&[&["c2", "d3"], &["a1", "b2"], &["b3", "c3"]]) };
    let tables = TupleSet::new(board(), &plan, 1, TABLE_ENTRIES).unwrap();
    assert_eq!(tables.plan(String::new()).tuples, [["a1", "b2"], ["a1", "b1"]]);
    // Six pairs on each diagonal, and nine along the rows.
    assert_eq!((tables.lookups.len(), tables.features), (6 + 6 + 9, 18));
    let weights = |own: usize, other: usize| {
        let mut seen = Indices::new(&tables);
        seen.follow(&Vec::from_iter((0..12).map(|cell| u8::from(cell == own) + 2 * u8::from(cell == other))), &tables);
        let mut weights: Vec<usize> = seen.features.iter().map(|&at| tables.canonical(at as usize)).collect();
        weights.sort_unstable();
        weights
    };
    assert!(weights(5, 6) == weights(6, 5) && weights(5, 99) == weights(6, 99) && weights(5, 6) != weights(5, 10));
}

#[test]
fn default_tuples_cover_any_board_and_stay_small() {
    for (rows, cols, planes) in [(1, 1, 1), (1, 9, 2), (2, 2, 3), (19, 19, 2), (40, 40, 9)] {
        let (grid, actions) = (Grid { rows, cols }, rows * cols);
        let symmetries = vec![Symmetry::identity([planes, rows, cols], actions)];
        let board =
            Board { grid, planes, overlaps: Vec::new(), actions, players: 2, prior: PriorInputs::OwnCell, symmetries };
        let tables = TupleSet::new(board, &plan(&[]), 1, TABLE_ENTRIES).unwrap();
        assert!(tables.readers.iter().all(|readers| !readers.is_empty()) && tables.move_features <= 1 << 22);
    }
}

#[test]
fn an_even_number_of_stages_tells_two_players_turns_apart() {
    let stages = |players: usize, stages: Option<usize>| {
        let tables =
            TupleSet::new(Board { players, ..board() }, &Plan { stages, ..plan(&[]) }, 1, TABLE_ENTRIES).unwrap();
        (0..=12).map(|marked| tables.stage(marked).to_string()).collect::<String>()
    };
    assert_eq!([stages(2, None), stages(2, Some(4))], ["0101010101010", "0101010323232"]);
    assert_eq!(
        [stages(1, None), stages(1, Some(2)), stages(2, Some(3))],
        ["0000000000000", "0000000111111", "0000011112222"]
    );
}

#[test]
fn thousands_of_actions_shorten_the_priors_tuples_and_not_the_values() {
    let (grid, actions) = (Grid { rows: 8, cols: 8 }, 4096);
    let board = Board { grid, actions, symmetries: vec![Symmetry::identity([2, 8, 8], actions)], ..board() };
    let longest = |plan: &Plan| plan.tuples.iter().map(Vec::len).max();
    let new = TupleSet::new(board.clone(), &plan(&[]), 1, TABLE_ENTRIES).unwrap();
    let stored = new.plan(String::new());
    assert_eq!((longest(&stored), new.concerns[actions - 1].is_empty()), (Some(8), false));
    let again = TupleSet::new(board.clone(), &stored, 1, TABLE_ENTRIES).unwrap();
    assert!((again.features, again.move_features, again.concerns) == (new.features, new.move_features, new.concerns));
    // A run of version 1 must get the tuples that it had.
    let old = TupleSet::new(board, &Plan { is_new: false, ..plan(&[]) }, 1, TABLE_ENTRIES).unwrap();
    assert_eq!(longest(&old.plan(String::new())), Some(1));
}
