//! Which files a bot may use, as Landlock's rules.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};

use crate::CommandLine;
use crate::interpreters::{NODE, PYTHON};

/// That of Linux 5.13. What it leaves open, such as signals and truncation, the seccomp filters close.
const NEEDED: ABI = ABI::V1;
/// Used as far as the kernel has it, as a second barrier.
const WANTED: ABI = ABI::V6;

const SYSTEM: [&str; 9] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/snap", "/nix/store"];
const HARDWARE: [&str; 7] = [
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];
/// How the names begin of what programs need from `/etc`. The rest of it may hold secrets.
const SETTINGS: [&str; 9] =
    ["ld.so", "ld-musl", "localtime", "passwd", "nsswitch", "python", "java", "perl", "crypto-policies"];
const OPENSSL_SETTINGS: &str = "/etc/ssl/openssl.cnf";

pub struct FileAccess {
    /// What every bot may read.
    shared: Vec<PathBuf>,
    search_path: Vec<PathBuf>,
}

impl FileAccess {
    pub fn new() -> FileAccess {
        let interpreters = [&*PYTHON, &*NODE].into_iter().filter(|path| path.is_absolute());
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
        let settings =
            settings.filter(|it| SETTINGS.iter().any(|name| it.file_name().to_string_lossy().starts_with(name)));
        let shared = (SYSTEM.into_iter().chain(HARDWARE).chain([OPENSSL_SETTINGS]).map(PathBuf::from))
            .chain(settings.map(|entry| entry.path()))
            .chain(interpreters.clone().flat_map(|path| installation(path)));

        // A version manager's scripts cannot run in here, so what they would have chosen takes their place.
        let mut search_path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        search_path.retain(|folder| folder.is_absolute() && !folder.ends_with("shims"));
        for folder in interpreters.filter_map(|path| path.parent()) {
            if !search_path.iter().any(|known| known == folder) {
                search_path.insert(0, folder.into());
            }
        }
        FileAccess { shared: shared.filter_map(|path| path.canonicalize().ok()).collect(), search_path }
    }

    pub fn search_path(&self) -> OsString {
        env::join_paths(&self.search_path).unwrap_or_default()
    }

    /// Landlock cannot hide a folder within one that it shows.
    pub fn check_hidden(&self, folder: &Path) -> Result<(), String> {
        let real = folder.canonicalize().unwrap_or_default();
        let Some(shown) = self.shared.iter().find(|shown| real.starts_with(shown)) else { return Ok(()) };
        Err(format!("{} is within {}, which every bot may read", folder.display(), shown.display()))
    }

    /// The program, and the arguments that name files.
    pub fn named_by(&self, line: &CommandLine) -> impl Iterator<Item = PathBuf> {
        let arguments = line.arguments.iter().map(PathBuf::from).filter(|path| path.is_file());
        self.locate(&line.program).into_iter().chain(arguments)
    }

    fn locate(&self, program: &Path) -> Option<PathBuf> {
        if program.components().count() > 1 {
            return Some(program.into());
        }
        self.search_path.iter().map(|folder| folder.join(program)).find(|path| path.is_file())
    }

    pub fn rules(&self, line: &CommandLine, scratch: &Path) -> Result<RulesetCreated, RulesetError> {
        let program = self.locate(&line.program).map(|program| installation(&program)).unwrap_or_default();
        let own = self.named_by(line).chain(line.folder.clone()).chain(program);
        let (read, all) = (AccessFs::from_read(WANTED), AccessFs::from_all(WANTED));
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(NEEDED))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(all)?
            .scope(Scope::from_all(WANTED))?
            .create()?
            .add_rules(path_beneath_rules(self.shared.iter().cloned().chain(own), read))?
            .add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], all))
    }
}

/// A program with its libraries, and none of what else may stand beside them: a virtual environment can be made in any
/// folder. It may be a link into another installation, or a copy that names one.
fn installation(program: &Path) -> Vec<PathBuf> {
    let prefix_of = |bin: &Path| bin.parent().filter(|_| bin.ends_with("bin")).map(Path::to_owned);
    let both = [Some(program.to_owned()), program.canonicalize().ok()];
    let mut prefixes: Vec<_> = both.iter().flatten().filter_map(|path| prefix_of(path.parent()?)).collect();
    let settings = prefixes.first().and_then(|it| fs::read_to_string(it.join("pyvenv.cfg")).ok()).unwrap_or_default();
    prefixes.extend(settings.lines().find_map(|line| prefix_of(line.strip_prefix("home = ")?.as_ref())));
    let libraries = prefixes.iter().flat_map(|prefix| ["lib", "lib64", "pyvenv.cfg"].map(|part| prefix.join(part)));
    libraries.chain([program.into()]).collect()
}
