//! Asking players for moves, and positions to ask about.

use plyground::dynamic::{DynEntrant, DynPlayer, DynState, TurnOptions};
use plyground::game::{Action, Game, Random};
use plyground::games::About;
use plyground::jobs::Games;
use plyground::players::{Decision, Player, Turn};
use plyground::{Result, Stop};

use crate::twice::Twice;

fn games() -> Games {
    Games::built_in().with_game(About::new("twice", ""), |_| Ok(Twice))
}

pub fn entrant(game: &impl Game, spec: &str) -> Result<DynEntrant> {
    games().open(&game.spec())?.entrant(spec, false)
}

/// It plays through the `dyn` view, so that the tests do not compile every search again for every game.
pub fn player<G: Game>(game: &G, spec: &str) -> Box<dyn Player<G>> {
    let entrant = entrant(game, spec).unwrap_or_else(|error| panic!("{error}"));
    Box::new(ByPosition(game.clone(), (entrant.player)(), games().open(&game.spec()).unwrap().start()))
}

struct ByPosition<G>(G, Box<dyn DynPlayer>, Box<dyn DynState>);

impl<G: Game> Player<G> for ByPosition<G> {
    fn new_game(&mut self) -> Result<()> {
        self.1.new_game()
    }

    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        let (Self(game, player, state), mut options) = (self, TurnOptions::default());
        state.reset_to(&game.position(turn.start))?;
        turn.history.iter().try_for_each(|&action| state.step(action).map(drop))?;
        (options.clock, options.explain, options.memory) = (turn.clock, turn.explain, turn.memory);
        player.choose(&**state, options, random, turn.stop)
    }
}

pub fn ask<G: Game>(player: &mut dyn Player<G>, state: &G::State, explain: bool) -> Decision {
    let stop = Stop::new();
    let mut turn = Turn::new(state, &stop);
    turn.explain = explain;
    player.choose(&turn, &mut Random::new(1)).unwrap()
}

/// What a new player decides.
pub fn decide<G: Game>(game: &G, spec: &str, state: &G::State) -> Decision {
    ask(player(game, spec).as_mut(), state, false)
}

pub fn value(decision: &Decision) -> f32 {
    decision.value.unwrap().0
}

pub fn moves<G: Game>(game: &G, state: &G::State) -> Vec<Action> {
    let mut moves = Vec::new();
    game.moves(state, &mut moves);
    moves
}

pub fn after<G: Game>(game: &G, state: &G::State, action: Action) -> G::State {
    assert!(moves(game, state).contains(&action), "{action} is illegal in {}", game.position(state));
    let mut next = state.clone();
    game.play(&mut next, action);
    next
}

/// The unfinished positions of a random game.
pub fn random_game<G: Game>(game: &G, seed: u64) -> Vec<G::State> {
    let mut random = Random::new(seed);
    let (mut state, mut states) = (game.start(&mut random), Vec::new());
    while game.to_move(&state).is_some() {
        states.push(state.clone());
        game.play(&mut state, random.pick(&moves(game, &states[states.len() - 1])));
    }
    states
}

/// Plays a new game from `state`, and returns its end and its decisions.
pub fn play_out<G: Game>(
    game: &G,
    players: &mut [Box<dyn Player<G>>],
    mut state: G::State,
    seed: u64,
) -> (G::State, Vec<Decision>) {
    let (stop, mut random, mut decisions) = (Stop::new(), Random::new(seed), Vec::new());
    players.iter_mut().for_each(|player| player.new_game().unwrap());
    let (start, mut history) = (state.clone(), Vec::new());
    while let Some(seat) = game.to_move(&state) {
        let mut turn = Turn::new(&state, &stop);
        (turn.start, turn.history) = (&start, &history);
        let decision = players[seat.index()].choose(&turn, &mut random).unwrap();
        history.push(decision.action);
        state = after(game, &state, decision.action);
        decisions.push(decision);
    }
    (state, decisions)
}

/// The mover's final margin, or points to come, under perfect play: every line, with no memory.
pub fn brute_force<G: Game>(game: &G, state: &G::State) -> i32 {
    moves(game, state).into_iter().map(|action| brute_force_move(game, state, action)).max().unwrap()
}

pub fn brute_force_move<G: Game>(game: &G, state: &G::State, action: Action) -> i32 {
    let (mover, next) = (game.to_move(state).unwrap(), after(game, state, action));
    let gained = game.score(&next).margin(mover) - game.score(state).margin(mover);
    match (game.players(), game.to_move(&next)) {
        (1, None) => gained,
        (1, Some(_)) => gained + brute_force(game, &next),
        (_, None) => game.score(&next).margin(mover),
        (_, Some(seat)) if seat == mover => brute_force(game, &next),
        _ => -brute_force(game, &next),
    }
}
