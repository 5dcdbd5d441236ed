//! What a bot's processes use, all together.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use rustix::process::Pid;

pub const SCRATCH_MIB: u64 = 64;
/// The least that a file or a folder counts for, so that their number is bounded too.
const ENTRY_BYTES: u64 = 16 << 10;

pub fn members(group: Pid) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let all = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    all.filter(move |&process| is_member(process, group))
}

#[allow(unsafe_code)]
pub fn is_member(task: Pid, group: Pid) -> bool {
    // SAFETY: it takes only a number. The safe wrapper panics on the kernel's own threads, whose group is 0.
    group.as_raw_pid() == unsafe { libc::getpgid(task.as_raw_pid()) }
}

pub fn threads(process: Pid) -> usize {
    fs::read_dir(format!("/proc/{process}/task")).map_or(0, Iterator::count)
}

/// None once the process has ended. A thread that has ended shows no memory, and the first can end before the others.
pub fn resident_bytes(process: Pid) -> Option<u64> {
    fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten().find_map(|thread| {
        let sizes = fs::read_to_string(thread.path().join("statm")).ok()?;
        let mut pages = sizes.split(' ').flat_map(str::parse::<u64>);
        let (mapped, resident) = (pages.next()?, pages.next()?);
        (mapped > 0).then(|| resident * rustix::param::page_size() as u64)
    })
}

/// A folder that cannot be measured counts as full.
pub fn is_full(scratch: &Path) -> bool {
    let (mut folders, mut room) = (vec![scratch.to_owned()], SCRATCH_MIB << 20);
    while let Some(folder) = folders.pop() {
        let measured = fs::read_dir(folder).and_then(|mut entries| {
            entries.try_for_each(|entry| {
                let (path, metadata) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
                room = room.checked_sub(metadata.len().max(ENTRY_BYTES)).ok_or(ErrorKind::StorageFull)?;
                folders.extend(metadata.is_dir().then_some(path));
                io::Result::Ok(())
            })
        });
        if measured.is_err_and(|error| error.kind() != ErrorKind::NotFound) {
            return true;
        }
    }
    false
}
