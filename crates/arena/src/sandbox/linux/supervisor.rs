//! A thread that watches one bot: it is asked about each new process, thread and signal, and measures memory and files.
//!
//! The kernel's own limit on processes would not do. It counts all that a user has, so one bot could use up its rivals'
//! share, and it does not bind root.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::filters::SIGNALLING;
use super::{handover, usage};

/// Processes and threads of one bot.
const MAX_TASKS: usize = 64;
const MEASURING_PERIOD: Duration = Duration::from_millis(200);
/// Lets the tasks that were admitted last come into being, and keeps a bot that asks without end from costing much.
const COUNTING_DELAY: Duration = Duration::from_millis(5);

pub struct Supervisor {
    thread: Option<JoinHandle<()>>,
    exceeded: Arc<OnceLock<String>>,
}

impl Supervisor {
    pub(super) fn start(socket: UnixStream, scratch: TempDir, memory_mib: u64) -> io::Result<Supervisor> {
        let exceeded = Arc::new(OnceLock::new());
        let verdict = Arc::clone(&exceeded);
        let thread = thread::Builder::new().spawn(move || {
            let Some((group, listener)) = handover::receive(&socket) else { return };
            let mut bot = Supervised { group, listener, room: MAX_TASKS - 1, has_forked: false };
            while bot.answer_for(MEASURING_PERIOD)
                && let Some(memory) = bot.memory()
            {
                if let Some(limit) = exceeded_limit(memory, memory_mib, scratch.path()) {
                    _ = verdict.set(limit);
                    _ = kill_process_group(group, Signal::KILL);
                }
            }
        })?;
        Ok(Supervisor { thread: Some(thread), exceeded })
    }

    /// The limit for which the bot was killed, if it was.
    pub fn exceeded_limit(&self) -> Option<String> {
        self.exceeded.get().cloned()
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}

struct Supervised {
    group: Pid,
    /// Its filter's questions come here. It hangs up when the last of its processes has ended, but on older kernels
    /// only once they have been waited for.
    listener: OwnedFd,
    /// How many more tasks may start before they are counted again.
    room: usize,
    has_forked: bool,
}

impl Supervised {
    /// Returns false as soon as the bot has ended.
    fn answer_for(&mut self, period: Duration) -> bool {
        let end = Instant::now() + period;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            let mut polled = [PollFd::new(&self.listener, PollFlags::IN)];
            _ = poll(&mut polled, Timespec::try_from(left).ok().as_ref());
            match polled[0].revents() {
                events if events.contains(PollFlags::HUP) => return false,
                events if events.contains(PollFlags::IN) => self.answer(),
                _ => {}
            }
        }
        true
    }

    /// Either call fails only if the one who asks has been killed or interrupted meanwhile.
    #[allow(unsafe_code)]
    fn answer(&mut self) {
        // SAFETY: it holds only numbers, and the kernel wants them to be 0.
        let mut question: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in a `seccomp_notif`.
        if unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut question) } != 0 {
            return;
        }
        let go_on = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let (is_allowed, refusal) = match SIGNALLING.contains(&question.data.nr.into()) {
            true => (self.is_own(question.data.args[0] as i32), libc::ESRCH),
            false => (self.admit_task(), libc::EAGAIN),
        };
        let (error, flags) = if is_allowed { (0, go_on) } else { (-refusal, 0) };
        let mut answer = libc::seccomp_notif_resp { id: question.id, val: 0, error, flags };
        // SAFETY: this request reads a `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer) };
    }

    /// `target` is as for `kill`: a process or thread, the caller's group as 0, or any group as a negative number.
    fn is_own(&self, target: i32) -> bool {
        match target {
            0 => true,
            ..0 => target == -self.group.as_raw_pid(),
            _ => Pid::from_raw(target).is_some_and(|task| usage::is_member(task, self.group)),
        }
    }

    fn admit_task(&mut self) -> bool {
        self.has_forked = true;
        if self.room == 0 {
            thread::sleep(COUNTING_DELAY);
            self.room = MAX_TASKS.saturating_sub(usage::members(self.group).map(usage::threads).sum());
        }
        self.room.checked_sub(1).inspect(|&left| self.room = left).is_some()
    }

    /// None once all its processes have ended.
    fn memory(&self) -> Option<u64> {
        match self.has_forked {
            true => usage::members(self.group).filter_map(usage::resident_bytes).reduce(u64::saturating_add),
            false => usage::resident_bytes(self.group),
        }
    }
}

fn exceeded_limit(memory: u64, memory_mib: u64, scratch: &Path) -> Option<String> {
    if memory > memory_mib << 20 {
        return Some(format!("{memory_mib} MiB of memory"));
    }
    usage::is_full(scratch).then(|| format!("{} MiB of scratch files", usage::SCRATCH_MIB))
}
