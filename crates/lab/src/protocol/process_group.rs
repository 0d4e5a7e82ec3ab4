//! A child process and its descendants, which end when we do.

use std::io;
use std::process::{Child, Command};

/// Dropping it kills them all.
pub(super) struct ProcessGroup {
    pub child: Child,
    #[cfg(unix)]
    guard: Option<Child>,
}

#[cfg(unix)]
impl ProcessGroup {
    /// Starts `command` in a new process group, led by a guard that waits on a pipe from us. The
    /// pipe closes however we end, by SIGKILL too, and the guard then kills the group.
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut guard = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        // On a system with no shell the child leads the group, and only `drop` ends it.
        match command.process_group(guard.as_ref().map_or(0, |guard| guard.id() as i32)).spawn() {
            Ok(child) => Ok(Self { child, guard }),
            Err(error) => {
                guard.iter_mut().for_each(end);
                Err(error)
            }
        }
    }

    pub(super) fn kill_descendants(&self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        kill_process_group(Pid::from_child(self.guard.as_ref().unwrap_or(&self.child)), Signal::KILL).ok();
    }
}

#[cfg(not(unix))]
impl ProcessGroup {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(|child| Self { child })
    }

    /// There are no process groups here.
    pub(super) fn kill_descendants(&self) {}
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill_descendants();
        end(&mut self.child);
        #[cfg(unix)]
        self.guard.iter_mut().for_each(end);
    }
}

/// Both calls fail only for a process that has ended already.
fn end(process: &mut Child) {
    process.kill().ok();
    process.wait().ok();
}
