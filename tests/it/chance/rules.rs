//! 2048 and Pig against plain second implementations and published figures.

use std::collections::HashMap;

use plyground::env::{Env, VecEnv};
use plyground::game::chance::list_outcomes;
use plyground::game::{Game, Random, Seat, check_conformance};
use plyground::games::pig::{HOLD, HORIZON, Pig};
use plyground::games::twenty48::Twenty48;

use crate::command::{json, refused};

/// The tiles after a slide up, right, down or left, and its points.
fn slide(mut tiles: [u32; 16], direction: u16) -> ([u32; 16], u32) {
    let mut points = 0;
    for line in 0..4 {
        let cells = [0, 1, 2, 3]
            .map(|at| [4 * at + line, 4 * line + 3 - at, 12 - 4 * at + line, 4 * line + at][usize::from(direction)]);
        let mut left: Vec<u32> = cells.iter().map(|&cell| tiles[cell]).filter(|&tile| tile > 0).collect();
        for (at, &cell) in cells.iter().enumerate() {
            if at + 1 < left.len() && left[at] == left[at + 1] && left[at] < 32768 {
                left[at] += left.remove(at + 1);
                points += left[at];
            }
            tiles[cell] = left.get(at).copied().unwrap_or(0);
        }
    }
    (tiles, points)
}

#[test]
fn both_games_conform() {
    check_conformance(&Twenty48, 20, 1).unwrap();
    for target in [1, 7, 100, 200] {
        check_conformance(&Pig::new(target).unwrap(), 20, 1).unwrap();
    }
}

#[test]
fn slides_agree_with_plain_lists_on_boards_of_small_and_of_the_largest_tiles() {
    let (game, mut random, mut moves, mut stuck) = (Twenty48, Random::new(1), Vec::new(), 0);
    for board in 0..20_000 {
        let (lowest, kinds) = [(0, 3), (0, 16), (1, 7), (13, 3)][board % 4];
        let tiles = [(); 16].map(|()| 1 << (lowest + random.below(kinds)) & !1_u32);
        let state = game.parse_position(&tiles.map(|tile| tile.to_string()).join(" ")).unwrap();
        game.moves(&state, &mut moves);
        assert_eq!(moves, (0..4).filter(|&direction| slide(tiles, direction).0 != tiles).collect::<Vec<_>>());
        stuck += usize::from(game.to_move(&state).is_none());
        for &direction in &moves {
            let mut next = state;
            game.play(&mut next, direction);
            assert_eq!((next.tiles(), game.score(&next).margin(Seat::First) as u32), slide(tiles, direction));
        }
    }
    assert!(stuck > 50);
}

#[test]
fn each_symmetry_of_2048_turns_the_moves_with_the_board() {
    let tiles = [2, 2, 0, 4, 0, 8, 8, 4, 2, 0, 16, 0, 2, 32, 16, 64];
    assert_eq!(Twenty48.symmetries().len(), 8);
    for symmetry in Twenty48.symmetries() {
        let image = |tiles: [u32; 16]| {
            std::array::from_fn(|cell| tiles[symmetry.cells.iter().position(|&to| to == cell).unwrap()])
        };
        for direction in 0..4 {
            assert_eq!(
                slide(image(tiles), symmetry.actions[usize::from(direction)]).0,
                image(slide(tiles, direction).0)
            );
        }
    }
}

fn assert_rolls_follow_the_chances<G: Game>(game: &G, position: &str) {
    const ROLLS: f64 = 100_000.0;
    let (state, mut dice, mut counts) = (game.parse_position(position).unwrap(), Random::new(1), HashMap::new());
    (0..ROLLS as usize).for_each(|_| *counts.entry(game.roll(&state, &mut dice)).or_insert(0.0) += 1.0);
    let outcomes = list_outcomes(game, &state);
    assert_eq!(counts.len(), outcomes.len());
    for (outcome, probability) in outcomes {
        assert!((counts[&outcome] - probability * ROLLS).abs() < 4.0 * (probability * ROLLS).sqrt(), "{outcome}");
    }
}

