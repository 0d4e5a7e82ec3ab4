//! The features and hand-written evaluations: incremental against fresh, and under symmetry.

use plyground::game::{Action, Feature, Game, HIDDEN, Patterns, Plan, Random, Symmetry};
use plyground::games::{GameTask, dispatch};

const GAMES: [&str; 13] = [
    "othello",
    "othello:rows=5,cols=7",
    "othello:rows=9,cols=12",
    "gomoku",
    "gomoku:rows=9,cols=4",
    "gomoku:rows=4,cols=9,rule=exact",
    "gomoku:rows=1,cols=12,connect=3",
    "gomoku:rows=17,cols=8,connect=7",
    "samegame",
    "samegame:rows=3,cols=18,colours=2,scoring=standard",
    "samegame:size=6,colours=9",
    "nim:heaps=1-3-5-7",
    "nim:heaps=9,last=wins",
];

/// Games whose own features give way to a config's tuples.
const WITH_TUPLES: [&str; 3] =
    ["gomoku:size=6,connect=4", "gomoku:rows=4,cols=7,connect=4", "samegame:size=5,colours=3"];

/// Games that read Gomoku's threat maps, in each of their sizes.
const WITH_THREATS: [&str; 3] = ["gomoku:size=16", "gomoku:rows=7,cols=20,rule=exact", "gomoku:rows=26,cols=6"];

fn plan(game: &impl Game) -> Plan {
    let is_among = |specs: &[&str]| specs.iter().any(|spec| dispatch(spec, FullSpec).unwrap() == game.spec());
    let (listed, features) = (is_among(&WITH_TUPLES), is_among(&WITH_THREATS).then_some("threats"));
    let tuples = [&["a1", "b2", "c3", "b1"][..], &["c2"], &["a2", "b2", "c2", "d2"], &["b1", "a2"]];
    let (stages, tuples) = if listed { (Some(3), &tuples[..]) } else { (None, &[][..]) };
    serde_json::from_value(
        serde_json::json!({"game": game.spec(), "stages": stages, "tuples": tuples, "features": features}),
    )
    .unwrap()
}

struct FullSpec;

impl GameTask for FullSpec {
    type Output = String;

    fn run<G: Game>(self, game: G) -> String {
        game.spec()
    }
}

/// Unfinished positions in the order of a search: siblings, then on, then another game.
fn positions<G: Game>(game: &G) -> Vec<G::State> {
    let (mut random, mut moves, mut seen) = (Random::new(5), Vec::new(), Vec::new());
    while seen.len() < 500 {
        let mut state = game.start(&mut random);
        while game.to_move(&state).is_some() {
            seen.push(state.clone());
            game.nearby_moves(&state, 2, &mut moves);
            let mut sibling = state.clone();
            game.play(&mut sibling, random.pick(&moves));
            seen.extend(game.to_move(&sibling).map(|_| sibling));
            game.play(&mut state, random.pick(&moves));
        }
    }
    seen
}

fn features<G: Game>(patterns: &mut dyn Patterns<G>, state: &G::State) -> Vec<Feature> {
    let mut features = Vec::new();
    patterns.features(state, &mut features);
    features
}

struct Incremental;

impl GameTask for Incremental {
    type Output = ();

    fn run<G: Game>(self, game: G) {
        let fresh = game.patterns(&plan(&game)).unwrap();
        let (mut patterns, layout, mut random) = (fresh.fork(), fresh.layout(), Random::new(6));
        let width = if layout.dense_head { HIDDEN } else { 1 };
        let weights: Vec<i16> = (0..layout.features * width).map(|_| random.bits() as i16).collect();
        let states = positions(&game);
        let mut handcrafted = game.heuristic("handcrafted").unwrap();
        for state in &states {
            let expected = features(&mut *fresh.fork(), state);
            assert_eq!(features(&mut *patterns, state), expected, "{}", game.position(state));
            let lane = |lane: usize| {
                expected
                    .iter()
                    .map(|f| i32::from(weights[f.index() * width + lane]) * i32::from(f.count()))
                    .sum::<i32>()
            };
            if layout.dense_head {
                let sums = patterns.accumulate(state, weights.as_chunks().0);
                assert!(sums.is_none_or(|sums| sums == std::array::from_fn(lane)), "{}", game.position(state));
            } else {
                assert!(patterns.sum(state, &weights).is_none_or(|sum| sum == lane(0)), "{}", game.position(state));
            }
            assert_eq!(handcrafted.value(state), game.heuristic("handcrafted").unwrap().value(state));
        }
    }
}

