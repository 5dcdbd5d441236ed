//! The sandbox of a system that has none. Its types have no values.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::{CommandLine, Error};

pub enum Sandbox {}

pub enum Supervisor {}

impl Sandbox {
    pub fn new(_memory_mib: u32, _bots: Option<&Path>) -> Result<Sandbox, Error> {
        Err(Error::NoSandbox("it needs Linux on x86-64 or ARM64".into()))
    }

    pub(crate) fn confine(&self, _: &CommandLine, _: &mut Command) -> io::Result<Supervisor> {
        match *self {}
    }
}

impl Supervisor {
    pub fn exceeded_limit(&self) -> Option<String> {
        match *self {}
    }
}
