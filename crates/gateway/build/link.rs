//! Joins the client's modules into one script and its stylesheets into one, so that a first visit takes two round
//! trips instead of ten.
//!
//! Each module becomes a function that runs once, after those that it imports. This reads lines and parses no
//! JavaScript: it relies on Prettier's layout, knows only `import { a, b } from "./file.js";` and `export` before a
//! declaration, and fails the build on any other form.

use anyhow::{Context, Result, bail, ensure};

use crate::read;

pub fn script(entry: &str) -> Result<String> {
    let mut linker = Linker { script: "const modules = {};\n".into(), ..Linker::default() };
    linker.add(entry)?;
    Ok(linker.script)
}

pub fn stylesheet(entry: &str) -> Result<String> {
    let inline = |line: &str| match line.strip_prefix("@import \"").and_then(|rest| rest.strip_suffix("\";")) {
        Some(file) => read(file),
        None => Ok(format!("{line}\n")),
    };
    read(entry)?.lines().map(inline).collect()
}

#[derive(Default)]
struct Linker {
    script: String,
    begun: Vec<String>,
    done: Vec<String>,
}

impl Linker {
    fn add(&mut self, module: &str) -> Result<()> {
        if self.done.iter().any(|done| done == module) {
            return Ok(());
        }
        ensure!(!self.begun.iter().any(|begun| begun == module), "{module} imports itself, by way of others");
        self.begun.push(module.into());

        let source = read(module)?;
        let (mut body, mut exports) = (String::new(), Vec::new());
        let mut lines = source.lines();
        while let Some(line) = lines.next() {
            if line.starts_with("import ") {
                let mut statement = line.to_owned();
                while !statement.ends_with(';') {
                    statement += lines.next().context("an import has no end")?;
                }
                body += &self.import(module, &statement).with_context(|| format!("in {module}: {statement}"))?;
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).with_context(|| format!("in {module}: {line}"))?);
                body += declaration;
            } else {
                body += line;
            }
            body.push('\n');
        }

        self.script +=
            &format!("modules[{module:?}] = (() => {{\n{body}return {{ {} }};\n}})();\n", exports.join(", "));
        self.done.push(module.into());
        Ok(())
    }

    /// Adds the module that `statement` names, and returns what takes the statement's place.
    fn import(&mut self, importer: &str, statement: &str) -> Result<String> {
        let parts =
            statement.strip_prefix("import {").and_then(|rest| rest.strip_suffix("\";")?.split_once("} from \""));
        let Some((names, relative)) = parts.filter(|(names, _)| !names.contains(" as ")) else {
            bail!("only named imports can be linked");
        };
        let module = resolve(importer, relative);
        self.add(&module)?;
        Ok(format!("const {{{names}}} = modules[{module:?}];"))
    }
}

fn declared_name(declaration: &str) -> Result<&str> {
    ["const ", "function ", "async function ", "class "]
        .iter()
        .find_map(|keyword| declaration.strip_prefix(keyword)?.split([' ', '(']).next())
        .filter(|name| name.starts_with(char::is_alphabetic))
        .context("only a named constant, function or class can be exported")
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut path: Vec<_> = importer.split('/').collect();
    path.pop();
    for part in relative.split('/').filter(|&part| part != ".") {
        if part == ".." {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path.join("/")
}
