//! A network with its accumulators, as one value.

use std::io;

use crate::eval::network::{Accumulators, Format, Weights};
pub use crate::eval::network::{FIRST_UNIT, HEAD_UNIT, Inputs, Network, SIGNED_UNITS, Shape};
use crate::eval::score::Score;
use crate::game::Side;
use crate::simd::Cpu;

#[deprecated = "use `ludus::eval::Nnue`"]
pub struct Evaluator<'a>(&'a Network, Accumulators);

impl<'a> Evaluator<'a> {
    pub fn new(shape: Shape, network: &'a Network) -> Self {
        Evaluator(network, Accumulators::new(shape, network))
    }

    #[inline(always)]
    pub fn evaluate<C: Cpu>(
        &mut self,
        cpu: C,
        shape: Shape,
        mover: Side,
        inputs: &Inputs,
    ) -> Score {
        self.1.evaluate(cpu, shape, self.0, mover, inputs).score
    }
}

impl Shape {
    #[doc(hidden)]
    #[deprecated = "`learn` writes networks"]
    pub fn encode(self, game: &str, weights: &[i16]) -> Vec<u8> {
        let weights =
            Weights { value: weights.to_vec(), policy: Vec::new(), has_uncertainty: false };
        Format { game, shape: self, policy_inputs: 0 }.encode(&weights)
    }

    #[doc(hidden)]
    #[deprecated = "the option `Network` reads networks"]
    pub fn decode(self, game: &str, bytes: &[u8]) -> io::Result<Vec<i16>> {
        Ok(Format { game, shape: self, policy_inputs: 0 }.decode(bytes)?.value)
    }
}
