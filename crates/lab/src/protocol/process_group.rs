//! A child process and its descendants, which end when we do.

use std::io;
use std::process::{Child, Command};
#[cfg(unix)]
use std::sync::{Mutex, PoisonError};

/// Dropping it kills them all.
pub(super) struct ProcessGroup {
    pub child: Child,
    #[cfg(unix)]
    guard: Option<Child>,
    #[cfg(windows)]
    job: Option<win32job::Job>,
}

#[cfg(unix)]
impl ProcessGroup {
    /// Starts `command` in a new process group, led by a guard that waits on a pipe from us. The
    /// pipe closes however we end, by SIGKILL too, and the guard then kills the group.
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // macOS makes a pipe private only after making it, so a child started meanwhile would hold it open.
        static STARTING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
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

    pub(super) fn kill_descendants(&mut self) {
        use nix::sys::signal::{Signal, killpg};
        use nix::unistd::Pid;

        killpg(Pid::from_raw(self.guard.as_ref().unwrap_or(&self.child).id() as i32), Signal::SIGKILL).ok();
    }
}

#[cfg(windows)]
impl ProcessGroup {
    /// Starts `command` in a job object. Its handle closes however we end, and Windows then kills all in the job.
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        use win32job::{ExtendedLimitInfo, Job};

        // Otherwise our Ctrl-C would end the engine too, which would count as its crash.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // This fails for a child that has ended already, and its exit is then reported as any other.
        job.assign_process(child.as_raw_handle() as isize).ok();
        Ok(Self { child, job: Some(job) })
    }

    pub(super) fn kill_descendants(&mut self) {
        drop(self.job.take());
    }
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
