//! `plyground report`, on run folders that the tests write and on real matches.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::command::{self, refused};

const HOSTILE: [&str; 6] = [
    "<script>alert(1)</script>",
    "=1+1",
    "a \"b\" 'c' `touch ran` @JPEG",
    "'' %s %n x_1^{2} & \\",
    "two\nsystem 'touch ran'\r\nlines",
    "\"; system \"touch ran\"; #é",
];

/// A run that scored `values[i]` against each opponent after `i + 1` CPU seconds.
fn run(parent: &Path, name: &str, config: &str, opponents: &[&str], values: &[f64]) -> PathBuf {
    let folder = parent.join(name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("config.toml"), format!("game = 'othello'\nout = '{name}'\n{config}\n")).unwrap();
    let line = |(index, value): (usize, &f64)| {
        let score = |name| json!({"name": name, "kind": "score", "value": value, "ci": [value - 0.125, value + 0.125]});
        let line = json!({
            "version": 1, "games": 100 * index, "positions": 6000 * index, "seconds": 1.0, "cpu_seconds": index + 1,
            "value_loss": 1.0 - value, "prior_loss": null, "scores": opponents.iter().map(score).collect::<Vec<_>>(),
        });
        format!("{line}\n")
    };
    fs::write(folder.join("metrics.jsonl"), values.iter().enumerate().map(line).collect::<String>()).unwrap();
    folder
}

fn heat_map(folder: &Path, title: &str, rows: usize) {
    let values = [Some(1.5), Some(-0.5), None, Some(0.0), Some(0.25), Some(-1.0)];
    let map = json!({"title": title, "note": title, "rows": rows, "cols": 6 / rows, "signed": true, "values": values});
    fs::write(folder.join("heatmaps.json"), json!({"version": 1, "maps": [map]}).to_string()).unwrap();
}

/// Reports on `folders` into `out`, and returns the page.
fn report(folders: &[&Path], out: &Path) -> String {
    let mut arguments = vec!["report", "--out", out.to_str().unwrap()];
    arguments.extend(folders.iter().map(|folder| folder.to_str().unwrap()));
    fs::read_to_string(command::json(&arguments)["report"].as_str().unwrap()).unwrap()
}

