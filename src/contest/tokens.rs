//! The secrets by which people sign in. Only their hashes are stored.
//!
//! They are random and long, so a fast hash is enough, and guessing needs no limit.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{Blame, Result};

/// It leaves out the letters that look like digits.
const CODE_ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hash(String);

impl Hash {
    pub fn of_token(token: &str) -> Hash {
        Hash(hex::encode(Sha256::digest(token)))
    }

    /// People type a code, so its letter case and what stands between its groups do not matter.
    pub fn of_code(code: &str) -> Hash {
        let code = code.to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
        Hash::of_token(&code.replace(|c: char| !c.is_alphanumeric(), ""))
    }
}

fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).or_judge(|| "cannot draw random numbers".into())?;
    Ok(bytes)
}

pub fn new_token() -> Result<String> {
    random_bytes::<20>().map(hex::encode)
}

/// It has 80 random bits, in four groups.
pub fn new_code() -> Result<String> {
    let letters =
        random_bytes::<16>()?.map(|byte| char::from(CODE_ALPHABET[usize::from(byte % 32)]));
    Ok(letters.chunks(4).map(String::from_iter).join("-"))
}

/// A receipt is no secret. It is random so that a restored backup never gives one out again.
pub fn new_receipt() -> Result<String> {
    random_bytes::<8>().map(hex::encode)
}
