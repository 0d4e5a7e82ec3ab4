//! A command line, checked to name a program that can be run.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::input::excerpt;
use crate::{Error, Result, shell};

#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<String>,
}

impl Program {
    /// Splits `command` into words at spaces outside quotes. No shell sees it.
    pub fn find(command: &str) -> Result<Self> {
        let mut arguments = shell::split(command)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| Error::input("give a program and its arguments, and close every quote"))?;
        let name = arguments.remove(0);
        let shown = excerpt(&name);
        let is_path = name.contains(std::path::is_separator);
        let places: Vec<PathBuf> = if is_path {
            vec![name.into()]
        } else {
            let folders = std::env::var_os("PATH").unwrap_or_default();
            std::env::split_paths(&folders).map(|folder| folder.join(&name)).collect()
        };
        let with_suffix =
            |place: &PathBuf| [place.clone(), place.with_added_extension(std::env::consts::EXE_EXTENSION)];
        match places.iter().flat_map(with_suffix).find(|place| can_run(place)) {
            Some(path) => Ok(Self { path, arguments }),
            None => Err(Error::input(if !is_path {
                format!("there is no program `{shown}` on the PATH; install it, or give its path")
            } else if places[0].exists() {
                format!("`{shown}` is not an executable file; name the program itself, or use chmod +x")
            } else {
                format!("there is no program `{shown}`; correct the path, and put it in single quotes if it has spaces")
            })),
        }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments);
        command
    }
}

#[cfg(unix)]
fn can_run(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn can_run(path: &Path) -> bool {
    path.is_file()
}
