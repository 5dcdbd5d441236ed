//! `parlor life run`, and `parlor life` with and without a terminal.

mod tools;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Terminal, parlor};

const GLIDER: &str = " #\n  #\n###\n\n\n";
const ACORN: &str = "x = 7, y = 3\nbo$3bo$2o2b3o!";
/// Fills the plane with chaos, so a far generation is out of reach.
const SEEDS: &str = "x = 2, y = 3, rule = B2/S\n2o$2o$o!";

fn start(folder: &Path, arguments: &str, input: &str) -> Child {
    let mut command = parlor();
    command.current_dir(folder).arg("life").args(arguments.split(' '));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Wrong usage ends the program before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child
}

fn life(arguments: &str, input: &str) -> Output {
    start(tempfile::tempdir().unwrap().path(), arguments, input).wait_with_output().unwrap()
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn figures(output: Output) -> Value {
    serde_json::from_str(&printed(output)).unwrap()
}

#[test]
fn run_prints_exact_figures_as_json() {
    let far = (1u128 << 98).to_string();
    assert_eq!(
        figures(life("run - --generations 2^100 --format json", GLIDER)),
        json!({
            "generation": (1u128 << 100).to_string(),
            "population": "5",
            "rule": "B3/S23",
            "bounds": {"x": far, "y": far, "width": "3", "height": "3"},
        })
    );
    assert_eq!(figures(life("run - -g 1 --format json", "2o!"))["bounds"], Value::Null);
}

#[test]
fn run_prints_figures_for_people() {
    assert_eq!(
        printed(life("run - -g 4000 --threads 2 --memory 64M", GLIDER)),
        "generation  4,000\npopulation  5\nrule        B3/S23\nbounds      3 x 3 at (1000, 1000)\n"
    );
}

#[test]
fn flags_set_the_rule_and_the_edges() {
    for (flags, rule, population) in [
        ("--edges wrap", "B3/S23:T5,5", "5"),
        ("--edges dead", "B3/S23:P5,5", "4"),
        ("--rule /8", "B8/S", "0"),
        ("--rule b3/s23:t8", "B3/S23:T8,8", "5"),
    ] {
        let result = figures(life(&format!("run - -g 100 --format json {flags}"), GLIDER));
        assert_eq!((result["rule"].as_str(), result["population"].as_str()), (Some(rule), Some(population)));
    }
}

#[test]
fn a_saved_pattern_goes_on_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| figures(start(folder.path(), arguments, ACORN).wait_with_output().unwrap());
    for name in ["a.rle", "a.MC", "a.cells", "a.txt", "a.rle.gz"] {
        run(&format!("run - -g 100 --format json --output {name}"));
        assert_eq!(run(&format!("run {name} -g 900 --format json --any-size"))["population"], "457", "{name}");
    }
    assert!(
        printed(life("run - -g 4 --output -", GLIDER))
            .ends_with("Pos=1,1 Gen=4\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    );
}

#[test]
fn a_file_is_kept_when_its_replacement_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.txt"), GLIDER).unwrap();
    let output = start(folder.path(), "run - -g 2^30 -o old.txt", "bo$2bo$3o9$3o!").wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("use RLE or macrocell"));
    assert_eq!(fs::read_to_string(folder.path().join("old.txt")).unwrap(), GLIDER);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn refusals_name_the_cause_and_the_remedy() {
    for (arguments, input, status, words) in [
        ("run missing.rle -g 1", "", 1, "cannot open missing.rle"),
        ("run - -g 1", "###\n", 1, "3x1, but a text grid must be from 5x5 to 40x40; --any-size"),
        ("run - -g 1", "x = 1, y = 1\nbo?", 1, "standard input: line 2, column 3"),
        ("run - -g 1 --rule 23/3/4", GLIDER, 1, "the rule \"23/3/4\" is not supported"),
        ("run - -g 2^99 -o picture.png", SEEDS, 1, "end the name in .rle"),
        ("run - -g 2^99 -o nowhere/a.rle", SEEDS, 1, "no such folder"),
        ("run - -g 2^1025", GLIDER, 2, "the limit is 2^1024"),
        ("run - -g 1 --memory lots", GLIDER, 2, "such as 512M"),
        ("--any-size", "", 1, "name a file"),
    ] {
        let output = life(arguments, input);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(words), "{arguments}: {message}");
    }
}

#[test]
fn a_long_run_shows_progress_and_stops_on_ctrl_c() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = start(folder.path(), "run - -g 2^60 --threads 1 -o never.rle", SEEDS);
    let (mut messages, mut text) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    messages.read_line(&mut text).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    messages.read_to_string(&mut text).unwrap();
    assert!(text.starts_with("generation ") && text.contains("stopped at generation"), "{text}");
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(!folder.path().join("never.rle").exists());
}

#[test]
fn a_long_save_shows_progress_and_stops_on_ctrl_c() {
    let folder = tempfile::tempdir().unwrap();
    // It grows in no time, and is some hundred MiB of RLE.
    let mut child = start(folder.path(), "run - -g 16383 -o never.rle.gz", "x = 1, y = 1, rule = B1/S1\no!");
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    messages.find(|line| line.starts_with("saving")).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(messages.last().unwrap().contains("stopped while saving"));
    assert_eq!((child.wait().unwrap().code(), fs::read_dir(folder.path()).unwrap().count()), (Some(1), 0));
}

#[test]
fn without_a_terminal_frames_are_text_until_the_pattern_repeats() {
    let frames = printed(life("-", "\n\n ###\n\n\n"));
    let expected = [
        "generation 0, population 3, rule B3/S23, 5x5 from (0, 0)|||.###||",
        "generation 1, population 3, rule B3/S23, 5x5 from (0, 0)||..#|..#|..#|",
        "generation 2, population 3, rule B3/S23, 5x5 from (0, 0), repeats with period 2|||.###||",
    ];
    assert_eq!(frames.lines().map(str::trim_end).collect::<Vec<_>>().join("|"), expected.join("|").replace('.', " "));
    assert_eq!(printed(life("- --generations 9", GLIDER)).matches("generation").count(), 10);
}

#[test]
fn frames_stop_quietly_when_the_reader_goes_away() {
    let mut child = start(Path::new("."), "-", ACORN);
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn in_a_terminal_a_file_runs_at_once_and_can_be_saved() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("glider.txt"), GLIDER).unwrap();
    let mut command = parlor();
    command.arg("life").arg(folder.path().join("glider.txt"));
    let mut terminal = Terminal::run(command);
    terminal.shows("repeats with period 4, moving (1, 1)");
    terminal.press("g4000\r");
    terminal.shows("gen 4,000");
    let saved = folder.path().join("later.rle");
    terminal.press(&format!("s\x15{}\r", saved.display()));
    terminal.shows("saved");
    terminal.press("q");
    assert!(terminal.ends().success());
    assert!(fs::read_to_string(saved).unwrap().starts_with("#CXRLE Pos=1000,1000 Gen=4000\n"));
}
