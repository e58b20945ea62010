//! Networks on disk.
//!
//! A file is `LUDUSNET`, the game's name padded with zeros to 16 bytes, and seven 32-bit numbers:
//! the format's version, the five of the [`Shape`], and the CRC-32 of the 16-bit weights that
//! follow. All numbers are little-endian.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use thiserror::Error;

use super::Shape;
use crate::error::Quoted;

const MAGIC: &[u8; 8] = b"LUDUSNET";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 16;
const HEADER_BYTES: usize = MAGIC.len() + NAME_BYTES + 7 * 4;

/// Why a file's network cannot be used.
#[derive(Debug, Error)]
#[error("cannot use the network {file}: {fault}")]
pub struct NetworkError {
    file: Quoted,
    fault: io::Error,
}

impl NetworkError {
    /// What is wrong with the file at `path`.
    pub fn new(path: &Path, fault: io::Error) -> NetworkError {
        NetworkError { file: (*path.to_string_lossy()).into(), fault }
    }
}

impl Shape {
    fn numbers(self) -> [u32; 5] {
        [self.words, self.word_bits, self.amounts, self.width, self.heads].map(|size| size as u32)
    }

    /// The file of a network for `game`.
    pub fn encode(self, game: &str, weights: &[i16]) -> Vec<u8> {
        let body: Vec<u8> = weights.iter().flat_map(|weight| weight.to_le_bytes()).collect();
        let numbers = [VERSION].into_iter().chain(self.numbers()).chain([crc32fast::hash(&body)]);
        let name = format!("{game:\0<NAME_BYTES$}").into_bytes();
        let numbers: Vec<u8> = numbers.flat_map(u32::to_le_bytes).collect();
        [MAGIC.as_slice(), &name, &numbers, &body].concat()
    }

    /// The weights in a file's bytes, if they have this shape and are for `game`.
    pub fn decode(self, game: &str, bytes: &[u8]) -> io::Result<Vec<i16>> {
        let refusal = |cause: String| Err(io::Error::other(cause));
        let Some((header, body)) =
            bytes.split_at_checked(HEADER_BYTES).filter(|_| bytes.starts_with(MAGIC))
        else {
            return refusal("it is not a Ludus network".to_owned());
        };
        let (name, numbers) = header[MAGIC.len()..].split_at(NAME_BYTES);
        let name = String::from_utf8_lossy(name).replace('\0', "");
        let [version, shape @ .., checksum]: [u32; 7] =
            std::array::from_fn(|at| u32::from_le_bytes(numbers.as_chunks().0[at]));
        if version != VERSION {
            refusal(format!("it has format version {version}, not {VERSION}"))
        } else if name != game {
            refusal(format!("it is for the game {}, not {game}", Quoted::from(name.as_str())))
        } else if shape != self.numbers() {
            refusal(format!("its layers have the sizes {shape:?}, not {:?}", self.numbers()))
        } else if body.len() != 2 * self.weights() || crc32fast::hash(body) != checksum {
            refusal("it is damaged".to_owned())
        } else {
            Ok(body.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
        }
    }

    /// The same from a file, of which no more is read than a network could fill.
    pub fn read(self, game: &str, path: &Path) -> Result<Vec<i16>, NetworkError> {
        let read = || {
            let (mut bytes, too_many) = (Vec::new(), HEADER_BYTES + 2 * self.weights() + 1);
            File::open(path)?.take(too_many as u64).read_to_end(&mut bytes)?;
            self.decode(game, &bytes)
        };
        read().map_err(|fault| NetworkError::new(path, fault))
    }
}
