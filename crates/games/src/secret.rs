//! The secret that fixes a table's shuffle, and the seal that commits to it.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

/// 32 bytes, kept as the 64 lower-case hex digits that are hashed.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret([u8; 64]);

impl Secret {
    pub fn from_bytes(bytes: [u8; 32]) -> Secret {
        let mut digits = [0; 64];
        hex::encode_to_slice(bytes, &mut digits).expect("two digits a byte");
        Secret(digits)
    }

    /// The `number`-th secret of a repeatable series, for the arena and for tests.
    pub fn derive(seed: u64, number: u64) -> Secret {
        Secret::from_bytes(Sha256::digest(format!("parlor:{seed}:{number}")).into())
    }

    pub fn reveal(&self) -> &str {
        std::str::from_utf8(&self.0).expect("hex digits are ASCII")
    }

    pub fn seal(&self) -> String {
        hex::encode(Sha256::digest(self.0))
    }

    /// A hash that has taken in the secret, for a game to go on with.
    pub(crate) fn hasher(&self) -> Sha256 {
        Sha256::new_with_prefix(self.0)
    }
}

impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Secret, Self::Err> {
        <[u8; 64]>::try_from(text.as_bytes())
            .ok()
            .filter(|digits| digits.iter().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')))
            .map(Secret)
            .ok_or("a secret is 64 lower-case hex digits")
    }
}

/// Keeps the secret out of logs and panics.
impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}
