//! Player specs, and what every player promises.

use std::sync::Mutex;
use std::time::Duration;

use plyground::game::{Game, Random};
use plyground::games::gomoku::{Gomoku, LargeGomoku};
use plyground::games::nim::{Last, Nim};
use plyground::games::othello::Othello;
use plyground::games::samegame::{SameGame, Scoring};
use plyground::players::{Catalog, Clock, Turn};
use plyground::{Error, Stop};

use crate::turns::{after, ask, decide, entrant, play_out, player, random_game};

const FOR_ALL: [&str; 8] = [
    "random",
    "greedy",
    "greedy:by=gain,epsilon=0.3",
    "policy",
    "montecarlo:sims=20,priors=handcrafted",
    "mcts:sims=40",
    "mcts:sims=40,value=handcrafted,priors=handcrafted,epsilon=0.3",
    "mcts:sims=1,tree=1",
];
const FOR_TWO: [&str; 4] = [
    "minimax:nodes=1",
    "alphabeta",
    "alphabeta:nodes=300,selective=on,nullmove=on,quiescence=on",
    "alphabeta:nodes=50,solve=12",
];
const FOR_ONE: [&str; 4] =
    ["beam:width=3", "beam:width=1,epsilon=0.5", "nrpa:sims=30", "nrpa:sims=1,priors=handcrafted"];

fn othello() -> Othello {
    Othello::new(8, 8).unwrap()
}

fn samegame() -> SameGame {
    SameGame::new(7, 6, 3, Scoring::Standard).unwrap()
}

fn assert_players_behave<G: Game>(game: &G) {
    for spec in FOR_ALL.into_iter().chain(if game.players() == 1 { FOR_ONE } else { FOR_TWO }) {
        let start = game.start(&mut Random::new(1));
        let mut players = [player(game, spec), player(game, spec)];
        let first = play_out(game, &mut players, start.clone(), 1).1;
        play_out(game, &mut players, start.clone(), 2);
        assert_eq!(play_out(game, &mut players, start, 1).1, first, "{spec} remembers an earlier game");

        for state in random_game(game, 1).iter().step_by(3) {
            let decision = ask(players[0].as_mut(), state, true);
            assert_eq!((decision.pv[0], decision.moves[0].action), (decision.action, decision.action), "{spec}");
            decision.pv.iter().fold(state.clone(), |state, &action| after(game, &state, action));
        }

        let filled = entrant(game, spec).unwrap().spec;
        assert_eq!(entrant(game, &filled).unwrap().spec, filled);
    }
}

#[test]
fn every_player_plays_legally_explains_itself_and_forgets_earlier_games() {
    assert_players_behave(&Othello::<u64>::new(6, 5).unwrap());
    assert_players_behave(&<Gomoku>::new(7, 6, 4).unwrap());
    assert_players_behave(&<Gomoku>::new(1, 1, 5).unwrap());
    assert_players_behave(&Nim::new(&[3, 4, 5], Last::Loses).unwrap());
    assert_players_behave(&samegame());
}

#[test]
fn specs_are_printed_with_their_defaults() {
    let (mut othello, gomoku) = (Catalog::new(othello()), <Gomoku>::new(15, 15, 5).unwrap());
    let fair = "alphabeta:depth=4,eval=handcrafted,tt=on,ordering=on,quiescence=off,nullmove=off,selective=off,solve=0";
    assert_eq!(othello.entrant("AlphaBeta").unwrap().spec(), fair);
    assert_eq!(othello.entrant("alphabeta:nullmove=on").unwrap().spec(), fair, "Othello has zugzwang");
    assert!(entrant(&gomoku, "alphabeta:nullmove=on").unwrap().spec.contains("nullmove=on"));
    assert!(entrant(&gomoku, "mcts").unwrap().spec.contains("radius=0"));
    assert!(entrant(&gomoku, "mcts:priors=handcrafted").unwrap().spec.contains("radius=2"));
    let timed = othello.entrant("alphabeta:time=10ms,name=Ada").unwrap();
    assert!(timed.spec().contains("selective=on,solve=auto") && !timed.is_deterministic());
    assert_eq!(timed.name(), "Ada");
    othello.expect_clock();
    assert!(othello.entrant("alphabeta").unwrap().spec().starts_with("alphabeta:eval=handcrafted"));
    assert_eq!(othello.entrant("alphabeta:depth=4").unwrap().spec(), fair);
}

