//! An outside bot: a process that reads states and writes moves.
//!
//! It is trusted with nothing: every wait has a deadline and every read a limit. After a fault it is killed, with all
//! that it started, and the next question starts it afresh, so a late answer is never taken for the next one.

use std::io;
use std::process::Stdio;
use std::str::FromStr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::{Error, Fault, Offence};

/// Bytes in an answer.
pub(crate) const LINE_LIMIT: usize = 1024;
/// Bytes that are kept of the standard error.
const STDERR_LIMIT: usize = 2048;
/// How long a process has to finish by itself, once its input or its output has ended.
const GRACE: Duration = Duration::from_millis(500);

/// A program and its arguments. No shell is involved.
#[derive(Clone, Debug)]
pub struct CommandLine {
    pub program: String,
    pub arguments: Vec<String>,
}

/// Splits into words as a shell would.
impl FromStr for CommandLine {
    type Err = Error;

    fn from_str(line: &str) -> Result<CommandLine, Error> {
        let mut words = shlex::split(line).unwrap_or_default().into_iter();
        let program = words.next().ok_or_else(|| Error::CommandLine(line.into()))?;
        Ok(CommandLine { program, arguments: words.collect() })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TimeLimits {
    pub per_move: Duration,
    /// Added to a process's first move.
    pub start: Duration,
}

#[derive(Debug)]
pub enum Trouble {
    Fault(Fault),
    CannotStart(Error),
}

pub struct Answer {
    pub name: String,
    /// None for a process's first move, whose time is mostly that of its start.
    pub took: Option<Duration>,
}

pub struct Program {
    command: CommandLine,
    limits: TimeLimits,
    shows_stderr: bool,
    process: Option<Process>,
    /// States are written when the bot has to answer, so one that does not read stalls nobody but itself.
    unsent: Vec<u8>,
    last_state: Box<RawValue>,
}

impl Program {
    pub fn new(command: CommandLine, limits: TimeLimits) -> Program {
        Program { command, limits, shows_stderr: false, process: None, unsent: Vec::new(), last_state: Box::default() }
    }

    /// Lets the bot write to this process's standard error.
    pub fn showing_stderr(mut self) -> Program {
        self.shows_stderr = true;
        self
    }

    /// Starts the process now, if it is not running, and not at its first move.
    pub fn start(&mut self) -> Result<(), Error> {
        self.process().map(drop)
    }

    fn process(&mut self) -> Result<&mut Process, Error> {
        let process = match self.process.take() {
            Some(process) => process,
            None => Process::start(&self.command, self.shows_stderr)
                .map_err(|source| Error::Start { program: self.command.program.clone(), source })?,
        };
        Ok(self.process.insert(process))
    }

    pub fn tell(&mut self, state: &impl Serialize) {
        self.last_state = serde_json::value::to_raw_value(state).expect("states are plain data");
        self.unsent.extend(self.last_state.get().as_bytes());
        self.unsent.push(b'\n');
    }

    /// The bot's answer to the last state that it was told.
    pub async fn ask(&mut self) -> Result<Answer, Trouble> {
        let (states, limits) = (std::mem::take(&mut self.unsent), self.limits);
        let process = self.process().map_err(Trouble::CannotStart)?;
        let first = !std::mem::replace(&mut process.has_moved, true);
        let (allowed, asked) = (limits.per_move + if first { limits.start } else { Duration::ZERO }, Instant::now());
        let offence = match timeout(allowed, process.exchange(&states)).await {
            Ok(line) if line.ends_with(b"\n") => {
                let name = String::from_utf8_lossy(line.trim_ascii()).into_owned();
                return Ok(Answer { name, took: (!first).then(|| asked.elapsed()) });
            }
            Ok(line) if line.len() > LINE_LIMIT => Offence::Flood,
            Ok(_) => match timeout(GRACE, process.child.wait()).await {
                Ok(Ok(status)) => Offence::Exited { status: status.to_string() },
                _ => Offence::Mute,
            },
            Err(_) => Offence::Late { ms: allowed.as_millis() },
        };
        Err(Trouble::Fault(self.dismiss(offence).await))
    }

    /// Sends what the bot has been told without waiting for its next move, which may be long in coming.
    pub async fn catch_up(&mut self) {
        let states = std::mem::take(&mut self.unsent);
        if let Some(process) = &mut self.process
            && timeout(self.limits.per_move, process.send(&states)).await.is_err()
        {
            self.process = None;
        }
    }

    /// Kills the process for what it did.
    pub async fn dismiss(&mut self, offence: Offence) -> Fault {
        self.unsent.clear();
        let stderr = match self.process.take() {
            Some(process) => process.end().await,
            None => String::new(),
        };
        Fault { offence, state: self.last_state.clone(), stderr }
    }

    /// Sends what is left and ends the bot's input, so that it can save its work and exit. Then it is killed.
    pub async fn retire(&mut self) {
        let states = std::mem::take(&mut self.unsent);
        if let Some(mut process) = self.process.take() {
            let _ = timeout(GRACE, process.see_off(&states)).await;
            process.end().await;
        }
    }

    /// Retires a bot that has no move to make, and holds it to that: it must write nothing and exit in good order.
    pub(crate) async fn retire_in_silence(&mut self) -> Result<(), Trouble> {
        let (states, allowed) = (std::mem::take(&mut self.unsent), self.limits.start + self.limits.per_move);
        let process = self.process().map_err(Trouble::CannotStart)?;
        let offence = match timeout(allowed, process.see_off(&states)).await {
            Ok(Err(offence)) => offence,
            Ok(Ok(())) => {
                self.retire().await;
                return Ok(());
            }
            Err(_) => Offence::Lingered,
        };
        Err(Trouble::Fault(self.dismiss(offence).await))
    }
}

struct Process {
    child: Child,
    /// Dropping it kills whatever the bot started.
    family: Option<Family>,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: Option<JoinHandle<()>>,
    has_moved: bool,
}

impl Process {
    fn start(line: &CommandLine, shows_stderr: bool) -> io::Result<Process> {
        let mut command = Command::new(&line.program);
        command.args(&line.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        command.stderr(if shows_stderr { Stdio::inherit() } else { Stdio::piped() });
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn()?;
        let stderr = Arc::default();
        Ok(Process {
            family: child.id().map(Family),
            input: child.stdin.take(),
            output: BufReader::new(child.stdout.take().expect("the output is piped")),
            stderr_reader: child.stderr.take().map(|pipe| tokio::spawn(keep_the_end(pipe, Arc::clone(&stderr)))),
            stderr,
            child,
            has_moved: false,
        })
    }

    async fn send(&mut self, states: &[u8]) {
        if let Some(input) = &mut self.input {
            // A bot that has closed its input is judged by its output.
            let _ = input.write_all(states).await;
        }
    }

    /// Without a line end if the output ended first, or went over the limit.
    async fn read_line(&mut self) -> Vec<u8> {
        let mut line = Vec::new();
        let _ = (&mut self.output).take(LINE_LIMIT as u64 + 1).read_until(b'\n', &mut line).await;
        line
    }

    async fn exchange(&mut self, states: &[u8]) -> Vec<u8> {
        self.send(states).await;
        self.read_line().await
    }

    async fn see_off(&mut self, states: &[u8]) -> Result<(), Offence> {
        self.send(states).await;
        self.input = None;
        match self.read_line().await {
            line if !line.is_empty() => Err(Offence::Unasked { output: String::from_utf8_lossy(&line).trim().into() }),
            _ => match self.child.wait().await {
                Ok(status) if !status.success() => Err(Offence::Exited { status: status.to_string() }),
                _ => Ok(()),
            },
        }
    }

    /// Kills the process and returns the end of its standard error.
    async fn end(mut self) -> String {
        self.family = None;
        let _ = self.child.kill().await;
        if let Some(mut reader) = self.stderr_reader {
            let _ = timeout(GRACE, &mut reader).await;
            reader.abort();
        }
        String::from_utf8_lossy(&self.stderr.lock().expect("its reader does not panic")).into_owned()
    }
}

async fn keep_the_end(mut pipe: ChildStderr, kept: Arc<Mutex<Vec<u8>>>) {
    let mut chunk = vec![0; 8192];
    while let Ok(read @ 1..) = pipe.read(&mut chunk).await {
        let mut kept = kept.lock().expect("nobody panics while holding it");
        kept.extend(&chunk[..read]);
        let excess = kept.len().saturating_sub(STDERR_LIMIT);
        kept.drain(..excess);
    }
}

/// The process group that a bot leads.
struct Family(u32);

impl Drop for Family {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(leader) = rustix::process::Pid::from_raw(self.0 as i32) {
            let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
        }
    }
}
