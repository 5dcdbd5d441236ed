//! The sandbox on Linux. It needs no privilege and no namespace.
//!
//! Landlock decides about files, and seccomp about the calls that Landlock does not see on every kernel. Resource limits
//! bound one process, and a [`Supervisor`] all of a bot's together.

mod files;
mod filters;
mod handover;
mod supervisor;
mod usage;

use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{env, io};

use landlock::RulesetCreated;
use rustix::process::{Resource, Rlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use tempfile::TempDir;

pub use supervisor::Supervisor;

use crate::{CommandLine, Error};
use files::FileAccess;
use filters::Filters;
use usage::SCRATCH_MIB;

const MAX_OPEN_FILES: u64 = 128;
/// All that a bot is passed of the user's environment, in which there may be secrets.
const KEPT_VARIABLES: [&str; 3] = ["LANG", "LC_ALL", "LD_LIBRARY_PATH"];

pub struct Sandbox {
    files: FileAccess,
    filters: Filters,
    memory_mib: u64,
}

impl Sandbox {
    /// `bots` is the folder of handed-in bots, if there is one.
    pub fn new(memory_mib: u32, bots: Option<&Path>) -> Result<Sandbox, Error> {
        let files = FileAccess::new();
        let private = bots.map(Path::to_owned).into_iter().chain(env::home_dir()).chain([env::temp_dir()]);
        private.into_iter().try_for_each(|folder| files.check_hidden(&folder)).map_err(Error::NoSandbox)?;
        let filters = Filters::new().map_err(|error| Error::NoSandbox(error.to_string()))?;
        let sandbox = Sandbox { files, filters, memory_mib: memory_mib.into() };
        let needs =
            |error| Error::NoSandbox(format!("it needs Linux 5.13, with Landlock and seccomp turned on ({error})"));
        sandbox.try_out().map_err(needs)?;
        Ok(sandbox)
    }

    /// So that what the system lacks is not blamed on the bots.
    fn try_out(&self) -> io::Result<()> {
        let line = CommandLine::without_arguments("true");
        let mut command = line.to_command();
        let _supervisor = self.confine(&line, &mut command)?;
        let status = { command }.status()?;
        if status.success() { Ok(()) } else { Err(io::Error::other(format!("a test program ended with {status}"))) }
    }

    /// Changes the `command` that was made from `line`. Dropping the supervisor waits until that command has been
    /// dropped, and until its process and all that it started have ended.
    #[allow(unsafe_code)]
    pub(crate) fn confine(&self, line: &CommandLine, command: &mut Command) -> io::Result<Supervisor> {
        let scratch = TempDir::with_prefix("parlor-bot-")?;
        self.set_environment(line, command, scratch.path());
        let mut rules = Some(self.files.rules(line, scratch.path()).map_err(io::Error::other)?);
        let (own_end, bots_end) = UnixStream::pair()?;
        let (filters, memory_mib) = (self.filters.clone(), self.memory_mib);
        // SAFETY: between fork and exec this only makes system calls. It neither allocates nor takes a lock.
        unsafe { command.pre_exec(move || restrict_self(rules.take(), &filters, memory_mib, &bots_end)) };
        Supervisor::start(own_end, scratch, memory_mib)
    }

    fn set_environment(&self, line: &CommandLine, command: &mut Command, scratch: &Path) {
        command.env_clear().envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.envs(line.environment.iter().copied()).env("PATH", self.files.search_path());
        // Numerical libraries would start a thread for each core.
        command.env("HOME", scratch).env("TMPDIR", scratch).env("OMP_NUM_THREADS", "1");
        if line.folder.is_none() && self.files.named_by(line).all(|file| file.is_absolute()) {
            command.current_dir(scratch);
        }
    }
}

/// Runs in the new process, before the bot's program does.
fn restrict_self(
    rules: Option<RulesetCreated>,
    filters: &Filters,
    memory_mib: u64,
    socket: &UnixStream,
) -> io::Result<()> {
    // For a bot that is run by root.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    rules.ok_or(io::ErrorKind::InvalidInput)?.restrict_self().map_err(|_| io::Error::last_os_error())?;
    handover::die_with_peer(socket)?;
    handover::send(socket, filters.apply()?)?;
    let limits = [
        (Resource::Data, memory_mib << 20),
        (Resource::Fsize, SCRATCH_MIB << 20),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Core, 0),
    ];
    for (resource, most) in limits {
        let most = Some(rustix::process::getrlimit(resource).maximum.map_or(most, |already| already.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}
