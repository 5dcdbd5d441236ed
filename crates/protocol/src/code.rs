//! The codes of tables and seasons, made to be read out and typed.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// No 0 or O, no 1, I or L.
const ALPHABET: &[u8; 31] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";

/// Letters and digits without look-alikes, from the operating system's random source: just under five bits each.
pub fn random_letters<const N: usize>() -> [u8; N] {
    let mut bytes = [[0; 4]; N];
    getrandom::fill(bytes.as_flattened_mut()).expect("the operating system has a random source");
    bytes.map(|word| ALPHABET[u32::from_le_bytes(word) as usize % ALPHABET.len()])
}

/// Eight characters without look-alikes, read in any letter case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
pub struct Code(#[schemars(with = "String")] [u8; 8]);

impl Code {
    pub fn random() -> Code {
        Code(random_letters())
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).expect("the alphabet is ASCII")
    }
}

impl FromStr for Code {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Code, Self::Err> {
        <[u8; 8]>::try_from(typed.as_bytes())
            .ok()
            .map(|letters| letters.map(|letter| letter.to_ascii_uppercase()))
            .filter(|letters| letters.iter().all(|letter| ALPHABET.contains(letter)))
            .map(Code)
            .ok_or("a code is eight letters and digits, such as K3X9Q7MD")
    }
}

impl From<Code> for smol_str::SmolStr {
    fn from(code: Code) -> Self {
        Self::new_inline(code.as_str())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Code, D::Error> {
        smol_str::SmolStr::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