#[test]
fn incremental_updates_give_what_a_fresh_start_gives() {
    GAMES.iter().chain(&WITH_TUPLES).chain(&WITH_THREATS).for_each(|spec| dispatch(spec, Incremental).unwrap());
}

/// The image of a position, made from its text alone.
fn image<G: Game>(game: &G, state: &G::State, symmetry: &Symmetry) -> G::State {
    let text = game.position(state);
    if game.grid().is_none() {
        return state.clone();
    }
    let (board, side) = text.split_once(' ').unwrap_or((&text, ""));
    let mut cells = vec!['?'; symmetry.cells.len()];
    for (cell, symbol) in board.chars().filter(|&symbol| symbol != '/').enumerate() {
        let recoloured =
            symbol.to_digit(10).and_then(|colour| char::from_digit(symmetry.planes[colour as usize] as u32, 10));
        cells[symmetry.cells[cell]] = recoloured.unwrap_or(symbol);
    }
    let rows: Vec<String> = cells.chunks(game.grid().unwrap().cols).map(String::from_iter).collect();
    game.parse_position(&format!("{} {side}", rows.join("/"))).unwrap()
}

struct Symmetric;

impl GameTask for Symmetric {
    type Output = ();

    fn run<G: Game>(self, game: G) {
        let mut patterns = game.patterns(&plan(&game)).unwrap();
        let mut describe = |state: &G::State, action: Action| {
            let (of_position, mut of_move) = (features(&mut *patterns, state), Vec::new());
            patterns.move_features(state, &[action], &mut of_move, &mut Vec::new());
            let mut of_position: Vec<_> =
                of_position.iter().map(|f| (patterns.canonical(f.index()), f.count())).collect();
            let mut of_move: Vec<_> = of_move.iter().map(|f| (patterns.canonical_move(f.index()), f.count())).collect();
            of_position.sort_unstable();
            of_move.sort_unstable();
            (of_position, of_move)
        };
        let (mut random, mut moves) = (Random::new(7), Vec::new());
        let mut handcrafted = game.heuristic("handcrafted").unwrap();
        for state in positions(&game).iter().step_by(3) {
            game.moves(state, &mut moves);
            let action = random.pick(&moves);
            for symmetry in game.symmetries() {
                let (mirrored, its_action) = (image(&game, state, &symmetry), symmetry.actions[usize::from(action)]);
                assert_eq!(describe(&mirrored, its_action), describe(state, action), "{}", game.position(state));
                assert_eq!(handcrafted.value(&mirrored), handcrafted.value(state), "{}", game.position(state));
            }
        }
    }
}

#[test]
fn a_mirrored_board_and_its_mirrored_move_share_their_weights_square_or_not() {
    GAMES.iter().chain(&WITH_TUPLES).chain(&WITH_THREATS).for_each(|spec| dispatch(spec, Symmetric).unwrap());
}

#[test]
fn each_set_of_sorted_heaps_has_a_table_entry_of_its_own() {
    use plyground::games::nim::{Last, Nim};
    let game = Nim::new(&[1, 3, 4, 2, 5], Last::Loses).unwrap();
    let mut patterns = game.patterns(&plan(&game)).unwrap();
    let mut entries = std::collections::HashMap::new();
    for state in game.starts().all_positions().unwrap() {
        let mut heaps = game.heaps(&state).to_vec();
        heaps.sort_unstable();
        assert_eq!(*entries.entry(features(&mut *patterns, &state)[0].index()).or_insert(heaps.clone()), heaps);
    }
    // The partitions within a staircase of five are the sixth Catalan number; one is empty.
    assert_eq!((entries.len() + 1, patterns.layout().features), (132, 132));
}

/// With the second seat to move, the first plane marks every cell.
#[test]
fn default_tuples_see_every_plane_that_marks_a_cell_and_a_stored_plan_sees_what_it_saw() {
    let game = crate::breakthrough::Breakthrough(plyground::game::Grid { rows: 6, cols: 6 });
    let states = positions(&game);
    let distinct = |plan: &Plan| {
        let mut patterns = game.patterns(plan).unwrap();
        states.iter().map(|state| features(&mut *patterns, state)).collect::<std::collections::BTreeSet<_>>().len()
    };
    let all = states.iter().collect::<std::collections::HashSet<_>>().len();
    let mut stored = serde_json::json!(game.patterns(&Plan::new(game.spec())).unwrap().plan());
    assert_eq!(stored["overlaps"], serde_json::json!([[0, 1], [0, 2]]));
    assert_eq!(distinct(&serde_json::from_value(stored.clone()).unwrap()), all);
    stored.as_object_mut().unwrap().remove("overlaps");
    assert!(distinct(&serde_json::from_value(stored).unwrap()) < all * 2 / 3);
}
