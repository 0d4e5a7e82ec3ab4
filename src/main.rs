//! The `plyground` command.

fn main() -> std::process::ExitCode {
    plyground::cli::run(std::env::args_os()).into()
}
