//! `--sandbox`. The bots touch only what a test has made, and each stops by itself at a small bound.
//!
//! On a kernel without Landlock these tests fail, with the arena's own words for what it needs.

use std::fs::{self, File};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::class::{first_move, player, python};
use super::{Arena, column};
use crate::support::eventually;

const BRIEFLY: &str = "--against random --games 2 --jobs 1";

#[track_caller]
fn report_of(command: &mut Command) -> Value {
    let output = command.args(["--format", "json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// What a bot, which runs `script` and exits, had to say on its standard error.
fn last_words(arena: &Arena, script: &str, flags: &str) -> String {
    arena.hand_in("probe.py", &format!("import os, sys, time\n{script}"));
    let flags = format!("{BRIEFLY} {flags} --folder class");
    let report = report_of(arena.command("eights", &[], &flags).env("TEACHERS_PASSWORD", "private"));
    player(&report, "probe")["faults"][0]["stderr"].as_str().unwrap().trim().to_owned()
}

/// The command lines of the running processes that mention the folder.
fn running_in(folder: &Path) -> Vec<String> {
    let lines = fs::read_dir("/proc").unwrap().flatten().flat_map(|it| fs::read_to_string(it.path().join("cmdline")));
    lines.filter(|line| line.contains(folder.to_str().unwrap())).collect()
}

#[test]
fn a_bot_reaches_nothing_of_its_rivals_or_the_users_and_no_socket() {
    let arena = Arena::new();
    let home = arena.hand_in("rival.py", &first_move()).0.path();
    fs::write(home.join("marks"), "private").unwrap();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _named = (UnixListener::bind(home.join("stream")).unwrap(), UnixDatagram::bind(home.join("datagram")).unwrap());
    let [tcp, udp] = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let attempts = [
        "open(home + '/class/rival.py').read()".into(),
        "os.listdir(home + '/class')".into(),
        "os.chmod(home + '/class/rival.py', 0o644)".into(),
        "os.utime(home + '/class/rival.py')".into(),
        "open(home + '/marks').read()".into(),
        "os.truncate(home + '/marks', 7)".into(),
        "open(home + '/new', 'w')".into(),
        "open(__file__, 'a')".into(),
        format!("create_connection(('127.0.0.1', {tcp}))"),
        format!("socket(type=SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))"),
        "socket(AF_UNIX).connect(home + '/stream')".into(),
        "socketpair(type=SOCK_DGRAM)[0].sendto(b'x', home + '/datagram')".into(),
        "os.environ['TEACHERS_PASSWORD']".into(),
    ];
    let script = format!(
        "from socket import *\nhome = {home:?}\nfor attempt in {}:
            try: eval(attempt); print(attempt, file=sys.stderr)
            except (PermissionError, KeyError): pass",
        json!(attempts)
    );
    assert_eq!(last_words(&arena, &script, ""), attempts.join("\n"));
    assert_eq!(last_words(&arena, &script, "--sandbox"), "");
}

/// A new kernel's Landlock stops most of these too, but with another error: the filters must, for an old one.
#[test]
fn the_filters_stop_what_an_old_landlock_lets_through() {
    let attempts = [
        ("os.truncate(__file__, 0)", "EPERM"),
        ("os.open(__file__, os.O_RDONLY | os.O_TRUNC)", "EPERM"),
        ("os.open(__file__, os.O_WRONLY | os.O_RDWR)", "EPERM"),
        ("os.kill(arena, 0)", "ESRCH"),
        ("os.killpg(os.getpgid(arena), 0)", "ESRCH"),
        ("signal.pidfd_send_signal(os.pidfd_open(os.getpid()), 0)", "EPERM"),
        ("fcntl.fcntl(0, fcntl.F_SETOWN, arena)", "EPERM"),
        ("fcntl.ioctl(socket.socketpair()[0], 0x8901, struct.pack('i', arena))", "EPERM"),
    ];
    let script = format!(
        "import errno, fcntl, signal, socket, struct\narena = os.getppid()\nfor attempt, _ in {}:
            try: eval(attempt)
            except OSError as error: print(attempt, errno.errorcode[error.errno], file=sys.stderr)",
        json!(attempts)
    );
    let refusals = attempts.map(|(attempt, error)| format!("{attempt} {error}"));
    assert_eq!(last_words(&Arena::new(), &script, "--sandbox"), refusals.join("\n"));
}

#[test]
fn a_bot_can_signal_its_own_processes() {
    let script =
        "import signal, subprocess\nos.kill(0, 0); os.killpg(os.getpid(), 0); signal.raise_signal(signal.SIGCONT)
child = subprocess.Popen(['sleep', '20']); child.terminate(); sys.exit(str(child.wait()))";
    assert_eq!(last_words(&Arena::new(), script, "--sandbox"), "-15");
}

#[test]
fn ordinary_bots_play_and_have_a_scratch_folder_that_goes_with_them() {
    let arena = Arena::new();
    let notes =
        "import asyncio, random, tempfile\nasyncio.run(asyncio.sleep(0))\nassert not os.listdir()\nopen('notes', 'w')";
    (arena.hand_in("ann.py", &python(notes, "legal[0]")).hand_in("bob.mjs", include_str!("../../../examples/bot.mjs")))
        .hand_in("cy/run", "#!/bin/sh\ncd \"$(dirname \"$0\")\" && echo hi > \"$TMPDIR/notes\" && python3 main.py")
        .hand_in("cy/main.py", &python("from helper import pick", "pick(legal)"))
        .hand_in("cy/helper.py", "pick = min");
    let (own, temporary) = (arena.python("if legal: print(legal[0])"), arena.0.path().join("temporary"));
    fs::create_dir(&temporary).unwrap();
    let mut command = arena.command("eights", &[&own], "--folder class --sandbox --games 12");
    let report = report_of(command.env("TMPDIR", &temporary));
    assert_eq!(column(&report, "faults"), json!([[], [], [], []]));
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
}

#[test]
fn an_interpreter_in_the_users_own_folder_runs_and_shows_nothing_beside_it() {
    let arena = Arena::new();
    let home = arena.0.path();
    assert!(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(home).status().unwrap().success());
    let library = fs::read_dir(home.join("lib")).unwrap().next().unwrap().unwrap().path();
    fs::write(library.join("site-packages/installed.py"), "").unwrap();
    let marks = home.join("marks");
    File::create(&marks).unwrap();
    let peek = format!("import installed\ntry: open({marks:?}); exit('it was readable')\nexcept PermissionError: pass");
    arena.hand_in("ann.py", &python(&peek, "legal[0]"));
    let path = format!("{}/bin:{}", home.display(), std::env::var("PATH").unwrap());

    let named = arena.command("eights", &["cmd:bin/python class/ann.py"], &format!("{BRIEFLY} --sandbox"));
    let mut activated = arena.command("eights", &[], &format!("{BRIEFLY} --sandbox --folder class"));
    activated.env("PATH", path);
    for mut command in [named, activated] {
        assert_eq!(column(&report_of(&mut command), "faults"), json!([[]]));
    }
}

#[test]
fn a_bot_that_forks_is_held_to_its_share_and_leaves_no_child() {
    let arena = Arena::new();
    let script = "for children in range(100):
        try: child = os.fork()
        except BlockingIOError: break
        if child == 0: os.setsid(); os.closerange(0, 100); time.sleep(30); os._exit(0)\nsys.exit(str(children))";
    assert_eq!(last_words(&arena, script, "--sandbox"), "63");
    assert_eq!(running_in(arena.0.path()), [""; 0]);
}

#[test]
fn children_that_have_ended_make_room_for_others() {
    let script = "for _ in range(100): os.fork() or os._exit(0); os.wait()\nsys.exit('done')";
    assert_eq!(last_words(&Arena::new(), script, "--sandbox"), "done");
}

#[test]
fn a_bot_that_eats_memory_or_disk_is_stopped() {
    let flags = "--sandbox --memory 64";
    assert!(last_words(&Arena::new(), "bytearray(100 << 20)", flags).ends_with("MemoryError"));
    let after_the_first_thread = "import ctypes, mmap, threading
def eat(): time.sleep(0.3); kept = mmap.mmap(-1, 80 << 20); kept[::4096] = bytes(20 << 10); time.sleep(20); os._exit(0)
threading.Thread(target=eat).start(); ctypes.CDLL(None).pthread_exit(None)";
    for (greed, limit) in [
        (after_the_first_thread, "64 MiB of memory"),
        ("os.fork(); os.fork(); kept = b'x' * (20 << 20)", "64 MiB of memory"),
        ("for name in 'abc': open(name, 'w').truncate(30 << 20)", "64 MiB of scratch files"),
    ] {
        let arena = Arena::new();
        arena.hand_in("ann.py", &format!("import os, time\n{greed}\ntime.sleep(20)"));
        assert_eq!(arena.grade(&format!("{BRIEFLY} {flags}"))["players"][0]["faults"][0]["limit"], limit);
    }
}

#[test]
fn no_bot_outlives_an_arena_that_is_killed() {
    let arena = Arena::new();
    arena.hand_in("ann.py", "import os, time\nos.fork()\ntime.sleep(100)");
    let mut command = arena.command("eights", &[], &format!("{BRIEFLY} --folder class --sandbox"));
    let mut running = command.env("TMPDIR", arena.0.path()).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| (running_in(arena.0.path()).len() == 2).then_some(()));
    running.kill().unwrap();
    running.wait().unwrap();
    eventually(|| running_in(arena.0.path()).is_empty().then_some(()));
}

#[test]
fn it_refuses_a_folder_that_it_cannot_hide() {
    let arena = Arena::new();
    let home = arena.hand_in("ann.py", "").0.path();
    assert!(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(home).status().unwrap().success());
    fs::rename(home.join("class"), home.join("lib/class")).unwrap();
    let mut command = arena.command("eights", &[], &format!("{BRIEFLY} --folder lib/class --sandbox"));
    let output = command.env("PATH", home.join("bin")).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && stderr.contains("which every bot may read"), "{stderr}");
}
