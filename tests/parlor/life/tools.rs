//! `parlor life info` and `parlor life render`, and a pattern's way to them from a paste over SSH.

use std::fs::File;
use std::process::Command;

use tempfile::TempDir;

use super::*;
use crate::ssh::SshClient;
use crate::support::Server;

const GUN: &str = "#N Gosper glider gun\nx = 36, y = 9, rule = B3/S23\n\
    24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\n10bo5bo7bo$11bo3bo$12b2o!\n";

/// Returns the picture's bytes.
fn render(name: &str, flags: &str, input: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    printed(start(folder.path(), &format!("render - -o {name} {flags}"), input).wait_with_output().unwrap());
    fs::read(folder.path().join(name)).unwrap()
}

/// The rows of a PNG, as colours.
fn png_rows(bytes: Vec<u8>) -> Vec<Vec<[u8; 3]>> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    pixels.chunks(frame.line_size).map(|row| row.as_chunks().0.to_vec()).collect()
}

/// The frames of a GIF that loops for ever.
fn gif_frames(bytes: &[u8]) -> Vec<gif::Frame<'static>> {
    let decoder = gif::Decoder::new(bytes).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    decoder.into_iter().map(Result::unwrap).collect()
}

#[test]
fn info_answers_people_and_programs() {
    assert_eq!(
        printed(life("info xq4_6frc", "")),
        "kind      spaceship\nperiod    4\nspeed     c/2 orthogonal, by (0, 2) in a period\napgcode   xq4_6frc\n\
         census    1 lightweight spaceship (xq4_6frc)\n"
    );
    assert_eq!(
        figures(life("info - --format json", GUN)),
        json!({"kind": "gun", "period": 30, "fires": {"xq4_153": 1}, "names": {"xq4_153": "glider"}})
    );
    assert_eq!(
        figures(life("info - --format json -g 1000", ACORN)),
        json!({"kind": "unknown", "limit": {"on": "generations", "generation": 1000}})
    );
    assert!(printed(life("info - --seconds 1", SEEDS)).contains("; --seconds allows more"));
}

#[test]
fn a_picture_has_the_cells_the_sizes_and_the_colours_that_were_asked_for() {
    let rows = png_rows(render("a.png", "-g 1 --cell 2 --margin 1 --alive #f80 --dead 000080", "3o!"));
    let is_alive = |x: usize, y: usize| (2..4).contains(&x) && (2..8).contains(&y);
    let color = |x, y| if is_alive(x, y) { [255, 136, 0] } else { [0, 0, 128] };
    assert_eq!(rows, Vec::from_iter((0..10).map(|y| Vec::from_iter((0..6).map(|x| color(x, y))))));

    let svg = String::from_utf8(render("a.SVG", "--grid 00f", "3o!")).unwrap();
    assert!(
        svg.contains(r#"width="71" height="51""#) && svg.contains(r##"fill="#000000" d="M20 20h30v10h-30z""##),
        "{svg}"
    );
    assert!(svg.contains(r##"stroke="#0000ff""##), "{svg}");

    let frames = gif_frames(&render("a.gif", "-g 3 --fps 4", "3o!"));
    assert_eq!((frames.len(), frames[0].width, frames[0].height, frames[0].delay), (3, 71, 71, 25));
    assert!(frames[0].buffer == frames[2].buffer && frames[0].buffer != frames[1].buffer);
}

#[test]
fn a_huge_pattern_is_scaled_down_and_still_shows() {
    let rows = png_rows(render("a.png", "-g 2^80 --size 300", GUN));
    assert!((150..=300).contains(&rows.len()) && rows[0].len() <= 300);
    assert!(rows[1..rows.len() - 1].iter().all(|row| row.iter().any(|pixel| pixel[0] <= 128)));
}

#[test]
fn a_picture_that_cannot_be_made_leaves_no_file() {
    for (flags, words) in
        [("-o a.jpg", ".png, .svg or .gif"), ("-o a.gif", "from 1 to 10,000"), ("-o b/a.png", "no such folder")]
    {
        let folder = tempfile::tempdir().unwrap();
        let output = start(folder.path(), &format!("render - {flags}"), GLIDER).wait_with_output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words), "{flags}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

/// A tmux server of its own.
struct Tmux(TempDir);

impl Tmux {
    fn command(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.env_remove("TMUX").args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket"));
        tmux
    }

    fn run(&self, program: &Command) -> Terminal {
        let mut tmux = self.command();
        tmux.args("set -s set-clipboard on ; set -g status off ; new-session".split(' '));
        tmux.arg(program.get_program()).args(program.get_args());
        Terminal::run(tmux)
    }

    fn paste(&self, text: &str) {
        let path = self.0.path().join("paste");
        fs::write(&path, text).unwrap();
        printed(
            self.command()
                .args(["load-buffer", "-", ";", "paste-buffer", "-dp"])
                .stdin(File::open(path).unwrap())
                .output()
                .unwrap(),
        );
    }

    fn clipboard(&self) -> String {
        printed(self.command().arg("show-buffer").output().unwrap())
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        _ = self.command().arg("kill-server").output();
    }
}

#[test]
fn in_tmux_over_ssh_a_gun_is_pasted_and_given_an_eater_and_its_copy_is_an_oscillator() {
    let (server, device, tmux) = (Server::start(), SshClient::guest(), Tmux(TempDir::new().unwrap()));
    let mut terminal = tmux.run(&device.ssh(&server, "ann", &["-t"]));
    terminal.shows("Conway's Life");
    terminal.press("l");
    terminal.shows("Patterns");
    // The comments are many readings long, and would leave Life if they were taken for keys.
    tmux.paste(&format!("{}{GUN}", "#C qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq\n".repeat(1000)));
    terminal.shows("placing 36×9 at (-18, -4)");
    terminal.press("\r");
    terminal.shows("pop 36");
    tmux.paste("OO..\nO.O.\n..O.\n..OO\n");
    terminal.shows("placing 4×4");
    for (keys, shown) in
        [("LLJJ\r", "pop 43"), ("u", "pop 36"), ("U", "pop 43"), ("g120\r", "gen 120"), ("c", "Copied")]
    {
        terminal.press(keys);
        terminal.shows(shown);
    }

    let copy = tmux.clipboard();
    assert_eq!(copy.matches("#C qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq\n").count(), 1000);
    let told = figures(life("info - --format json", &copy));
    assert_eq!((&told["kind"], &told["period"]), (&json!("oscillator"), &json!(30)));
    let frames = gif_frames(&render("gun.gif", "-g 31", &copy));
    assert_eq!(frames.iter().rposition(|frame| frame.buffer == frames[0].buffer), Some(30));
    assert!(frames[1..30].iter().all(|frame| frame.buffer != frames[0].buffer));
}
