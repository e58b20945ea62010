//! Networks on disk.
//!
//! A file is `LUDUSNET`, the game's name padded with zeros to 16 bytes, and seven 32-bit numbers:
//! the format's version, the five of the [`Shape`], and the CRC-32 of the 16-bit weights that
//! follow. From version 2, those of a policy may come last. Before version 3, those of the doubt
//! mean nothing. All numbers are little-endian.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{POLICY_WIDTH, Shape};
use crate::game::Quoted;
use crate::simd::LANES;

const MAGIC: &[u8; 8] = b"LUDUSNET";
const NAME_BYTES: usize = 16;
const HEADER_BYTES: usize = MAGIC.len() + NAME_BYTES + 7 * 4;

/// The numbers of a network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// In the order that [`Shape`] describes.
    pub value: Vec<i16>,
    /// In the order that [`Policy`](super::Policy) describes. It is empty if there is none.
    pub policy: Vec<i16>,
    /// Whether the doubt's weights were trained.
    pub has_uncertainty: bool,
}

impl Weights {
    /// `value`, with a doubt of 0 if there is no other.
    pub fn value_with_uncertainty(&self, shape: Shape) -> Vec<i16> {
        let mut value = self.value.clone();
        if !self.has_uncertainty {
            for head in value[shape.first_weights()..].chunks_mut(shape.head_weights()) {
                head[shape.head_weights() - LANES + 1..].fill(0);
            }
        }
        value
    }
}

/// Which networks a bot can take: those for its game that are no larger than its own.
#[derive(Clone, Copy)]
pub struct Format<'a> {
    pub game: &'a str,
    pub shape: Shape,
    pub policy_inputs: usize,
}

impl Shape {
    fn numbers(self) -> [usize; 5] {
        [self.words, self.word_bits, self.amounts, self.width, self.heads]
    }

    fn holds(self, other: Shape) -> bool {
        let is_no_larger = other.numbers().iter().zip(self.numbers()).all(|(&it, own)| it <= own);
        is_no_larger
            && other.is_supported()
            && (other.word_bits, other.heads) == (self.word_bits, self.heads)
    }
}

