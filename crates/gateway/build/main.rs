//! Packs the browser client in `web/src` for the binary: one script, one stylesheet and the page, each also compressed.

mod link;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

const SOURCE: &str = "../../web/src";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let (page, icon) = (read("index.html")?, read("icon.svg")?);
    let (script, style) = (link::script("main.js")?, link::stylesheet("style.css")?);

    // The version is part of each file's address, so that browsers can keep the files for good.
    let version = hex::encode(&Sha256::digest([&*page, &*icon, &*script, &*style].concat())[..6]);
    println!("cargo::rustc-env=WEB_VERSION={version}");

    write("main.js", &script)?;
    write("style.css", &style)?;
    write("icon.svg", &icon)?;
    // Relative addresses work under any prefix that a proxy may add. `/t/CODE` is one level down.
    write("top.html", &page.replace("{assets}", &format!("assets/{version}")))?;
    write("nested.html", &page.replace("{assets}", &format!("../assets/{version}")))
}

fn read(name: &str) -> Result<String> {
    fs::read_to_string(Path::new(SOURCE).join(name)).with_context(|| format!("cannot read web/src/{name}"))
}

fn write(name: &str, text: &str) -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(text.as_bytes())?;
    fs::write(out.join(format!("{name}.gz")), gzip.finish()?)?;
    Ok(fs::write(out.join(name), text)?)
}
