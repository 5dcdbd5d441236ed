//! The seccomp filters: the calls by which a bot could reach past Landlock or past its limits.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

/// These have one number on every architecture, and not yet a name on each.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// `F_SETOWN` and `F_SETOWN_EX` for `fcntl`, `FIOSETOWN` and `SIOCSPGRP` for `ioctl`. Each names a process that the
/// kernel is to signal when a descriptor is ready.
const SETTING_OWNER: [(c_long, [u64; 2]); 2] = [(libc::SYS_fcntl, [8, 15]), (libc::SYS_ioctl, [0x8901, 0x8902])];

/// Each with the place of its flags among the arguments.
const OPENING: &[(c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// Refuses the calls from 2³⁰ on, under which x86-64 may take each a second time, for programs with 32-bit pointers.
const WITHOUT_X32: [sock_filter; 4] = [
    sock_filter { code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, jt: 0, jf: 0, k: 0 },
    sock_filter { code: (libc::BPF_JMP | libc::BPF_JGE) as u16, jt: 0, jf: 1, k: 1 << 30 },
    sock_filter { code: libc::BPF_RET as u16, jt: 0, jf: 0, k: libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32 },
    sock_filter { code: libc::BPF_RET as u16, jt: 0, jf: 0, k: libc::SECCOMP_RET_ALLOW },
];

const REFUSED: &[&[c_long]] = &[
    // Sockets of every kind. A ring could open them unseen.
    &[libc::SYS_socket, libc::SYS_connect, libc::SYS_io_uring_setup],
    // A file's mode, owner, times and attributes, which Landlock leaves open.
    &[libc::SYS_fchmod, libc::SYS_fchmodat, FCHMODAT2, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat],
    &[libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr, SETXATTRAT, FILE_SETATTR],
    &[libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, REMOVEXATTRAT],
    #[cfg(target_arch = "x86_64")]
    &[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat],
    // Landlock sees `truncate` only from Linux 6.2. A filter cannot read the others' flags or target.
    &[libc::SYS_truncate, libc::SYS_openat2, libc::SYS_pidfd_send_signal],
    // Memory that is not counted, or that other processes share.
    &[libc::SYS_memfd_create, libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_mq_open],
    &[libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl, libc::SYS_mq_unlink],
    &[libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl],
    // The user's keys, and what other processes do.
    &[libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_syslog, libc::SYS_bpf],
    &[libc::SYS_inotify_add_watch, libc::SYS_fanotify_init, libc::SYS_perf_event_open],
    &[libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_unshare, libc::SYS_setns],
];

/// Refused unless their first argument is 0, which stands for the caller.
const ONLY_FOR_ITSELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// These succeed and do nothing, so all that a bot starts stays in its process group, and is killed with that.
const IGNORED: &[c_long] = &[libc::SYS_setsid, libc::SYS_setpgid];

/// These wait for the supervisor's answer. Their first argument says who is to get the signal.
pub const SIGNALLING: &[c_long] =
    &[libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];

/// So do these.
const FORKING: &[c_long] = &[
    libc::SYS_clone,
    libc::SYS_clone3,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];

#[derive(Clone)]
pub struct Filters {
    refusing: BpfProgram,
    ignoring: BpfProgram,
    asking: BpfProgram,
}

impl Filters {
    pub fn new() -> Result<Filters, BackendError> {
        let argument = |index, test, value| {
            SeccompRule::new(vec![SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)?])
        };
        let for_another = argument(0, SeccompCmpOp::Ne, 0)?;
        // A pair of local stream sockets leads nowhere. A datagram socket could send to any that has a name.
        let datagram = libc::SOCK_DGRAM as u64;
        let leading_out = vec![
            argument(0, SeccompCmpOp::Ne, libc::AF_UNIX as u64)?,
            argument(1, SeccompCmpOp::MaskedEq(datagram), datagram)?,
        ];
        // Landlock takes the first for mere reading before Linux 6.2. The second asks neither to read nor to write,
        // so it passes for any file, and gives a descriptor for `ioctl`.
        let (mode, truncate) = ((libc::O_WRONLY | libc::O_RDWR) as u64, libc::O_TRUNC as u64);
        let mut by_argument = vec![(libc::SYS_socketpair, leading_out)];
        for &(call, flags) in OPENING {
            let truncating_to_read = argument(flags, SeccompCmpOp::MaskedEq(mode | truncate), truncate)?;
            by_argument.push((call, vec![truncating_to_read, argument(flags, SeccompCmpOp::MaskedEq(mode), mode)?]));
        }
        for (call, requests) in SETTING_OWNER {
            let rules = requests.into_iter().map(|request| argument(1, SeccompCmpOp::Eq, request));
            by_argument.push((call, rules.collect::<Result<_, _>>()?));
        }
        let refused = (REFUSED.iter().copied().flat_map(always))
            .chain(ONLY_FOR_ITSELF.iter().map(|&call| (call, vec![for_another.clone()])))
            .chain(by_argument);

        // The library has no action for asking a supervisor, so another stands in for it.
        let mut asking = compile(always(FORKING).chain(always(SIGNALLING)), SeccompAction::Trace(0))?;
        let answers = asking.iter_mut().filter(|step| u32::from(step.code) == libc::BPF_RET);
        answers.filter(|it| it.k == libc::SECCOMP_RET_TRACE).for_each(|it| it.k = libc::SECCOMP_RET_USER_NOTIF);
        Ok(Filters {
            refusing: compile(refused, SeccompAction::Errno(libc::EPERM as u32))?,
            ignoring: compile(always(IGNORED), SeccompAction::Errno(0))?,
            asking,
        })
    }

    /// Binds the calling thread and all that it starts. Returns the descriptor on which a supervisor is asked.
    #[allow(unsafe_code)]
    pub fn apply(&self) -> io::Result<OwnedFd> {
        for filter in [&WITHOUT_X32[..], &self.refusing, &self.ignoring] {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        let program =
            libc::sock_fprog { len: self.asking.len() as u16, filter: self.asking.as_ptr().cast_mut().cast() };
        let listen = |flags: libc::c_ulong| {
            let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | flags;
            // SAFETY: the kernel only reads `program`, whose steps the library lays out as the kernel's own.
            match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) } {
                ..0 => Err(io::Error::last_os_error()),
                // SAFETY: the descriptor is new, and nothing else owns it.
                listener => Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) }),
            }
        };
        // The flag, of Linux 5.19, only shortens the time in which a signal interrupts a call that waits.
        listen(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| listen(0))
    }
}

fn always(calls: &[c_long]) -> impl Iterator<Item = (c_long, Vec<SeccompRule>)> {
    calls.iter().map(|&call| (call, Vec::new()))
}

fn compile(
    rules: impl Iterator<Item = (c_long, Vec<SeccompRule>)>,
    action: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules.collect(), SeccompAction::Allow, action, std::env::consts::ARCH.try_into()?)?.try_into()
}