#[test]
fn a_bad_spec_is_refused_with_the_fix() {
    let cases = [
        ("alphabta", "did you mean `alphabeta`?"),
        ("alphabeta:dept=4", "did you mean `depth`?"),
        ("alphabeta:eval=handcrafed", "did you mean `handcrafted`?"),
        ("alphabeta:eval=no/such.safetensors", "no/such.safetensors"),
        ("alphabeta:depth=0", "from 1 to 250"),
        ("alphabeta:tt=maybe", "on, off"),
        ("mcts:priors=unifrom", "did you mean `uniform`?"),
        ("mcts:c=nan", "use a number"),
        ("random:epsilon=2", "from 0 to 1"),
        ("montecarlo:sims=5,playouts=5", "keep one"),
        ("beam", "does not play othello; these do: random, greedy, montecarlo, minimax, alphabeta, expectimax, mcts"),
        ("human", "plyground play"),
    ];
    for (spec, fix) in cases {
        let error = Catalog::new(othello()).entrant(spec).err().unwrap();
        assert!(matches!(&error, Error::Input(message) if message.contains(fix)), "{spec}: {error}");
    }
    assert!(entrant(&samegame(), "alphabeta").err().unwrap().to_string().contains("beam, nrpa"));
}

#[test]
fn greedy_takes_the_first_move_or_the_largest_gain() {
    let game = <SameGame>::new(2, 4, 2, Scoring::Plain).unwrap();
    let state = game.parse_position("0111/0111").unwrap();
    assert_eq!(
        ["greedy", "greedy:by=gain"].map(|spec| game.move_name(decide(&game, spec, &state).action)),
        ["a1", "b1"]
    );
}

#[test]
fn epsilon_is_the_share_of_random_moves() {
    let (game, stop, mut random) = (othello(), Stop::new(), Random::new(1));
    let (state, mut player) = (game.start(&mut random), player(&game, "greedy:epsilon=0.4"));
    let others =
        (0..4000).filter(|_| player.choose(&Turn::new(&state, &stop), &mut random).unwrap().action != 19).count();
    assert!((1100..1300).contains(&others), "three of four random moves differ: {others}");
}

fn assert_stops<G: Game>(game: &G, specs: &[&str]) {
    let state = &random_game(game, 1)[4];
    for spec in specs {
        let (stop, mut player) = (Stop::new(), player(game, spec));
        std::thread::scope(|scope| {
            let search = scope.spawn(|| player.choose(&Turn::new(state, &stop), &mut Random::new(1)));
            std::thread::sleep(Duration::from_millis(20));
            stop.raise();
            assert_eq!(search.join().unwrap(), Err(Error::Interrupted), "{spec}");
        });
    }
}

#[test]
fn a_search_that_would_never_end_obeys_the_stop_flag() {
    let endless = ["perfect", "minimax:depth=40", "alphabeta:depth=1,solve=60", "alphabeta:depth=60", "mcts:time=1h"];
    assert_stops(&othello(), &endless);
    // With no line long enough to win, the solver goes 2,500 plies deep.
    assert_stops(&LargeGomoku::new(50, 50, 50).unwrap(), &["perfect", "montecarlo:time=1h"]);
    assert_stops(
        &<SameGame>::new(15, 15, 5, Scoring::Plain).unwrap(),
        &["perfect", "beam:width=100000", "nrpa:time=1h"],
    );
}

#[test]
fn perfect_says_when_its_cap_is_too_small() {
    let (game, stop) = (othello(), Stop::new());
    let state = game.start(&mut Random::new(0));
    let error =
        player(&game, "perfect:nodes=10000").choose(&Turn::new(&state, &stop), &mut Random::new(0)).unwrap_err();
    assert!(error.to_string().contains("without solving"), "{error}");
}

#[test]
fn a_clock_ends_a_search_that_its_own_budget_would_not() {
    let (game, stop) = (othello(), Stop::new());
    let state = game.start(&mut Random::new(0));
    // No search gets through this many nodes in the millisecond that the clock allows. They end one that ignores it.
    const NODES: u64 = 20_000_000;
    for spec in ["alphabeta:depth=60", "minimax:depth=60", "mcts:sims=1000000000", "montecarlo:playouts=1000000000"] {
        for remaining in [Duration::ZERO, Duration::from_millis(50)] {
            let mut turn = Turn::new(&state, &stop);
            turn.clock = Some(Clock::new(remaining, Duration::ZERO));
            let decision = player(&game, &format!("{spec},nodes={NODES}")).choose(&turn, &mut Random::new(0)).unwrap();
            assert!(decision.nodes < NODES, "{spec} ignored a clock of {remaining:?}");
            after(&game, &state, decision.action);
        }
    }
}

#[test]
fn a_human_is_asked_again_after_a_bad_move() {
    static PROMPTS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut catalog = Catalog::new(othello());
    catalog.set_human_input(|prompt| {
        let mut prompts = PROMPTS.lock().unwrap();
        prompts.push(prompt.into());
        Ok(["a1", "", " F5\r\n"].get(prompts.len() - 1).map(|line| line.to_string()))
    });
    let (mut human, state) = (catalog.entrant("human").unwrap().player(), othello().start(&mut Random::new(0)));
    assert_eq!(othello().move_name(ask(human.as_mut(), &state, false).action), "f5");
    assert!(PROMPTS.lock().unwrap()[1].contains("the legal moves are d3 c4 f5 e6"));
    assert!(human.choose(&Turn::new(&state, &Stop::new()), &mut Random::new(0)).is_err(), "the input has ended");
}
