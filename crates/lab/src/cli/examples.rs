//! The examples at the end of each `--help`. A test runs them.

/// The first three commands for a new user.
const FIRST_STEPS: &[&str] = &[
    "train othello",
    "eval --game othello --player alphabeta:depth=2,eval=runs/othello --player alphabeta:depth=2",
    "serve",
];

fn examples(command: &str) -> &'static [&'static str] {
    match command {
        "games" => &["games"],
        "train" => &[
            "train othello",
            "train othello --out runs/small --set game.size=6 --time 10s",
            "train --resume --out runs/small --time 20s",
            "train othello --from runs/small --set game.size=6 --set selfplay.depth=2",
        ],
        "eval" => &[
            "eval --game othello --player alphabeta:depth=2 --player mcts:sims=100 --games 20",
            "eval --game gomoku:size=9 --player minimax --player greedy --sweep nodes=100,1000 --games 20",
            "eval --game samegame:size=8 --player greedy --player random --games 50 --out matches/first",
            "eval --resume --out matches/first --games 100",
        ],
        "tune" => &[
            "tune --game othello --player alphabeta:time=10ms --list",
            "tune --game othello:size=6 --player mcts:sims=50 --vary c=0.2..4 --games 200 --out tunings/c",
            "tune --resume --out tunings/c --games 400",
        ],
        "accuracy" => &["accuracy --game othello --player alphabeta:depth=1,eval=learned --random 50 --remaining 8"],
        "export" => &["export runs/othello --format npz --out weights.npz", "export runs/othello --out model.onnx"],
        "selfplay" => &["selfplay learned --game othello --games 100 --out data"],
        "predict" => &["predict runs/othello --moves f5d6", "predict runs/othello --random 5 --inputs --json"],
        "probcut" => &["probcut learned --game othello --nodes 300000 --out fitted.safetensors"],
        "inspect" => &["inspect runs/othello", "inspect learned --game gomoku"],
        "analyze" => &[
            "analyze --game othello --moves f5d6c3 --player alphabeta:depth=6",
            "analyze --game nim --position 1-3-5 --player perfect",
        ],
        "replay" => &[
            "replay --game othello --moves 'f5 d6 c3' --out game.pgn",
            "replay --game othello --records game.pgn",
            "replay --game samegame:size=6 --seed 3",
        ],
        "review" => &["review game.pgn", "review game.pgn --player alphabeta:depth=4,eval=learned --out review"],
        "perft" => &["perft --game othello --depth 7"],
        "engine" => &["engine --protocol gtp --player alphabeta:depth=6,eval=learned"],
        "report" => &["report runs/othello", "report runs/othello runs/small --out comparison"],
        "figure" => &["figure --game othello --moves f5d6c3 --out position.pdf"],
        "play" => &["play --game othello", "play --game gomoku:size=10 --player mcts:sims=2000"],
        "serve" => &["serve --port 8000"],
        "bench" => &["bench --game othello --only env_steps,playouts"],
        "completions" => &[
            "completions bash > ~/.local/share/bash-completion/completions/plyground",
            "completions zsh > ~/.zfunc/_plyground",
            "completions fish > ~/.config/fish/completions/plyground.fish",
        ],
        _ => &[],
    }
}

pub(super) fn add_to(root: clap::Command) -> clap::Command {
    let section = |examples: &[&str]| {
        examples.iter().fold(String::from("Examples:"), |text, example| text + "\n  plyground " + example)
    };
    // Wrapping would break a command in two, so the examples go in the template, which stays as it is.
    let with = |command: clap::Command, examples: &[&str]| {
        command
            .help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{{all-args}}\n\n{}", section(examples)))
    };
    with(root, FIRST_STEPS).mut_subcommands(|command| {
        let examples = examples(command.get_name());
        with(command, examples)
    })
}
