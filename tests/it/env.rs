//! `Env` and `VecEnv`. Their moves, margins and observations are compared with naive games in `rules`.

use std::num::NonZeroU32;

use ndarray::Axis;
use plyground::env::{Env, Reward, VecEnv};
use plyground::game::{Action, Game, Random, Seat};
use plyground::games::nim::{Last, Nim};
use plyground::games::othello::Othello;
use plyground::games::samegame::{SameGame, Scoring};

fn othello(side: usize) -> Env<Othello> {
    Env::new(Othello::new(side, side).unwrap())
}

fn samegame(rows: usize, cols: usize, colours: usize) -> Env<SameGame> {
    Env::new(SameGame::new(rows, cols, colours, Scoring::Plain).unwrap())
}

fn random_actions<G: Game>(batch: &VecEnv<G>, random: &mut Random) -> Vec<Action> {
    batch.envs().iter().map(|env| env.legal().sample(random).unwrap()).collect()
}

#[test]
fn spaces_masks_and_observations_have_their_stated_shapes() {
    let env = othello(8);
    assert_eq!((env.observation_space().shape, env.action_space().n), ([3, 8, 8], 65));
    let mask = env.mask();
    assert_eq!((0..65).filter(|&action| mask[action]).collect::<Vec<_>>(), [19, 26, 37, 44]);
    let observation = env.observation();
    assert_eq!([observation[[0, 3, 4]], observation[[1, 3, 3]], observation[[2, 3, 3]]], [1.0, 1.0, 0.0]);
    assert!(env.render().contains("X to move"));
}

#[test]
fn an_illegal_action_is_an_error_and_changes_nothing() {
    let mut env = othello(8);
    let before = *env.state();
    for (action, words) in [(0, "`a1` is not a legal move"), (64, "`pass`"), (65, "0 to 64"), (Action::MAX, "0 to 64")]
    {
        assert!(env.step(action).unwrap_err().to_string().contains(words), "{action}");
        assert_eq!((*env.state(), env.steps()), (before, 0));
    }
}

#[test]
fn the_reward_belongs_to_the_player_who_acted_even_if_that_player_lost() {
    for (last, reward) in [(Last::Loses, -1.0), (Last::Wins, 1.0)] {
        let mut env = Env::new(Nim::new(&[2], last).unwrap());
        assert_eq!(env.step(0).unwrap().reward, 0.0);
        let step = env.step(0).unwrap();
        assert_eq!((step.reward, step.terminated, step.truncated), (reward, true, false));
        assert!(env.step(0).unwrap_err().to_string().contains("reset"));
    }
}

#[test]
fn a_forced_pass_is_a_step_and_the_reward_is_the_result_or_the_margin() {
    for (kind, reward) in [("result", 1.0), ("Margin", 16.0)] {
        let mut env = othello(4).with_reward(kind.parse::<Reward>().unwrap());
        env.reset_to(env.game().parse_position("OX--/----/----/---- X").unwrap());
        assert_eq!(env.legal().iter().collect::<Vec<_>>(), [16]);
        assert!(!env.step(16).unwrap().done());
        assert_eq!(env.to_move(), Some(Seat::Second));
        assert_eq!(env.step(2).unwrap().reward, reward);
    }
}

#[test]
fn the_step_limit_truncates_only_a_game_that_is_not_over() {
    let mut env = Env::new(Nim::new(&[3], Last::Wins).unwrap()).with_step_limit(NonZeroU32::new(2));
    for (second, terminated) in [(0, false), (1, true)] {
        env.reset(0);
        assert!(!env.step(0).unwrap().done());
        let step = env.step(second).unwrap();
        assert_eq!((step.terminated, step.truncated), (terminated, !terminated));
        assert!(env.is_done() && env.step(0).is_err());
    }
}

#[test]
fn a_seed_fixes_the_sequence_of_starts() {
    let starts = |seed| {
        let mut env = samegame(6, 6, 4);
        env.reset(seed);
        let first = env.state().clone();
        env.reset_next();
        [first, env.state().clone()]
    };
    assert_eq!(starts(1), starts(1));
    assert_ne!(starts(1)[0], starts(1)[1]);
    assert_ne!(starts(1)[0], starts(2)[0]);
}

#[test]
fn a_start_that_is_already_over_is_drawn_again() {
    let mut batch = VecEnv::new(samegame(1, 2, 9), 16, 0).unwrap();
    for _ in 0..20 {
        assert!(batch.step(&[0; 16]).unwrap().iter().all(|step| step.terminated));
    }
    assert!(samegame(1, 1, 1).is_done());
    assert!(VecEnv::new(samegame(1, 1, 1), 4, 0).unwrap_err().to_string().contains("already over"));
}

#[test]
fn a_batch_steps_like_its_members_and_restarts_them_in_the_same_step() {
    let template = othello(4).with_step_limit(NonZeroU32::new(13));
    let mut batch = VecEnv::new(template.clone(), 7, 0).unwrap();
    let mut singles = vec![template; 7];
    let (mut random, mut terminated, mut truncated) = (Random::new(1), 0, 0);
    for _ in 0..200 {
        let actions = random_actions(&batch, &mut random);
        let steps = batch.step(&actions).unwrap().to_vec();
        let (observations, finals, masks) = (batch.observations(), batch.final_observations(), batch.masks());
        for (index, single) in singles.iter_mut().enumerate() {
            assert_eq!(single.step(actions[index]).unwrap(), steps[index]);
            let last = single.observation() * f32::from(steps[index].done());
            assert_eq!(finals.index_axis(Axis(0), index), last);
            if steps[index].done() {
                single.reset_next();
            }
            assert_eq!(observations.index_axis(Axis(0), index), single.observation());
            assert_eq!(masks.row(index), single.mask());
            assert_eq!(Some(batch.to_move()[index]), single.to_move());
            terminated += usize::from(steps[index].terminated);
            truncated += usize::from(steps[index].truncated);
        }
    }
    assert!(terminated > 0 && truncated > 0);
}

#[test]
fn a_members_boards_depend_on_its_index_and_not_on_the_batch_size() {
    let [small, large] = [2, 5].map(|count| VecEnv::new(samegame(6, 6, 4), count, 9).unwrap());
    assert_eq!(small.envs()[1].state(), large.envs()[1].state());
    assert_ne!(small.envs()[0].state(), small.envs()[1].state());
}

#[test]
fn one_bad_action_moves_no_game_and_is_named_by_its_index() {
    let mut batch = VecEnv::new(othello(8), 3, 0).unwrap();
    let before = batch.observations();
    assert!(batch.step(&[19, 19, 0]).unwrap_err().to_string().starts_with("environment 2: action 0"));
    assert!(batch.step(&[19, 19]).unwrap_err().to_string().contains("2 actions for 3"));
    assert_eq!(batch.observations(), before);
}

#[test]
fn a_batch_past_the_limit_is_refused() {
    for count in [0, usize::MAX] {
        assert!(VecEnv::new(othello(8), count, 0).unwrap_err().to_string().contains("1 to 1048576"));
    }
}
