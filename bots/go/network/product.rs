//! Matrix products with few rows, whose weights are packed once and stream in from memory.

use ludus::cpu::prefetch;

use super::simd::{LANES, Line, Simd};

/// The size of a product. Its input and output hold one line of every row, and then the next line.
#[derive(Clone, Copy)]
pub struct Dimensions {
    pub rows: usize,
    /// The lines in a row of the input.
    pub inputs: usize,
    /// The lines in a row of the output.
    pub outputs: usize,
}

/// Sets `output` to the product. `weights` has a line for each input channel, for one output line
/// after another. Whatever follows those is taken to be wanted next.
pub fn multiply<S: Simd>(
    simd: S,
    size: Dimensions,
    input: &[Line],
    weights: &[Line],
    output: &mut [Line],
) {
    let (depth, strips) = (size.inputs * LANES, size.rows.div_ceil(S::ROWS));
    for (line, output) in output.chunks_mut(size.rows).take(size.outputs).enumerate() {
        let (own, later) = weights[line * depth..].split_at(depth);
        let (mut row, mut upcoming) = (0, later.get(..depth).unwrap_or(own));
        for strip in 0..strips {
            let height = (size.rows - row).div_ceil(strips - strip);
            let (input, output) = (&input[row..], &mut output[row..]);
            let block = Block { stride: size.rows, input, weights: own, upcoming, output };
            match height {
                1 => block.fill::<S, 1>(simd),
                2 => block.fill::<S, 2>(simd),
                3 => block.fill::<S, 3>(simd),
                4 => block.fill::<S, 4>(simd),
                5 => block.fill::<S, 5>(simd),
                _ => block.fill::<S, 6>(simd),
            }
            (row, upcoming) = (row + height, own);
        }
    }
}

/// The part of a product whose sums stay in registers.
struct Block<'a> {
    stride: usize,
    input: &'a [Line],
    weights: &'a [Line],
    /// As many lines again, to fetch meanwhile.
    upcoming: &'a [Line],
    output: &'a mut [Line],
}

impl Block<'_> {
    #[inline(always)]
    fn fill<S: Simd, const ROWS: usize>(self, simd: S) {
        simd.run(
            #[inline(always)]
            || {
                let upcoming = self.upcoming.as_chunks::<LANES>().0;
                let weights = self.weights.as_chunks::<LANES>().0;
                let mut sums = [Line::ZERO; ROWS];
                for (line, (weights, upcoming)) in weights.iter().zip(upcoming).enumerate() {
                    let rows = &self.input[line * self.stride..][..ROWS];
                    for lane in 0..LANES {
                        prefetch(&upcoming[lane]);
                        for (sum, input) in sums.iter_mut().zip(rows) {
                            *sum = simd.mul_add(simd.splat(input.0[lane]), weights[lane], *sum);
                        }
                    }
                }
                self.output[..ROWS].copy_from_slice(&sums);
            },
        );
    }
}
