//! Is my game fair? The first mover's score, and what the verdict makes of it.

use serde_json::{Value, json};

use super::{eval, number, records, text};

const TIC_TAC_TOE: &str = "gomoku:size=3,connect=3";

fn verdict(result: &Value) -> &str {
    result["verdict"].as_str().unwrap()
}

#[test]
fn perfect_play_from_the_start_gives_the_games_known_value() {
    let cases = [
        (TIC_TAC_TOE, "a draw", 0.5),
        ("nim:heaps=1-3-5-7,last=loses", "a win for the second player", 0.0),
        ("nim:heaps=3-4-5,last=wins", "a win for the first player", 1.0),
        ("othello:size=4", "a win for the second player", 0.0),
    ];
    for (game, value, score) in cases {
        let result = eval("--player perfect perfect --openings none --game", &[game]);
        assert!(verdict(&result).starts_with("With perfect play from the start, "), "{}", verdict(&result));
        assert!(verdict(&result).ends_with(&format!(" is {value}.")), "{}", verdict(&result));
        assert_eq!(result["first_mover"]["score"], score);
    }
}

#[test]
fn only_flawless_play_from_the_games_one_start_proves_its_value() {
    let openings = eval("--player perfect perfect --games 50 --game", &[TIC_TAC_TOE]);
    assert!(verdict(&openings).contains("is not the game's own figure"), "{}", verdict(&openings));
    let flawed = eval("--player perfect:epsilon=0.01 perfect --games 2 --openings none --game", &[TIC_TAC_TOE]);
    let drawn_start = eval("--player perfect perfect --games 2 --game othello:size=4,start=random", &[]);
    assert!([openings, flawed, drawn_start].iter().all(|result| !verdict(result).contains("perfect play")));
}

#[test]
fn equal_players_show_the_first_movers_known_chance_in_random_tic_tac_toe() {
    // Of random games, the first player wins 737 in 1260 and draws 160.
    let truth = (737.0 + 80.0) / 1260.0;
    for players in ["random random", "random random random:name=third"] {
        let folder = tempfile::tempdir().unwrap();
        let flags = format!("--game {TIC_TAC_TOE} --player {players} --openings none --games 2000 --out");
        let result = eval(&flags, &[text(folder.path())]);
        let [low, high] = [0, 1].map(|end| number(&result["first_mover"]["score_ci"][end]));
        assert!(low < truth && truth < high && high - low < 0.05, "{low} {high}");
        let wins = records(folder.path()).iter().filter(|game| number(&game["score"]) > 0.0).count();
        assert_eq!(result["first_mover"]["wins"], json!(wins));
        assert!(verdict(&result).contains("the game favours the first mover"), "{}", verdict(&result));
    }
}

#[test]
fn unequal_players_get_the_figure_but_no_judgement_of_the_game() {
    let result = eval("--player perfect random --openings none --games 100 --game", &[TIC_TAC_TOE]);
    assert!(result["first_mover"]["score"].is_f64() && !verdict(&result).contains("first mover"));
    assert!(eval("--game samegame:size=5 --player random --games 2", &[]).get("first_mover").is_none());
}

#[test]
fn a_sweep_of_the_rules_says_whom_each_favours() {
    let result = eval("--game nim:last=wins --player perfect perfect --openings none --sweep heaps=1-2,2-2", &[]);
    let sentence = "The first mover has the advantage at heaps=1-2 (a win for the first player); it is at a \
                    disadvantage at heaps=2-2 (a win for the second player).";
    assert!(verdict(&result).contains(sentence), "{}", verdict(&result));
}
