//! A person in line mode, who knows only what the screen says.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};

use crate::support::{Server, TIMEOUT};

pub struct TextClient {
    keyboard: Box<dyn Write + Send>,
    screen: Receiver<String>,
    /// Every line that has been read.
    pub seen: String,
    pub token: String,
    socket: Option<TcpStream>,
    process: Option<Child>,
}

impl TextClient {
    fn new(keyboard: impl Write + Send + 'static, output: impl Read + Send + 'static) -> TextClient {
        let (shown, screen) = channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| shown.send(line))
        });
        TextClient {
            keyboard: Box::new(keyboard),
            screen,
            seen: String::new(),
            token: String::new(),
            socket: None,
            process: None,
        }
    }

    /// At the question for a name.
    pub fn stranger(server: &Server) -> TextClient {
        let socket = TcpStream::connect(server.address("tcp")).unwrap();
        socket.set_nodelay(true).unwrap();
        let mut client = TextClient::new(socket.try_clone().unwrap(), socket.try_clone().unwrap());
        client.socket = Some(socket);
        client.until("name");
        client
    }

    pub fn named(server: &Server, name: &str) -> TextClient {
        let mut client = TextClient::stranger(server);
        client.ask(name, "To come back");
        client.token = client.until(name).strip_prefix(name).unwrap().trim().to_owned();
        client
    }

    pub fn running(command: &mut Command) -> TextClient {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = TextClient::new(process.stdin.take().unwrap(), process.stdout.take().unwrap());
        client.process = Some(process);
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.keyboard.write_all(bytes).unwrap();
    }

    pub fn types(&mut self, line: &str) {
        self.write(format!("{line}\n").as_bytes());
    }

    /// Reads up to the first line that holds one of `texts`.
    #[track_caller]
    pub fn until_any(&mut self, texts: &[&str]) -> String {
        loop {
            let Ok(line) = self.screen.recv_timeout(TIMEOUT) else { panic!("no {texts:?} came after:\n{}", self.seen) };
            self.seen.extend([&line, "\n"]);
            if texts.iter().any(|text| line.contains(text)) {
                return line;
            }
        }
    }

    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        self.until_any(&[text])
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str, answer: &str) -> String {
        self.types(line);
        self.until(answer)
    }

    /// Opens a table that waits, and returns its code.
    pub fn opens(&mut self, line: &str) -> String {
        last_word(&self.ask(line, "types: join"))
    }

    /// Takes the first choice that each turn offers, until a line holds `end`.
    pub fn plays_until(&mut self, end: &str) -> String {
        self.plays_until_any(&[end])
    }

    pub fn plays_until_any(&mut self, ends: &[&str]) -> String {
        loop {
            let line = self.until_any(&[ends, &["Your turn", "Which suit", "Type ready"]].concat());
            let choice = match line.split_once(": ").map(|(_, choice)| choice) {
                _ if ends.iter().any(|end| line.contains(end)) => return line,
                _ if line.contains("Type ready") => "ready".into(),
                _ if line.contains("Which suit") => "hearts".into(),
                Some(choice) if choice.contains("square") => {
                    let board = self.seen.lines().rev().filter(|line| line.contains(" | ")).take(3);
                    board.flat_map(str::chars).find(char::is_ascii_digit).unwrap().to_string()
                }
                choice => {
                    let offered =
                        choice.unwrap().trim_start_matches("play ").trim_start_matches("nothing fits, so type ");
                    let call = if offered.contains("add last") { " last" } else { "" };
                    format!("{}{call}", offered.split([' ', ',', '.', ';']).next().unwrap())
                }
            };
            self.types(&choice);
        }
    }

    /// Waits until the other side has closed, and for a command, until it has ended well.
    pub fn expect_closed(&mut self) {
        loop {
            match self.screen.recv_timeout(TIMEOUT) {
                Ok(line) => self.seen.extend([&line, "\n"]),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("it is still open after:\n{}", self.seen),
            }
        }
        assert!(self.process.as_mut().is_none_or(|process| process.wait().unwrap().success()), "{}", self.seen);
    }
}

impl Drop for TextClient {
    fn drop(&mut self) {
        if let Some(socket) = &self.socket {
            _ = socket.shutdown(std::net::Shutdown::Both);
        }
        if let Some(process) = &mut self.process {
            _ = process.kill();
            _ = process.wait();
        }
    }
}

pub fn last_word(line: &str) -> String {
    line.rsplit(' ').next().unwrap().to_owned()
}

/// Everyone plays at once, each until a line holds `end`.
pub fn all_play_until(clients: &mut [TextClient], end: &str) {
    std::thread::scope(|scope| clients.iter_mut().for_each(|client| drop(scope.spawn(|| client.plays_until(end)))));
}
