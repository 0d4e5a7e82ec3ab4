//! What a match says in words, and the experiments that could mislead.

use serde_json::{Value, json};

use super::{arguments, eval, number, records, text};
use crate::command;

fn verdict(result: &Value) -> &str {
    result["verdict"].as_str().unwrap()
}

#[test]
fn the_terminal_the_json_and_the_report_begin_with_one_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--game othello --games 40 --player alphabeta:depth=1,eval=discs alphabeta:depth=1,eval=learned --out";
    let shown = command::text(&arguments(flags, &[text(folder.path())]));
    let result: Value = serde_json::from_slice(&std::fs::read(folder.path().join("eval.json")).unwrap()).unwrap();
    let (verdict, learned) = (verdict(&result), &result["players"][1]);
    assert!(verdict.starts_with("learned is stronger than discs by "), "{verdict}");
    let record = format!(
        "won {}, drew {} and lost {} games at depth 1, taking ",
        learned["wins"], learned["draws"], learned["losses"]
    );
    assert!(
        verdict.contains(&record) && verdict.contains(&format!("{:.0}", number(&learned["elo_ci"][0]))),
        "{verdict}"
    );
    assert_eq!(shown.lines().next(), Some(verdict));
    let page = std::fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(
        page.contains(&format!("<main><section id=\"verdict\"><h2>Verdict</h2><p class=\"verdict\">{verdict}</p>"))
    );
}

#[test]
fn games_that_cannot_tell_say_so_and_about_how_many_would() {
    let flags = "--game othello:size=6 --player random:name=a random:name=b --games";
    let result = eval(flags, &["40"]);
    assert!(
        verdict(&result).starts_with("These 40 games cannot tell whether a or b is stronger"),
        "{}",
        verdict(&result)
    );
    let advised: f64 =
        verdict(&result).split("About ").nth(1).unwrap().split(' ').next().unwrap().replace(',', "").parse().unwrap();
    // The textbook size for a power of 80%: (1.96 + 0.84)² × variance / lead².
    let lead = (number(&result["players"][0]["score"]) - 0.5).abs().max(0.029);
    assert!((0.5..2.0).contains(&(advised / (7.84 * 0.25 / (lead * lead)))), "{advised} at {lead}");
}

#[test]
fn a_score_pooled_over_weak_opponents_ranks_nobody() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--game othello:size=6 --games 60 --gauntlet --player alphabeta:depth=1,name=learned \
                 alphabeta:depth=4,name=handcrafted random random random random random random random random --out";
    let shown = command::text(&arguments(flags, &[text(folder.path())]));
    let result = eval("--resume --out", &[text(folder.path())]);
    let pooled = format!("{:.3}", number(&result["players"][0]["score"]));
    assert!(number(&result["players"][0]["score"]) > 0.6);
    assert!(
        shown.starts_with("learned is weaker than handcrafted by ") && !shown.contains(&format!("{pooled} [")),
        "{shown}"
    );
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(!read("report.html").contains(&format!("<b>{pooled}</b>")));
    assert!(read("plots/ratings.csv").lines().nth(1).unwrap().starts_with("handcrafted,"));
}

#[test]
fn a_tie_between_perfect_players_is_shown_as_one() {
    let result = eval("--game nim --games 40 --gauntlet --player perfect:name=a perfect:name=handcrafted random", &[]);
    assert!(
        verdict(&result).contains("cannot tell whether a or handcrafted is stronger: a won 20, drew 0 and lost 20"),
        "{}",
        verdict(&result)
    );
    assert!(verdict(&result).contains("Of the others, a is stronger than random."), "{}", verdict(&result));
}

#[test]
fn a_clock_does_not_turn_repeated_games_into_samples() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--game othello:size=6 --player greedy greedy:by=gain --openings none --clock 10m --sprt 0,30 --out";
    for result in [eval(flags, &[text(folder.path())]), eval("--resume --out", &[text(folder.path())])] {
        assert_eq!((&result["games"], &result["sprt"]["verdict"]), (&json!(2), &json!("undecided")));
        assert_eq!(number(&result["repeats"]) as usize, records(folder.path()).len() - 2);
    }
}

#[test]
fn a_repeated_board_does_not_narrow_the_interval_of_a_player_without_chance() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "000/000\n010/101\n111/122\n").unwrap();
    let interval = |games| {
        let flags = "--game samegame:rows=2,cols=3 --player greedy random --positions";
        eval(flags, &[text(file.path()), "--games", games])["players"][0]["mean_score_ci"][1].clone()
    };
    assert!((number(&interval("3")) - number(&interval("31"))).abs() < 1e-9);
}

#[test]
fn a_verdict_names_the_best_hand_written_evaluation() {
    let players = ["learned", "handcrafted", "gather"].map(|name| format!("beam:width=10,eval={name}"));
    let players = players.each_ref().map(String::as_str);
    let result = eval("--game samegame:scoring=standard --games 60 --player", &players);
    let (first, rest) = verdict(&result).split_once("Of the others").unwrap();
    assert!(first.contains("gather") && !first.contains("handcrafted") && rest.contains("handcrafted"), "{first}");
    let timed = eval("--game samegame:size=5 --games 2 --player beam:time=2ms", &[]);
    assert!(verdict(&timed).contains(" at 2ms a board"), "{}", verdict(&timed));
}

