//! A table's options, described as data so that every interface can build its own form.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// Offered by every game, and enforced by whoever hosts it.
pub const CLOCK: OptionSpec = OptionSpec {
    name: "clock",
    label: "Seconds a turn",
    help: "The time for a whole turn; 0 for no clock. One person alone against bots has none unless it is set.",
    domain: OptionDomain::Integer { min: 0, max: 86_400, zero: Some("no clock") },
    default: Value::Integer(60),
    in_force: &[],
};

/// Offered by games that score points. Whoever hosts the game chains the tables.
pub const MATCH_TO: OptionSpec = OptionSpec {
    name: "match_to",
    label: "Match to",
    help: "The winner of a deal scores the others' penalties, until someone has this many points; 0 for one game.",
    domain: OptionDomain::Integer { min: 0, max: 10_000, zero: Some("one game") },
    default: Value::Integer(0),
    in_force: &[("*", "The winner of each deal scores the others' penalties, until someone has {match_to}.")],
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an option's value is true, false, a whole number or a word")]
pub enum Value {
    Boolean(bool),
    Integer(i64),
    Choice(SmolStr),
}

impl Value {
    pub(crate) const fn choice(word: &'static str) -> Value {
        Value::Choice(SmolStr::new_static(word))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Boolean(on) => on.fmt(f),
            Value::Integer(number) => number.fmt(f),
            Value::Choice(word) => word.fmt(f),
        }
    }
}

/// Reads a value as people type it. Whether it suits an option is for [`crate::GameKind::check_options`] to say.
impl From<&str> for Value {
    fn from(typed: &str) -> Value {
        match typed.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" => Value::Boolean(true),
            "false" | "no" => Value::Boolean(false),
            word => word.parse().map_or_else(|_| Value::Choice(word.into()), Value::Integer),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum OptionDomain {
    Boolean,
    /// `zero` is what a form shows for a 0 that turns the option off.
    Integer {
        min: i64,
        max: i64,
        zero: Option<&'static str>,
    },
    Choice(&'static [&'static str]),
}

impl OptionDomain {
    fn holds(self, value: &Value) -> bool {
        match (self, value) {
            (OptionDomain::Boolean, Value::Boolean(_)) => true,
            (OptionDomain::Integer { min, max, .. }, Value::Integer(number)) => (min..=max).contains(number),
            (OptionDomain::Choice(words), Value::Choice(word)) => words.contains(&word.as_str()),
            _ => false,
        }
    }
}

impl fmt::Display for OptionDomain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            OptionDomain::Boolean => f.write_str("true or false"),
            OptionDomain::Integer { min, max, .. } => write!(f, "a whole number from {min} to {max}"),
            OptionDomain::Choice(words) => write!(f, "one of {}", words.join(", ")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct OptionSpec {
    pub name: &'static str,
    /// A few words for a form.
    pub label: &'static str,
    pub help: &'static str,
    pub domain: OptionDomain,
    pub default: Value,
    /// What the players are told when the option is not at its default: a sentence for each value, or under `*` for
    /// any. `{name}` stands for the value of the option of that name.
    pub in_force: &'static [(&'static str, &'static str)],
}

/// A named set of options.
#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    pub help: &'static str,
    pub options: &'static [(&'static str, Value)],
}

/// The options that were given. The rest have their defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Options(pub BTreeMap<SmolStr, Value>);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum OptionError {
    #[error("there is no option {name:?}: the options are {known}")]
    Unknown { name: SmolStr, known: String },
    #[error("the option {name} must be {domain}")]
    OutOfDomain { name: SmolStr, domain: String },
}

impl Options {
    pub fn get<'a>(&'a self, spec: &'a OptionSpec) -> &'a Value {
        self.0.get(spec.name).unwrap_or(&spec.default)
    }

    pub fn is_given(&self, spec: &OptionSpec) -> bool {
        self.0.contains_key(spec.name)
    }

    pub fn is_on(&self, spec: &OptionSpec) -> bool {
        *self.get(spec) == Value::Boolean(true)
    }

    /// The value of a checked integer option.
    pub fn number(&self, spec: &OptionSpec) -> u32 {
        match self.get(spec) {
            Value::Integer(number) => u32::try_from(*number).unwrap_or(0),
            _ => 0,
        }
    }

    pub(crate) fn check(&self, specs: &[OptionSpec]) -> Result<(), OptionError> {
        for (name, value) in &self.0 {
            let Some(spec) = specs.iter().find(|spec| spec.name == name) else {
                let known = specs.iter().map(|spec| spec.name).collect::<Vec<_>>().join(", ");
                return Err(OptionError::Unknown { name: name.clone(), known });
            };
            if !spec.domain.holds(value) {
                return Err(OptionError::OutOfDomain { name: name.clone(), domain: spec.domain.to_string() });
            }
        }
        Ok(())
    }
}

impl<Name: Into<SmolStr>> FromIterator<(Name, Value)> for Options {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(pairs: I) -> Options {
        Options(pairs.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}