/// The rows of a plot's CSV, without the header.
fn sheet(out: &Path, stem: &str) -> Vec<Vec<String>> {
    let reader = csv::Reader::from_path(out.join(format!("plots/{stem}.csv"))).unwrap();
    reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

fn plots(out: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(out.join("plots")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == extension).collect()
}

/// Runs a script in `plots/`. Says that the test is skipped, and returns false, if there is no gnuplot.
fn gnuplot(out: &Path, script: &str) -> bool {
    let Ok(output) = Command::new("gnuplot").arg(script).current_dir(out.join("plots")).output() else {
        std::io::stderr().write_all(b"skipped: gnuplot is not installed\n").unwrap();
        return false;
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    true
}

fn assert_gnuplot_draws_every_figure(out: &Path) {
    if gnuplot(out, "plot.gpi") {
        assert!(!plots(out, "svg").is_empty());
        for svg in plots(out, "svg") {
            assert!(fs::read(svg.with_extension("jpg")).unwrap().starts_with(&[0xff, 0xd8, 0xff]), "{svg:?}");
            assert!(fs::read(svg.with_extension("eps")).unwrap().starts_with(b"%!PS-Adobe"), "{svg:?}");
        }
        assert!(!out.join("plots/ran").exists());
    }
}

#[test]
fn a_run_gets_a_self_contained_page_and_its_numbers_in_its_own_folder() {
    let temp = tempfile::tempdir().unwrap();
    let folder = run(temp.path(), "a", "seed = 1", &["swh"], &[0.25, 0.75]);
    heat_map(&folder, "Cell values", 2);
    let page = fs::read_to_string(command::text(&["report", folder.to_str().unwrap()]).trim_end()).unwrap();
    assert!(page.contains("<b>0.750</b><small>0.625 to 0.875</small>"));
    assert!(page.contains("Value loss") && !page.contains("Prior loss"));
    assert!(!page.contains("src=") && !page.contains("url(") && !page.contains("://"));
    assert_eq!(
        sheet(&folder, "strength"),
        [["swh", "1", "0.25", "0.125", "0.375"], ["swh", "2", "0.75", "0.625", "0.875"]]
    );
    assert_eq!(sheet(&folder, "map-of-cell-values"), [["1", "1.5", "-0.5", ""], ["2", "0", "0.25", "-1"]]);
    assert_gnuplot_draws_every_figure(&folder);
}

#[test]
fn runs_that_differ_only_in_seed_become_a_mean_with_a_t_interval() {
    let temp = tempfile::tempdir().unwrap();
    for (seed, value) in [0.5, 0.6, 0.7].into_iter().enumerate() {
        run(temp.path(), &format!("s{seed}"), &format!("seed = {seed}\n[learn]\nstep = 1"), &["swh"], &[value]);
    }
    run(temp.path(), "other", "seed = 9\n[learn]\nstep = 2", &["swh"], &[0.25]);
    let out = temp.path().join("out");
    // A run that is named twice counts once.
    report(&[temp.path(), &temp.path().join("s1")], &out);
    let rows = sheet(&out, "strength");
    assert_eq!(rows.len(), 2);
    assert_eq!(rows[0][0], "learn.step=1 (3 seeds)");
    // 0.6 ± 4.3027 × 0.1 / √3
    for (field, expected) in rows[0][2..].iter().zip([0.6, 0.35159, 0.84841]) {
        assert!((field.parse::<f64>().unwrap() - expected).abs() < 1e-4, "{rows:?}");
    }
    assert_eq!(rows[1], ["other", "1", "0.25", "0.125", "0.375"]);
}

#[test]
fn a_repeated_seed_is_not_a_second_sample() {
    let temp = tempfile::tempdir().unwrap();
    let [a, b] = ["x/run", "y/run"].map(|name| run(temp.path(), name, "seed = 1", &["swh"], &[0.5]));
    report(&[&a, &b], temp.path());
    let names: Vec<PathBuf> = sheet(temp.path(), "strength").iter().map(|row| row[0].clone().into()).collect();
    assert_eq!(names, [Path::new("x/run"), Path::new("y/run")]);
}

#[test]
fn a_cut_off_last_line_and_windows_line_ends_change_nothing() {
    let temp = tempfile::tempdir().unwrap();
    let folder = run(temp.path(), "a", "seed = 1", &["swh"], &[0.25, 0.75]);
    let clean = report(&[&folder], &folder);
    let lines = fs::read_to_string(folder.join("metrics.jsonl")).unwrap().replace('\n', "\r\n\r\n");
    fs::write(folder.join("metrics.jsonl"), format!("\u{feff}{lines}{{\"version\":1,\"gam")).unwrap();
    assert_eq!(report(&[&folder], &folder), clean);

    fs::write(folder.join("metrics.jsonl"), "").unwrap();
    assert!(report(&[&folder], &folder).contains("<h3>CPU time</h3>0 s"));
}

#[test]
fn bad_folders_are_refused_by_file_and_line_and_nothing_is_written() {
    let temp = tempfile::tempdir().unwrap();
    refused(&["report", temp.path().to_str().unwrap()], &["no metrics.jsonl or eval.json"]);
    refused(&["report", temp.path().join("absent").to_str().unwrap()], &["absent"]);
    let folder = run(temp.path(), "a", "seed = 1", &["swh"], &[0.5]);
    let (arguments, metrics) = (["report", folder.to_str().unwrap()], folder.join("metrics.jsonl"));
    refused(&["report", metrics.to_str().unwrap()], &["is a file"]);
    heat_map(&folder, "short", 4);
    refused(&arguments, &["heatmaps.json", "map 1"]);
    let good = fs::read_to_string(&metrics).unwrap();
    fs::write(&metrics, format!("{good}{{\"vers\n{good}")).unwrap();
    refused(&arguments, &["metrics.jsonl", "line 2"]);
    fs::write(&metrics, "{\"version\":99}\n").unwrap();
    refused(&arguments, &["version is 99", "upgrade"]);
    assert!(!folder.join("report.html").exists() && !folder.join("plots").exists());
}

fn assert_no_markup_or_formula_got_through(out: &Path) {
    for path in plots(out, "svg").into_iter().chain([out.join("report.html")]) {
        assert!(!fs::read_to_string(&path).unwrap().contains("<script"), "{path:?}");
    }
    for path in plots(out, "csv") {
        assert!(sheet(out, path.file_stem().unwrap().to_str().unwrap()).concat().iter().all(|field| field != "=1+1"));
    }
    assert_gnuplot_draws_every_figure(out);
}

#[test]
fn hostile_names_in_a_run_stay_text() {
    let temp = tempfile::tempdir().unwrap();
    let folder = run(temp.path(), "a", "seed = 1", &HOSTILE, &[0.25, 0.75]);
    heat_map(&folder, &HOSTILE.concat(), 1);
    assert!(report(&[&folder], &folder).contains("&lt;script&gt;alert(1)&lt;/script&gt;"));
    assert_eq!(sheet(&folder, "strength")[2][0], "'=1+1");
    assert_no_markup_or_formula_got_through(&folder);

    // Gnuplot's text terminal shows the names as gnuplot read them.
    let script = fs::read_to_string(folder.join("plots/plot.gpi")).unwrap();
    let script = script.replace("eval JPEG", "set terminal dumb noenhanced size 200,60").replace(".jpg", ".txt");
    fs::write(folder.join("plots/text.gpi"), script).unwrap();
    if gnuplot(&folder, "text.gpi") {
        let drawn = fs::read_to_string(folder.join("plots/strength.txt")).unwrap();
        for name in HOSTILE {
            assert!(drawn.contains(&name.replace(['\r', '\n'], " ")), "{name} is not in:\n{drawn}");
        }
    }
}

/// Plays a match into `out`, and returns its JSON and the page that it wrote.
fn play(out: &Path, game: &str, players: &[&str], more: &[&str]) -> (serde_json::Value, String) {
    let mut arguments = vec!["eval", "--game", game, "--games", "20", "--seed", "1", "--out", out.to_str().unwrap()];
    arguments.extend(players.iter().flat_map(|&player| ["--player", player]).chain(more.iter().copied()));
    (command::json(&arguments), fs::read_to_string(out.join("report.html")).unwrap())
}

#[test]
fn a_tournament_shows_its_ratings_and_each_pairing_from_both_sides() {
    let temp = tempfile::tempdir().unwrap();
    let (results, page) = play(temp.path(), "othello:size=6", &["alphabeta:depth=2", "random", "greedy"], &[]);
    let [wins, draws, losses] = ["wins", "draws", "losses"].map(|key| &results["pairings"][0][key]);
    let row = |start: &str| page.lines().find(|line| line.contains(&format!("\"row\">{start}"))).unwrap();
    let cell = |start: &str, column: usize| row(start).split("<td").nth(column).unwrap();
    assert!(cell("1. ", 2).contains(&format!("+{wins} ={draws} −{losses}")) && cell("1. ", 2).contains("ahead"));
    assert!(cell("2. ", 1).contains(&format!("+{losses} ={draws} −{wins}")) && cell("2. ", 1).contains("behind"));
    assert_eq!(sheet(temp.path(), "ratings")[0][1].parse::<f64>().ok(), results["players"][0]["rating"].as_f64());
    assert_gnuplot_draws_every_figure(temp.path());
}

#[test]
fn a_sweep_plots_strength_and_cost_against_its_key() {
    let temp = tempfile::tempdir().unwrap();
    let (results, _) = play(temp.path(), "othello:size=6", &["alphabeta:depth=1", "random"], &["--sweep", "depth=3,1"]);
    let at_depth_3 = &results["sweep"]["points"][0]["evaluation"]["players"][0];
    for (stem, key) in [("sweep-strength", "score"), ("sweep-nodes", "nodes_per_move")] {
        let row = &sheet(temp.path(), stem)[1];
        assert!(row[0].starts_with("alphabeta:depth=…") && row[1] == "3", "{row:?}");
        assert_eq!(row[2].parse::<f64>().ok(), at_depth_3[key].as_f64());
    }
    assert_gnuplot_draws_every_figure(temp.path());

    let out = temp.path().join("named");
    play(&out, "samegame:size=5", &["random", "greedy"], &["--sweep", "scoring=plain,standard"]);
    assert_eq!(sheet(&out, "sweep-strength")[1][..2], ["random", "standard"]);
    assert_gnuplot_draws_every_figure(&out);
}

#[test]
fn every_game_has_sample_games_with_a_board_and_a_step_for_each_position() {
    for game in ["othello:size=4", "gomoku:rows=5,cols=7,connect=3", "samegame:size=5", "nim"] {
        let temp = tempfile::tempdir().unwrap();
        let (results, page) = play(temp.path(), game, &["random", "greedy"], &[]);
        let samples = results["samples"].as_array().unwrap();
        let positions: usize = samples.iter().map(|sample| sample["positions"].as_array().unwrap().len()).sum();
        assert!(positions > 0, "{game}");
        assert_eq!(page.matches("aria-label=\"The board\"").count(), samples.len(), "{game}");
        assert_eq!(page.matches("<input ").count(), positions, "{game}");
    }
}

#[test]
fn hostile_names_in_a_match_stay_text() {
    let temp = tempfile::tempdir().unwrap();
    let (mut results, _) = play(temp.path(), "nim", &["random"; HOSTILE.len()], &[]);
    // Not all of these fit in a spec, but any can stand in a file.
    for (player, name) in results["players"].as_array_mut().unwrap().iter_mut().zip(HOSTILE) {
        player["name"] = name.into();
        player["spec"] = HOSTILE[0].into();
    }
    for key in ["/game", "/openings", "/samples/0/moves/0", "/samples/1/positions/0"] {
        *results.pointer_mut(key).unwrap() = HOSTILE[0].into();
    }
    results["notes"] = json!(HOSTILE);
    let point = |value: &str| json!({"value": value, "number": null, "evaluation": results});
    let sweep = json!({"key": HOSTILE.concat(), "points": HOSTILE.map(point)});
    for sweep in [json!(null), sweep] {
        results["sweep"] = sweep;
        fs::write(temp.path().join("eval.json"), results.to_string()).unwrap();
        assert!(report(&[temp.path()], temp.path()).contains("&quot;b&quot; 'c' `touch ran`"));
        assert_no_markup_or_formula_got_through(temp.path());
    }
}

#[test]
fn final_evaluations_are_averaged_across_seeds() {
    let temp = tempfile::tempdir().unwrap();
    let (mut results, _) = play(&temp.path().join("match"), "nim", &["random", "greedy"], &[]);
    let runs = [0.5, 0.6, 0.7].map(|score| {
        let folder = run(temp.path(), &score.to_string(), &format!("seed = {}", score * 10.0), &[], &[0.5]);
        results["pairings"][0]["score"] = score.into();
        fs::write(folder.join("eval.json"), results.to_string()).unwrap();
        folder
    });
    assert!(report(&runs.each_ref().map(PathBuf::as_path), temp.path()).contains("<b>0.600</b><small>0.352 to 0.848"));
}

#[test]
fn curves_are_also_drawn_against_games_and_positions_and_no_band_of_losses_goes_below_zero() {
    let temp = tempfile::tempdir().unwrap();
    for (seed, value) in [0.75, 0.875].into_iter().enumerate() {
        run(temp.path(), &format!("deep/er/s{seed}"), &format!("seed = {seed}"), &["swh"], &[0.25, value]);
    }
    let page = report(&[temp.path()], temp.path());
    assert!(page.contains("Across 2 seeds, learned cannot be told from swh: its mean score is 0.812"), "{page}");
    let last = |stem| sheet(temp.path(), stem).pop().unwrap();
    assert_eq!(
        ["strength", "strength-by-games", "strength-by-positions"].map(|stem| last(stem)[1].clone()),
        ["2", "100", "6000"]
    );
    assert_eq!(last("value-loss")[2..4], ["0.1875", "0"]);
}

#[test]
fn the_report_on_many_runs_has_a_row_for_each_setting_and_few_files() {
    let temp = tempfile::tempdir().unwrap();
    let (results, _) = play(&temp.path().join("match"), "othello:size=4", &["random", "greedy"], &[]);
    for index in 0..200 {
        let folder = run(
            temp.path(),
            &format!("runs/{index}"),
            &format!("seed = {index}\nstep = {}", index / 2),
            &["swh"],
            &[0.25, 0.5],
        );
        heat_map(&folder, "Cells", 2);
        fs::write(folder.join("eval.json"), results.to_string()).unwrap();
    }
    let page = report(&[&temp.path().join("runs")], temp.path());
    assert!(page.len() < 1 << 20 && plots(temp.path(), "svg").len() < 40, "{}", page.len());
    assert_eq!(fs::read_to_string(temp.path().join("tables/study.csv")).unwrap().lines().count(), 1 + 100);
}

#[test]
fn the_summary_shows_the_match_that_the_verdict_is_about() {
    let temp = tempfile::tempdir().unwrap();
    let (results, _) = play(&temp.path().join("match"), "nim", &["random", "greedy"], &[]);
    let folder = run(temp.path(), "a", "seed = 1", &["greedy"], &[0.738]);
    let summary =
        || report(&[&folder], &folder).split("<section").find(|part| part.contains("<h2>Summary")).unwrap().to_owned();
    assert!(summary().contains("<b>0.738</b>") && summary().contains("last progress match"));
    fs::write(folder.join("eval.json"), results.to_string()).unwrap();
    let score =
        format!("Final score against greedy</h3><b>{:.3}</b>", results["pairings"][0]["score"].as_f64().unwrap());
    assert!(summary().contains(&score) && !summary().contains("0.738"), "{}", summary());
}

#[test]
fn a_legend_is_renamed_by_setting_or_folder_and_a_name_that_is_not_there_is_refused() {
    let temp = tempfile::tempdir().unwrap();
    for (seed, value) in [0.5, 0.6].into_iter().enumerate() {
        run(temp.path(), &format!("runs/s{seed}"), &format!("seed = {seed}\nlambda = 1"), &["swh"], &[value]);
    }
    let other = run(temp.path(), "runs/other", "seed = 1\nlambda = 0", &["swh"], &[0.25]);
    let runs = temp.path().join("runs");
    let flags = ["report", runs.to_str().unwrap(), "--legend", "other=TD(0)", "--legend"];
    refused(&[&flags[..], &["lambda=2=x"]].concat(), &["renames nothing", "lambda=1"]);
    assert!(!runs.join("report.html").exists());
    let result = command::json(&[&flags[..], &["lambda=1=Monte-Carlo, λ=1"]].concat());
    assert_eq!(sheet(&runs, "strength").iter().map(|row| &row[0]).collect::<Vec<_>>(), ["Monte-Carlo, λ=1", "TD(0)"]);
    assert_eq!(result["study"][0]["setting"], "Monte-Carlo, λ=1");

    command::json(&["report", flags[1], "--legend", "other=lambda=1", "--legend", "lambda=1=other"]);
    assert_eq!(sheet(&runs, "strength").iter().map(|row| &row[0]).collect::<Vec<_>>(), ["other", "lambda=1"]);

    command::json(&["report", other.to_str().unwrap(), "--legend", "swh=weighted squares"]);
    assert_eq!(sheet(&other, "strength")[0][0], "weighted squares");
}