#[test]
fn forfeits_are_part_of_the_verdict() {
    // These try 2,500 moves whatever the clock says, so the first to move always forfeits.
    let result =
        eval("--game gomoku:size=50 --player greedy:by=gain,name=a greedy:by=gain,name=b --clock 1us --games 4", &[]);
    assert!(verdict(&result).contains("2 of the 4 games of a were its forfeits."), "{}", verdict(&result));
}

#[test]
fn a_start_that_the_user_names_gets_no_opening_on_top() {
    let result = eval("--game othello --player random random --games 4 --sweep start=regular,random", &[]);
    for (point, discs) in result["sweep"]["points"].as_array().unwrap().iter().zip([4, 14]) {
        let game = &point["evaluation"]["samples"][0];
        assert_eq!((&point["evaluation"]["openings"], &game["opening_plies"]), (&json!("none"), &json!(0)));
        assert_eq!(game["start"].as_str().unwrap().matches(['X', 'O']).count() - 1, discs);
    }
    let plies = |flags: &str| {
        eval("--player random random --games 2", &flags.split(' ').collect::<Vec<_>>())["samples"][0]["opening_plies"]
            .clone()
    };
    assert_eq!([plies("--game othello"), plies("--game othello --openings none")], [10, 0]);
    assert_eq!(plies("--game othello:start=random --openings random:3"), 3);
}

#[test]
fn a_match_notes_it_when_one_side_sees_fewer_moves_and_the_shipped_one_has_no_such_side() {
    let has_note = |result: Value| result["notes"].to_string().contains("sees fewer moves");
    let flags = "--game gomoku:size=7 --games 2 --openings random:2";
    assert!(has_note(eval(flags, &["--player", "minimax:depth=1", "alphabeta:depth=1"])));
    assert!(!has_note(eval(flags, &["--player", "random", "alphabeta:depth=1"])));
    assert!(!has_note(eval(flags, &["minimax-vs-alphabeta", "--sweep", "all.depth=1"])));
}

#[test]
fn repeated_sweeps_make_a_grid_and_a_size_may_have_two_sides() {
    let flags = "--game othello --player alphabeta random --games 4";
    let result = eval(flags, &["--sweep", "depth=1,2", "--sweep", "size=4,4x6"]);
    let points = result["sweep"]["points"].as_array().unwrap();
    assert_eq!(points.iter().map(|point| &point["value"]).collect::<Vec<_>>(), ["1,4", "1,4x6", "2,4", "2,4x6"]);
    let alone = eval("--game othello:rows=4,cols=6 --player alphabeta:depth=2 random --games 4", &[]);
    assert_eq!(super::timeless(&points[3]["evaluation"]), super::timeless(&alone));
    assert!(verdict(&result).contains("depth=2 size=4x6 (score "), "{}", verdict(&result));
    super::refused(flags, &["--sweep", "size=6x"], &["ROWSxCOLS"]);
    super::refused(flags, &["--sweep", "size=4", "--sweep", "size=6"], &["twice"]);
}

#[test]
fn chance_seldom_finds_a_winner_among_eight_identical_players() {
    use plyground::jobs::{EvalSettings, Games, evaluate};
    let finds_one = |seed: &u64| {
        let mut settings = EvalSettings::new("nim", &["random"; 8]);
        (settings.seed, settings.threads, settings.games) = (*seed, Some(1), Some(100));
        let verdict = evaluate(&Games::built_in(), &settings, &mut |_| {}, &plyground::Stop::new()).unwrap().verdict;
        verdict.contains("is stronger than") || verdict.contains("is weaker than")
    };
    // At a rate of 5%, more than 8 of 60 happens three times in a thousand.
    assert!((1..=60).filter(finds_one).count() <= 8);
}

#[test]
fn the_tests_of_a_sweep_share_their_error_rate_and_alone_decide() {
    let result = eval("--game othello:size=6 --player alphabeta alphabeta:depth=2 --sprt 0,100 --sweep depth=1,4", &[]);
    assert_eq!(result["sweep"]["points"][0]["evaluation"]["sprt"]["alpha"], 0.025);
    let sentence = "passes the sequential test at depth=4; it fails the sequential test at depth=1.";
    assert!(verdict(&result).contains(sentence), "{}", verdict(&result));
}

#[test]
fn the_progress_names_the_player_whose_score_it_shows() {
    use plyground::jobs::{EvalSettings, Games, evaluate};
    let (settings, mut names) = (EvalSettings::new("nim", &["greedy:name=mine", "random"]), Vec::new());
    evaluate(&Games::built_in(), &settings, &mut |now| names.push(now.player.clone()), &plyground::Stop::new())
        .unwrap();
    assert_eq!(names[0], "mine");
}
