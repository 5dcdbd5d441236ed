//! Where Python and Node really are.
//!
//! What the search path has under their names may be a version manager's script, which is slow to start and needs the
//! user's files. So each is asked for its own executable.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

pub static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = if cfg!(windows) { "python" } else { "python3" };
    locate(name, &["-I", "-X", "utf8", "-c", "import sys; print(sys.executable)"])
});

pub static NODE: LazyLock<PathBuf> = LazyLock::new(|| locate("node", &["--print", "process.execPath"]));

/// One that is not installed keeps its bare name, for the error of the bot that needs it.
fn locate(name: &str, question: &[&str]) -> PathBuf {
    let answer = Command::new(name).args(question).output().map(|output| output.stdout).unwrap_or_default();
    let path = PathBuf::from(String::from_utf8_lossy(&answer).trim_end());
    if path.is_file() { path } else { name.into() }
}
