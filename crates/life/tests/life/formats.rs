use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use life::{Edges, Error, Format, OutputFile, Pattern, ReadOptions, Rule};

use crate::naive::Naive;
use crate::{GLIDER, GOSPER_GUN, after, corner, parse, two_to};

fn read(bytes: impl AsRef<[u8]>, set: impl FnOnce(&mut ReadOptions)) -> Result<Pattern, Error> {
    let mut options = ReadOptions::default();
    set(&mut options);
    Pattern::read(bytes.as_ref(), &options)
}

fn written(pattern: &Pattern, format: Format) -> String {
    let mut bytes = Vec::new();
    pattern.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

fn refusal(text: &str) -> String {
    text.parse::<Pattern>().unwrap_err().to_string()
}

#[test]
fn a_glider_is_the_same_in_every_format_however_it_is_saved() {
    let glider = Pattern::from_cells(Rule::LIFE, [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    for text in [
        " #\n  #\n###\n\n\n",
        "#N Glider\n#C\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o! and prose, 3o\n",
        "  x=9,y=1,skip=5,rule=23/3\n  b o $ 2\nb\no$\n#C late\nooo",
        "#CXRLE Pos = -12, -1 Gen=7\nx = 0, y = 0\n$1\n3bo$14bo$12b3o!",
        "#R 0 -2\n2$bo$2bo$3o!",
        "!Name: glider\n.O\n..O \nOOO",
        ".O.\n..O\nOOO\n",
        "#Life 1.05\n#D a glider\n#N\n#P\n.*\n#P -1 1\n...*\n.***\n",
        "#Life 1.06\n#D a glider\n2 2\n1 0\n2 1\n0 2\n1 2\n",
        "[M2] (golly)\n#R B3/S23\n#G 5\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
        "[M2] (golly)\n#R LifeHistory\n1 2 0 0 3\n1 0 0 5 1\n1 1 0 1 4\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n",
        "x = 3, y = 3, rule = LifeHistory\nBC$.DA$2EA!",
        "x = 3, y = 3, rule = B3/S23Super\nXpA$2NQ$AIW!",
        "\t.*.\n\t..*\n\t***\n",
        "    .#\n    ..#\n    ###\n\n",
        ".#.\n\u{a0} ..#\n\u{a0} ###",
        ".*.\u{a0}\n..*\n***\n\u{a0}",
        "  . * .\n  . . *\n  * * *\n",
        "!A glider\n. # .\n. . # \n# # #",
        "\u{a0}#C A glider\n\u{a0}x = 3, y = 3, rule = B3/S23\u{a0}\n\u{a0}bo$2bo$\u{a0}\n\u{a0}3o!",
    ] {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [text.into(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")];
        for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, gzip(text.as_bytes())]) {
            assert_eq!(read(&bytes, |_| {}).unwrap(), glider, "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
    assert_eq!(read(b"#C caf\xe9\nbo$2bo$3o!", |_| {}).unwrap(), glider);
}

#[test]
fn spaces_between_the_cells_of_a_picture_take_no_room() {
    let rows = ["#".repeat(70), ".#".repeat(35)];
    let spaced = rows.each_ref().map(|row| row.chars().flat_map(|cell| [cell, ' ']).collect::<String>());
    let (spaced, plain) = (parse(&spaced.join("\n")), parse(&rows.join("\n")));
    assert_eq!((spaced.frame(), &spaced), (plain.frame(), &plain));
}

#[test]
fn what_is_written_stays_as_it_is() {
    let glider = parse(GLIDER);
    assert_eq!(written(&glider, Format::Rle), "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    assert_eq!(written(&glider, Format::Plaintext), ".O.\n..O\nOOO\n");
    assert_eq!(written(&glider, Format::Grid), " #   \n  #  \n###  \n     \n     \n");
    let macrocell =
        "[M2] (parlor 2)\n#R B3/S23\n$$$$$$$.*$\n4 0 0 1 0\n5 0 0 2 0\n..*$***$\n4 4 0 0 0\n5 5 0 0 0\n6 0 3 0 6\n";
    assert_eq!(written(&glider, Format::Macrocell), macrocell);
}

#[test]
fn a_macrocell_that_golly_saved_is_where_golly_had_it() {
    let saved = "[M2] (golly 3.3)\n#R B3/S23\n$$$...*$....*$..***$\n4 0 1 0 0\n5 0 0 2 0\n6 0 0 0 3\n";
    assert_eq!(corner(&parse(saved)), (10.into(), 20.into()));
}

#[test]
fn a_saved_pattern_keeps_its_name_author_comments_and_generation() {
    let rle =
        "#N Wanderer\n#O Zoë\n#C From a soup.\n#C\n#CXRLE Gen=7\nx = 3, y = 3\nbo$2bo$\n#C   \x1b[2J\n3o!\nThe end";
    let later = after(&parse(rle), 4u8);
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
        let copy = parse(&written(&later.toggled(&1.into(), &1.into()).unwrap(), format));
        assert_eq!((copy.name(), copy.author(), copy.generation()), (Some("Wanderer"), Some("Zoë"), &11u8.into()));
        assert_eq!(Vec::from_iter(copy.comments()), ["From a soup.", "", "  \u{fffd}[2J", "The end"], "{format:?}");
    }
    assert_eq!(Vec::from_iter(parse("#Life 1.05\n#D A cell\n#N\n*").comments()), ["A cell"]);
}

#[test]
fn a_generation_that_cannot_be_read_is_refused() {
    for value in ["abc", "1.5", "1e6", "", ",", &"9".repeat(401)] {
        assert!(refusal(&format!("#CXRLE Gen={value}\n{GLIDER}")).contains("line 1, column 12: expected a generation"));
        assert!(refusal(&format!("[M2]\n#G {value}\n*$")).contains("expected a generation"), "{value}");
    }
}

#[test]
fn a_generation_may_be_written_as_golly_allows() {
    for (value, generation) in [(" 12, Pos=1,1", 12u32), ("1,000", 1000), ("-4", 0), ("-5", 1)] {
        assert_eq!(parse(&format!("#CXRLE Gen ={value}\n{GLIDER}")).generation(), &generation.into());
    }
}

#[test]
fn a_comment_stays_a_comment_in_every_format() {
    let comments = ["Generation: 5", "Name: x", "Author: y", "#R B2/S", "CXRLE Gen=9"];
    let pattern = parse(&format!("{}{GLIDER}", comments.map(|text| format!("#C {text}\n")).concat()));
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
        let copy = parse(&written(&pattern, format));
        assert_eq!((copy.name(), copy.author(), copy.generation()), (None, None, &0u8.into()), "{format:?}");
        assert_eq!(Vec::from_iter(copy.comments()), comments, "{format:?}");
    }
}

#[test]
fn a_title_that_was_copied_with_a_pattern_is_named() {
    assert!(
        refusal("#N Glider\nCode: Select all\nx = 3, y = 3\nbo$2bo$3o!").starts_with("line 2, column 1: this line")
    );
    for title in ["Glider:", "Glider\nfound in 1969", "Glider\n~~~~~~", "Loop.", "(a)", "```", "p2\n\n"] {
        for picture in [".O.\n..O\nOOO", "  . # .\n  . . #\n  # # #"] {
            let refusal = refusal(&format!("{title}\n{picture}"));
            assert!(refusal.starts_with("line 1, column 1: found"), "{refusal}");
            assert!(refusal.ends_with("begin a line of other text with !"), "{refusal}");
        }
    }
}

#[test]
fn a_wrong_character_in_a_picture_is_named() {
    for (text, expected) in [
        ("    ab...\n    ..O..\n    .OOO.", "line 1, column 5: found 'a'; a picture has only"),
        ("XXX..\n.....\nX....", "line 1, column 1: found 'X'; a picture has only"),
        ("-O-\n--O\nOOO", "line 1, column 1: found '-'; a picture has only"),
        ("#N Glider\n\n.O.\n..O\nOOO", "line 1, column 2: found 'N'; a picture has only"),
        ("**Loaf**\n.OO.\nO..O\n.O.O\n..O.", "line 1, column 3: found 'L'; a picture has only"),
        ("!Glider\n******\n.O.\n..O\nOOO", "line 2, column 1: found '*'; other live cells"),
        (".O.\n..O\nOOO\n#####", "line 4, column 1: found '#'; other live cells"),
        ("oo*oo\nooo*o\no***o", "line 1, column 3: found '*'; other live cells"),
        ("Dear all, see the attached file.", "line 1, column 1: found 'D'; a text grid"),
    ] {
        assert!(refusal(text).starts_with(expected), "{}", refusal(text));
    }
    assert_eq!(parse(".o.\n..O\nO*O"), parse(GLIDER));
}

#[test]
fn an_output_file_tells_its_size_unpacked() {
    let (pattern, mut packed) = (after(&parse(GOSPER_GUN), 10_000u32), Vec::new());
    let size = OutputFile::new("gun.cells.gz".as_ref()).unwrap().write(&pattern, &mut packed, |_| Ok(())).unwrap();
    assert_eq!(size, written(&pattern, Format::Plaintext).len() as u64);
    assert_eq!(read(packed, |_| {}).unwrap().population(), pattern.population());
}

#[test]
fn a_map_rule_in_a_header_may_have_its_padding() {
    assert_eq!(parse("x = 1, y = 1, rule = MAPeHh4eA==:T5,4, skip = 1\no!").rule().to_string(), "MAPeHh4eA:T5,4");
}

#[test]
fn random_patterns_survive_a_round_trip() {
    for (seed, sides) in (0..).zip([[0, 0], [0, 0], [71, 30], [0, 9]].repeat(8)) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let naive = Naive::random(&mut rng, sides);
        let (x, y, side) = (rng.i64(-99..99), rng.i64(-99..99), rng.i64(0..90));
        let mut cells = naive.soup(&mut rng, x, y, side);
        cells.extend((0..rng.i64(0..200)).filter_map(|along| naive.locate(x + along, y)));
        let pattern = Pattern::from_cells(naive.rule().parse().unwrap(), cells).unwrap();
        for format in [Format::Rle, Format::Macrocell] {
            assert_eq!(parse(&written(&pattern, format)), pattern, "seed {seed}, {format:?}");
        }
        let runs = |pattern: &Pattern| written(pattern, Format::Rle).lines().skip(2).collect::<String>();
        let copies = [Format::Grid, Format::Plaintext]
            .map(|format| read(written(&pattern, format), |o| o.any_size = true).unwrap());
        assert!(copies.iter().all(|copy| runs(copy) == runs(&pattern)), "seed {seed}");
        assert!(written(&pattern, Format::Rle).lines().skip(2).all(|line| line.len() <= 70));
    }
}

#[test]
fn huge_and_distant_patterns_are_written_where_the_format_can_hold_them() {
    let (distant, huge) = (after(&parse("3o$o$bo!"), two_to(200)), after(&parse(GOSPER_GUN), two_to(70)));
    assert_eq!(parse(&written(&distant, Format::Rle)), distant);
    assert_eq!(parse(&written(&huge, Format::Macrocell)), huge);
    for format in [Format::Rle, Format::Plaintext, Format::Grid] {
        let mut output = Vec::new();
        assert!(matches!(huge.write(format, &mut output), Err(Error::TooLarge(_))) && output.is_empty());
    }
    assert_eq!(parse("o1000000000bo$1000000000$o!").population(), 3u8.into());
}

#[test]
fn a_grid_is_from_5x5_to_40x40() {
    let rule = |text: &str| read(text, |options| options.edges = Some(Edges::Wrap)).unwrap().rule().to_string();
    assert_eq!(rule("\n#\n\n\n\n"), "B3/S23:T5,5");
    assert_eq!(rule(&format!("{}\r\n", "#".repeat(40)).repeat(40)), "B3/S23:T40,40");
    assert!(refusal("####\n####\n####\n####\n").contains("4x4"));
    let wide = format!("{}\n", "#".repeat(41)).repeat(12);
    assert!(refusal(&wide).contains("41x12"));
    assert_eq!(read(&wide, |options| options.any_size = true).unwrap().population(), 492u32.into());
}

#[test]
fn a_grid_keeps_its_corner_at_the_origin_and_its_place_in_a_bounded_world() {
    let text = "       \n  #    \n   #   \n ###   \n       \n       \n";
    let walled = read(text, |options| options.edges = Some(Edges::Dead)).unwrap();
    assert_eq!(corner(&walled), (1.into(), 1.into()));
    assert_eq!(written(&walled, Format::Grid), text);
    assert_eq!(written(&parse(text), Format::Grid), text);
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(written(&parse(&written(&walled, format)), Format::Grid), text);
    }
}

#[test]
fn a_grid_in_a_tube_is_not_moved_along_it_by_saving() {
    let tube = read(".O\n..O\nOOO", |options| options.rule = "B3/S23:T40,0".parse().ok()).unwrap();
    assert_eq!(corner(&parse(&written(&tube, Format::Rle))).1, corner(&tube).1);
}

#[test]
fn options_replace_the_rule_and_the_edges() {
    let rule = |of_file: &str, rule: Option<&str>, edges| {
        let set =
            |options: &mut ReadOptions| (options.rule, options.edges) = (rule.map(|rule| rule.parse().unwrap()), edges);
        read(format!("x = 7, y = 4, rule = {of_file}\n{GLIDER}"), set).unwrap().rule().to_string()
    };
    assert_eq!(rule("B3/S23:T9,8", Some("B36/S23"), None), "B36/S23:T9,8");
    assert_eq!(rule("B3/S23:T9,8", None, Some(Edges::Dead)), "B3/S23:P9,8");
    assert_eq!(rule("B3/S23", None, Some(Edges::Wrap)), "B3/S23:T7,4");
    assert_eq!(rule("WireWorld", Some("B3/S23:T20,20"), None), "B3/S23:T20,20");
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (text, expected) in [
        ("", "empty"),
        ("\n #\n\t#\n\n\n", "line 3, column 1: found a tab"),
        ("\r\n #\r\n # @\r\n\r\n\r\n", "line 3, column 4: found '@'"),
        ("  o\n###\n\n\n\n", "line 1, column 3: found 'o'"),
        ("  #\n# .\n", "line 2, column 3: found '.'; a text grid has only spaces and #"),
        (".#.\n# #\n", "line 2, column 2: found ' '; a picture has only"),
        (".X.\n..X\nXXX\n", "line 1, column 2: found 'X'; a picture has only"),
        (". * .\n. . *\n***\n", "line 1, column 2: found ' '; a picture has only"),
        ("#\u{a0}#\n\n\n\n\n", "line 1, column 2: found '\\u{a0}'"),
        ("#C é\nx = 1, y = 1\n\u{a0}oé", "line 3, column 3: found 'é'"),
        (" *\n  *\n***\n", "line 2, column 1: this row is not indented like the first"),
        ("x = 3, y = 1, rule = LifeHistory\n2AF!", "line 2, column 3: found state 6; that is a boundary"),
        ("x = 3, y = 1, rule = LifeHistory\n2AG!", "found state 7; the states of this rule end at 6"),
        ("x = 3, y = 1, rule = LifeSuper\npB!", "found state 26"),
        ("[M2]\n#R LifeSuper\n1 0 1 6 3", "line 3, column 7: found state 6"),
        ("[M2]\n1 0 1 2 3", "more than two states"),
        ("\n \x1b[2J", "line 2, column 2: found '\\u{1b}'"),
        ("!\n.O\n.X", "line 3, column 2: found 'X'"),
        ("x = 3, y = 3\n18446744073709551619o!", "line 2, column 19: the run is too long"),
        ("x = 3, y = 3\no$\n  2o?", "line 3, column 5: found '?'"),
        ("x = 3, y = 3\n2A.B!", "more than two states"),
        ("x = three, y = 3\no!", "line 1, column 5: expected a size"),
        ("x = 3, y = 3, rule = B1a/S12\no!", "line 1, column 22: the rule \"B1a/S12\" is not supported"),
        ("x = 3, y = 3, rule = R5,C0,M1,S34..58,B34..45,NM\no!", "the rule \"R5,C0,M1,S34..58,B34..45,NM\""),
        ("#r 23/3/4\nx = 3, y = 3\no!", "the rule \"23/3/4\""),
        ("x = 9, y = 1, rule = B3/S23:T5,5\n9o!", "outside the world"),
        ("#Life 1.05\n#R 012/39\n*", "line 2, column 4: the rule"),
        ("#Life 1.06\n1 2\n3\n", "line 3, column 1: expected two whole numbers"),
        ("[M2]\n#R WireWorld\n1 0 1 2 3", "the rule \"WireWorld\""),
        ("[M2]\n*$\n4 0 0 0 2", "line 3, column 9: expected 0 or the number of an earlier node"),
        ("[M2]\n*$\n5 0 0 0 1", "earlier node of level 4"),
        ("[M2]\n.........*$", "line 2, column 9: a leaf has at most 8 rows"),
    ] {
        assert!(refusal(text).contains(expected), "{text:?}: {}", refusal(text));
    }
}

#[test]
fn absurd_sizes_are_refused_against_a_stated_limit() {
    for text in [
        "x = 99999999999999999999, y = 1\no!",
        "x = 1, y = 1\n99999999999o!",
        "x = 1, y = 1, rule = B3/S23:T9999999999,1\no!",
        "#Life 1.06\n9223372036854775807 0",
        "[M2]\n4000000000 0 0 0 0",
    ] {
        assert!(refusal(text).contains("limit"), "{text:?}: {}", refusal(text));
    }
    let endless = Pattern::read(b"x = 1, y = 1\n".chain(std::io::repeat(b'b')), &ReadOptions::default());
    assert!(endless.unwrap_err().to_string().contains("limit of 256 MiB"));
    let damaged = read(&gzip(GLIDER.as_bytes())[..15], |_| {});
    assert!(damaged.unwrap_err().to_string().contains("gzip data is damaged"));
}
