//! What every command owes its user: an example, completions, and a quiet end in a pipe.

use std::process::Stdio;

use crate::command::{plyground, text};

pub fn commands() -> Vec<String> {
    let help = text(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> = names.filter(|name| !["", "help"].contains(name)).map(String::from).collect();
    assert!(names.len() > 10, "{help}");
    names
}

fn examples(help: &str) -> Vec<Vec<String>> {
    let lines = help.lines().filter_map(|line| line.strip_prefix("  plyground "));
    lines.map(|line| shlex::split(line.split(" > ").next().unwrap()).unwrap()).collect()
}

#[test]
fn every_command_has_examples_that_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut all = Vec::new();
    for command in commands() {
        let own = examples(&text(&[&command, "--help"]));
        assert!(!own.is_empty() && own.iter().all(|words| words[0] == command), "{command}");
        all.extend(own);
    }
    all.extend(examples(&text(&["--help"])).into_iter().filter(|words| words[0] != "train"));
    // A server never ends, and a run is cut short.
    for mut words in all.into_iter().filter(|words| words[0] != "serve") {
        if words[0] == "train" {
            words.extend(["--no-eval", "--set", "budget.games=4", "--set", "progress.players=[]"].map(String::from));
        }
        let output = plyground(&[]).args(&words).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags() {
    let complete = |words: &str| {
        let script = text(&["completions", "bash"])
            + &format!(
                "COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n\
                 _plyground plyground \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"\n\
                 echo \"${{COMPREPLY[@]}}\""
            );
        String::from_utf8(std::process::Command::new("bash").args(["-c", &script]).output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("plyground tra"), "train\n");
    assert_eq!(complete("plyground train --res"), "--resume\n");
}

#[test]
fn output_into_a_closed_pipe_ends_quietly() {
    let commands = [
        "--help",
        "games",
        "games --json",
        "completions zsh",
        "perft --game othello --depth 3 --divide",
        "analyze --game nim --player perfect",
        "eval --game nim --player random random --games 4",
        "play --game nim --player random",
    ];
    for command in commands {
        let (_, closed) = std::io::pipe().unwrap();
        let output = plyground(&[]).args(command.split(' ')).stdout(Stdio::from(closed)).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}