#[test]
fn the_fast_rolls_follow_the_listed_chances() {
    assert_rolls_follow_the_chances(&Twenty48, "2-0-0-4/8-8-8-8/0-2-4-2/2-4-2-0 roll");
    assert_rolls_follow_the_chances(&Pig::new(100).unwrap(), "3-4-5 O roll");
}

#[test]
fn an_environment_rolls_its_own_dice_from_its_seed() {
    let episode = |seed| {
        let (mut env, mut points) = (Env::new(Twenty48), 0.0);
        env.reset(seed);
        env.reset_to(Twenty48.parse_position("2-2-0-0/0-0-0-0/0-0-0-0/0-0-0-0 roll").unwrap());
        while let Some(action) = { env.legal().iter().next() } {
            points += env.step(action).unwrap().reward;
            assert_eq!(env.rolls().len(), 1);
        }
        assert!(env.is_done() && points == Twenty48.score(env.state()).margin(Seat::First) as f32);
        env.state().tiles()
    };
    assert!(episode(1) == episode(1) && episode(1) != episode(2));

    let mut batch = VecEnv::new(Env::new(Pig::new(100).unwrap()), 600, 1).unwrap();
    batch.step(&[0; 600]).unwrap();
    let busts = batch.to_move().iter().filter(|&&seat| seat == Seat::Second).count();
    assert!((70..130).contains(&busts), "{busts}");
}

#[test]
fn pig_is_drawn_at_its_horizon() {
    let mut env = Env::new(Pig::new(100).unwrap());
    let steps: Vec<_> = (0..HORIZON).map(|_| env.step(HOLD).unwrap()).collect();
    assert_eq!(steps.iter().position(|step| step.terminated), Some(999));
    assert_eq!(steps[999].reward, 0.0);
}

/// Neller and Presser, "Optimal play of the dice game Pig", 2004.
#[test]
fn perfect_pig_gives_the_first_player_53_06_percent_and_proves_nothing() {
    let found = json(&["analyze", "--game", "pig", "--player", "perfect"]);
    let chance = (1.0 + found["expected"].as_f64().unwrap()) / 2.0;
    assert!((chance - 0.5306).abs() < 5e-5 && found["exact"] == false, "{found}");
}

#[test]
fn the_hand_written_pig_holds_at_20_whatever_the_scores() {
    let folder = tempfile::tempdir().unwrap();
    let (file, scores) = (crate::runs::path(&folder, "positions.txt"), [(0, 0), (0, 99), (70, 3), (45, 50)]);
    let cases: Vec<_> = scores.iter().flat_map(|&(own, other)| (0..26).map(move |total| (own, other, total))).collect();
    std::fs::write(
        &file,
        cases.iter().map(|(own, other, total)| format!("{own}-{other}-{total} X\n")).collect::<String>(),
    )
    .unwrap();
    for player in ["expectimax:depth=1", "policy"] {
        let found = json(&["analyze", "--game", "pig", "--player", player, "--positions", &file]);
        for (at, case) in cases.iter().enumerate() {
            assert_eq!(found[at]["best"], if case.2 < 20 { "roll" } else { "hold" }, "{player} {case:?}");
        }
    }
}

#[test]
fn bad_positions_and_outcomes_are_refused_with_the_fix() {
    refused(&["replay", "--game", "pig", "--position", "100-0-0 X"], &["12-30-7 X"]);
    refused(&["replay", "--game", "pig:target=0"], &["target", "200"]);
    refused(&["replay", "--game", "2048", "--position", "2-3-0-0/0-0-0-0/0-0-0-0/0-0-0-0"], &["power of two"]);
    refused(&["replay", "--game", "2048", "--position", "2-2"], &["16 tiles"]);
    refused(&["replay", "--game", "pig", "--moves", "hold r4"], &["move 2", "roll hold"]);
    refused(&["analyze", "--game", "pig", "--player", "mcts", "--position", "0-0-0 X roll"], &["chance moves next"]);
}
