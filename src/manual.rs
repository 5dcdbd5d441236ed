//! `parlor completions` and `parlor manual`, both made from the definitions that give `--help`.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use clap::Command;
use clap_complete::Shell;

pub fn print_completions(mut command: Command, shell: Shell) -> anyhow::Result<()> {
    // The generator panics on a closed pipe, so it does not get the real output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "parlor", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub fn write_pages(command: Command, folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command, folder))
        .with_context(|| format!("cannot write the manual pages to {}", folder.display()))
}
