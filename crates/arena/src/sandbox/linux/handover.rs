//! The socket between a new process and its supervisor: it carries one message, and its end is the end of the bot.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};
use rustix::process::{Pid, getpid};

const SPACE: usize = rustix::cmsg_space!(ScmRights(1));
/// `libc` lacks it for some targets.
const F_SETSIG: i32 = 10;

/// Runs in the new process, which leads a process group. Sends its id and the descriptor of its filter.
pub fn send(socket: &UnixStream, listener: OwnedFd) -> io::Result<()> {
    let (mut space, descriptors) = ([MaybeUninit::uninit(); SPACE], [listener.as_fd()]);
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&descriptors));
    sendmsg(socket, &[IoSlice::new(&getpid().as_raw_pid().to_ne_bytes())], &mut attached, SendFlags::empty())?;
    Ok(())
}

/// Makes the socket the only descriptor that the bot inherits beside the standard three, and has the kernel kill the
/// group when its other end closes. That holds even if the arena is killed too suddenly to do anything.
#[allow(unsafe_code)]
pub fn die_with_peer(socket: &UnixStream) -> io::Result<()> {
    let group = getpid().as_raw_pid();
    let settings =
        [(libc::F_SETFD, 0), (libc::F_SETOWN, -group), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC)];
    // SAFETY: these calls take only numbers, and close nothing before the exec.
    let is_done = unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) == 0
            && settings.iter().all(|&(setting, value)| libc::fcntl(socket.as_raw_fd(), setting, value) == 0)
    };
    if is_done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// None if the process was never started, or did not get so far.
pub fn receive(socket: &UnixStream) -> Option<(Pid, OwnedFd)> {
    let (mut space, mut id) = ([MaybeUninit::uninit(); SPACE], [0; 4]);
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let (mut parts, flags) = ([IoSliceMut::new(&mut id)], RecvFlags::CMSG_CLOEXEC);
    rustix::io::retry_on_intr(|| recvmsg(socket, &mut parts, &mut attached, flags)).ok()?;
    let RecvAncillaryMessage::ScmRights(mut descriptors) = attached.drain().next()? else { return None };
    Some((Pid::from_raw(i32::from_ne_bytes(id))?, descriptors.next()?))
}