impl Format<'_> {
    fn policy_weights(self) -> usize {
        (1 + self.policy_inputs) * POLICY_WIDTH
    }

    /// The file of a network. It has the earliest version that can hold it, which most engines read.
    pub fn encode(self, weights: &Weights) -> Vec<u8> {
        let all = weights.value.iter().chain(&weights.policy);
        let body: Vec<u8> = all.flat_map(|weight| weight.to_le_bytes()).collect();
        let version =
            if weights.has_uncertainty { 3 } else { 1 + u32::from(!weights.policy.is_empty()) };
        let sizes = self.shape.numbers().map(|size| size as u32);
        let numbers = [version].into_iter().chain(sizes).chain([crc32fast::hash(&body)]);
        let name = format!("{:\0<NAME_BYTES$}", self.stored_name()).into_bytes();
        let numbers: Vec<u8> = numbers.flat_map(u32::to_le_bytes).collect();
        [MAGIC.as_slice(), &name, &numbers, &body].concat()
    }

    fn stored_name(&self) -> &str {
        let mut ends = (0..=NAME_BYTES).rev();
        ends.find_map(|end| self.game.get(..end)).unwrap_or_default()
    }

    /// The weights in a file's bytes. Those of a smaller network are padded with zeros, so a file
    /// still loads after its bot has added inputs or width.
    pub fn decode(self, bytes: &[u8]) -> io::Result<Weights> {
        let refusal = |cause: String| Err(io::Error::other(cause));
        let Some((header, body)) =
            bytes.split_at_checked(HEADER_BYTES).filter(|_| bytes.starts_with(MAGIC))
        else {
            return refusal("it is not a Ludus network".to_owned());
        };
        let (name, numbers) = header[MAGIC.len()..].split_at(NAME_BYTES);
        let name = String::from_utf8_lossy(name).replace('\0', "");
        let [version, sizes @ .., checksum]: [u32; 7] =
            std::array::from_fn(|at| u32::from_le_bytes(numbers.as_chunks().0[at]));
        let [words, word_bits, amounts, width, heads] = sizes.map(|size| size as usize);
        let stored = Shape { words, word_bits, amounts, width, heads };
        if !(1..=3).contains(&version) {
            return refusal(format!("it has format version {version}, not 1 to 3"));
        } else if name != self.stored_name() {
            let name = Quoted::from(name.as_str());
            return refusal(format!("it is for the game {name}, not {}", self.game));
        } else if !self.shape.holds(stored) {
            let own = self.shape.numbers();
            return refusal(format!("its layers have the sizes {sizes:?}, not {own:?}"));
        }
        let rest = body.len().checked_sub(2 * stored.weights());
        let fits = |rest: usize| {
            (version == 3 || (rest > 0) == (version == 2)) && rest.is_multiple_of(2 * POLICY_WIDTH)
        };
        if !rest.is_some_and(fits) {
            return refusal(format!(
                "it is damaged: its length is wrong for format version {version}"
            ));
        } else if rest > Some(2 * self.policy_weights()) {
            return refusal(format!("its policy has more than {} inputs", self.policy_inputs));
        } else if crc32fast::hash(body) != checksum {
            return refusal("it is damaged".to_owned());
        }
        let mut value: Vec<_> =
            body.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let mut policy = value.split_off(stored.weights());
        if !policy.is_empty() {
            policy.resize(self.policy_weights(), 0);
        }
        Ok(Weights {
            value: self.shape.padded(stored, &value),
            policy,
            has_uncertainty: version == 3,
        })
    }

    /// The same from a file, of which little more is read than a network could fill.
    pub fn read(self, path: &Path) -> io::Result<Weights> {
        let too_many = self.shape.weights() + self.policy_weights() + POLICY_WIDTH;
        let mut bytes = Vec::new();
        File::open(path)?.take((HEADER_BYTES + 2 * too_many) as u64).read_to_end(&mut bytes)?;
        self.decode(&bytes)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::eval::network::{Accumulators, Inputs, Network};
    use crate::eval::score::Estimate;
    use crate::game::Side;
    use crate::simd::Portable;

    fn judged(shape: Shape, weights: &Weights, inputs: &Inputs) -> Estimate {
        let network = Network::new(shape, &weights.value_with_uncertainty(shape));
        Accumulators::new(shape, &network).evaluate(Portable, shape, &network, Side::P1, inputs)
    }

    #[test]
    fn a_smaller_network_gives_the_same_scores_in_a_larger_shape() {
        let small = Shape { words: 2, word_bits: 50, amounts: 1, width: 64, heads: 2 };
        let large = Shape { words: 40, amounts: 3, width: 608, ..small };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut draw = |count| (0..count).map(|_| random.random_range(-500..500)).collect();
        let weights = Weights {
            value: draw(small.weights()),
            policy: draw(3 * POLICY_WIDTH),
            has_uncertainty: true,
        };
        let file = Format { game: "a game with a long name", shape: small, policy_inputs: 2 };
        let bytes = file.encode(&weights);
        assert_eq!(file.decode(&bytes).unwrap(), weights);
        let older = Weights { has_uncertainty: false, ..weights.clone() };
        assert_eq!(file.decode(&file.encode(&older)).unwrap(), older);
        assert!(Format { policy_inputs: 1, ..file }.decode(&bytes).is_err());

        let padded = Format { shape: large, policy_inputs: 5, ..file }.decode(&bytes).unwrap();
        assert_eq!(padded.policy[..3 * POLICY_WIDTH], weights.policy);
        for head in (0..50).map(|turn| turn % 2) {
            let words = [(); 40].map(|()| random.random_range(0..1 << 50));
            let inputs = Inputs::new(&words, &[random.random_range(-3..3), 4, 5], head);
            let (before, after) =
                (judged(small, &weights, &inputs), judged(large, &padded, &inputs));
            assert_eq!(before, after);
        }
    }

    #[test]
    fn only_a_trained_doubt_is_heeded() {
        let shape = Shape { words: 1, word_bits: 1, amounts: 0, width: 64, heads: 2 };
        let file = Format { game: "a game", shape, policy_inputs: 0 };
        let [before, after] = [false, true].map(|has_uncertainty| {
            let value = vec![100; shape.weights()];
            let bytes = file.encode(&Weights { value, policy: Vec::new(), has_uncertainty });
            judged(shape, &file.decode(&bytes).unwrap(), &Inputs::new(&[1], &[], 1))
        });
        assert_eq!(before, after.score.into());
        assert!(after.uncertainty > before.uncertainty);
    }
}
