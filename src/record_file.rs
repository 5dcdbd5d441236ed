//! Reading a game's record from a file, standard input or a URL, in the forms in which people save one.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use client::Trust;
use encoding_rs::Encoding;
use protocol::{Code, Flaw, Frame, RECORD_FORMAT, Record};
use serde::Deserialize;
use ui::words::safe;

/// Mebibytes: many times the longest game that the rules allow.
const LARGEST: usize = 4;

/// A record that has passed every check, with the position after each move.
pub struct Checked {
    pub record: Record,
    pub frames: Vec<Frame>,
}

#[derive(clap::Args)]
pub struct Authority {
    /// Also trust the certificate authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
}

impl Authority {
    pub fn trust(&self) -> anyhow::Result<Trust> {
        let Some(file) = &self.ca else { return Ok(Trust::default()) };
        Trust::with_authorities(file).with_context(|| format!("cannot use {} as an authority", file.display()))
    }
}

/// The error names the source and the first thing that is wrong.
pub fn load(source: &Path, trust: &Trust) -> anyhow::Result<Checked> {
    let checked = read(source, trust).and_then(|bytes| {
        let record = parse(&decode(&bytes)?)?;
        Ok(Checked { frames: record.replay()?, record })
    });
    // The message may quote the record, which is a stranger's text.
    checked.map_err(|error| anyhow!("{}", safe(&format!("{}: {error:#}", name(source)))))
}

pub fn name(source: &Path) -> String {
    if source == "-" { "standard input".into() } else { source.display().to_string() }
}

fn read(source: &Path, trust: &Trust) -> anyhow::Result<Vec<u8>> {
    let limit = LARGEST << 20;
    let too_large = || anyhow!("it is larger than {LARGEST} MiB, which no record is");
    let is_url = |text: &&str| ["http://", "https://"].iter().any(|scheme| text.to_lowercase().starts_with(scheme));
    if let Some(url) = source.to_str().filter(is_url) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        return match runtime.block_on(client::fetch(&record_url(url), trust, limit)) {
            Ok(fetched) if fetched.status == 200 => Ok(fetched.body),
            Ok(fetched) if fetched.status == 404 => bail!("the server has no such record (404)"),
            Ok(fetched) if fetched.status == 409 => bail!("that game is not over, so it has no record yet (409)"),
            Ok(fetched) => bail!("the server answered with status {}", fetched.status),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(too_large()),
            Err(error) => Err(error).context("cannot fetch it"),
        };
    }
    let file: Box<dyn Read> = if source == "-" { Box::new(io::stdin()) } else { Box::new(File::open(source)?) };
    let mut bytes = Vec::new();
    file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

/// People share the browser's link to a replay or a table, and not the address of its record.
fn record_url(url: &str) -> String {
    let page = url.split(['#', '?']).next().unwrap_or_default().trim_end_matches('/');
    let link =
        ["/r/", "/t/"].iter().find_map(|kind| page.rsplit_once(kind).filter(|(_, code)| code.parse::<Code>().is_ok()));
    link.map_or_else(|| url.into(), |(site, code)| format!("{site}/api/tables/{code}/record"))
}

/// UTF-8, or the UTF-16 that PowerShell writes. That has a mark, or else zeros beside its ASCII.
fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (encoding_rs::UTF_16LE, 0),
        [0, 1..=127, ..] => (encoding_rs::UTF_16BE, 0),
        _ => (encoding_rs::UTF_8, 0),
    });
    let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if is_damaged {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
        bail!("line {line} is not {}: a record is a JSON file, saved as UTF-8", encoding.name());
    }
    Ok(text.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1a' || c == '\0').into())
}

/// The record itself, in a chat's code fence or not; a server's answer that holds one; or a saved conversation with
/// one on a line of its own.
fn parse(text: &str) -> anyhow::Result<Record> {
    ensure!(!text.is_empty(), "it is empty");
    let fenced = text.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    let whole = parse_json(fenced.unwrap_or(text));
    let holds_one = |line: &&str| line.trim_start().starts_with('{') && line.contains(r#""moves":"#);
    match text.lines().filter(holds_one).collect::<Vec<_>>()[..] {
        _ if whole.is_ok() => whole,
        [line] if line != text => parse_json(line).or(whole),
        [] | [_] => whole,
        ref several => bail!("it holds {} records: save each in a file of its own", several.len()),
    }
}

fn parse_json(text: &str) -> anyhow::Result<Record> {
    /// Enough to tell what this is, whatever else a newer format has changed.
    #[derive(Deserialize)]
    struct Outline {
        format: Option<u32>,
        record: Option<Box<Outline>>,
        message: Option<String>,
    }

    #[derive(Deserialize)]
    struct Answer {
        record: Record,
    }

    const NO_RECORD: &str = "it is no record of a game";
    ensure!(text.trim_start().starts_with('{'), "{NO_RECORD}: that is a JSON object, and starts with {{");
    let outline: Outline = serde_json::from_str(text).context(NO_RECORD)?;
    match (outline.record.as_deref().unwrap_or(&outline).format, &outline.message) {
        (Some(format), _) if format != RECORD_FORMAT => Err(Flaw::Format(format).into()),
        (None, Some(message)) => bail!("it is a server's refusal and no record: {message}"),
        _ if outline.record.is_some() => Ok(serde_json::from_str::<Answer>(text).context(NO_RECORD)?.record),
        _ => serde_json::from_str(text).context(NO_RECORD),
    }
}
