//! Columns that the user names.

use std::str::FromStr;

use super::cell::{in_list, normalized, quoted};
use super::row::Row;
use crate::error::{Error, invalid};

/// Besides these, `home_` or `away_` before the name of a figure.
const ROLES: &str = "home away home_score away_score score home_away_score away_home_score round date time venue \
                     division playoff outcome status winner overtime quota ignore";

/// What some columns of a sheet hold. As text: `home=Hosts,away=Guests,home_score=4,away_score=5`.
///
/// A column is named by its heading or its number from 1. Letters that are no headings count as in a spreadsheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnChoices(Vec<(String, String)>);

impl FromStr for ColumnChoices {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut choices: Vec<(String, String)> = Vec::new();
        for piece in text.split(',') {
            match (piece.split_once('='), choices.last_mut()) {
                (Some((role, column)), _) if !column.trim().is_empty() => {
                    choices.push((role.trim().to_lowercase().replace([' ', '-'], "_"), column.to_owned()));
                }
                // A heading may have a comma in it.
                (None, Some((_, column))) => *column += &format!(",{piece}"),
                _ => {
                    return Err(invalid!(
                        "{text:?} is not a list of columns such as \"home=Hosts,away=Guests,score=4\""
                    ));
                }
            }
        }
        let is_known = |role: &str| in_list(ROLES, role) || is_for_one_side(role);
        match choices.iter().find(|(role, _)| !is_known(role)) {
            Some((role, _)) => Err(invalid!(
                "a column cannot be the {role:?}: choose from {}, or a figure such as home_tries",
                ROLES.replace(' ', ", ")
            )),
            None => Ok(Self(choices)),
        }
    }
}

pub(super) fn is_for_one_side(role: &str) -> bool {
    role.starts_with("home_") || role.starts_with("away_")
}

/// The roles and the columns' names, without those that a later one replaces.
pub(super) fn in_force(all: &[ColumnChoices]) -> Vec<(&str, &str)> {
    let mut choices: Vec<(&str, &str)> = Vec::new();
    for (role, column) in all.iter().flat_map(|choices| &choices.0) {
        choices.retain(|(earlier, _)| earlier != role || role == "ignore");
        choices.push((role, column.trim()));
    }
    choices
}

/// The column, from 0, that a number names, or a letter if those are allowed.
pub(super) fn position(name: &str, by_letter: bool) -> Option<usize> {
    let is_letters = by_letter && name.len() <= 2 && name.bytes().all(|letter| letter.is_ascii_uppercase());
    let letters = || name.bytes().fold(0, |number, letter| number * 26 + usize::from(letter - b'A') + 1);
    name.parse().ok().or_else(|| is_letters.then(letters)).filter(|&number| number <= Row::MAX_CELLS)?.checked_sub(1)
}

/// The column that has this number or heading. The closest spelling of a heading goes first.
pub(super) fn find(headings: &[String], name: &str) -> Result<usize, String> {
    if let Some(column) = position(name, false) {
        return Ok(column);
    }
    let plain = normalized(name);
    let tests: [&dyn Fn(&str) -> bool; 2] =
        [&|heading| heading == name, &|heading| !plain.is_empty() && normalized(heading) == plain];
    for is_named in tests {
        match (0..headings.len()).filter(|&column| is_named(&headings[column])).collect::<Vec<_>>()[..] {
            [] => {}
            [column] => return Ok(column),
            _ => return Err(format!("several columns have the heading {}: give the number of one", quoted(name))),
        }
    }
    let filled: Vec<_> = headings.iter().map(String::as_str).filter(|heading| !heading.is_empty()).collect();
    Err(format!("no column has the heading {}, only {}", quoted(name), quoted(&filled.join(", "))))
}
