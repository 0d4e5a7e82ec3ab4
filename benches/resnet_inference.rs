//! An Othello resnet's positions a second on one thread, value and prior, as a search gets them.
//! `benches/resnet_inference.py` runs it beside onnxruntime.

use std::collections::HashSet;
use std::hint::black_box;

use cpu_time::ThreadTime;
use plyground::game::{Game, Random};
use plyground::games::othello::Othello;
use plyground::model::Model;
use plyground::{Error, Result, Spec};

const POSITIONS: usize = 50_000;

fn main() -> Result<()> {
    let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        println!("skipped: give the path of an Othello resnet for a board from 6×6 to 8×8");
        return Ok(());
    };
    let model = Model::load(path)?;
    let spec = Spec::parse("game", &model.info().plan.game)?;
    let side = |key| spec.number(key, 6..=8)?.ok_or_else(|| Error::input("the model is not for a board"));
    let game = Othello::<u64>::new(side("rows")?, side("cols")?)?;

    // No position comes twice, so the evaluator's table of past answers never helps.
    let (mut positions, mut random, mut moves) = (HashSet::new(), Random::new(1), Vec::new());
    while positions.len() < POSITIONS {
        let mut state = game.start(&mut random);
        while game.to_move(&state).is_some() {
            positions.insert(state);
            game.moves(&state, &mut moves);
            game.play(&mut state, random.pick(&moves));
        }
    }
    // One pass of the net gives the value and every logit.
    let (mut guide, start) = (model.guide(&game)?, ThreadTime::now());
    for state in &positions {
        black_box(guide.try_value(state)?);
    }
    println!("{:.0}", positions.len() as f64 / start.elapsed().as_secs_f64());
    Ok(())
}
