//! 3x3 convolution by Winograd's F(5x5, 3x3): 49 products give 25 points, instead of 225.
//!
//! Tiles of five waste the least on all of 9x9, 13x13 and 19x19.

use ludus::games::go::MAX_SIZE;

use super::layers::{Batch, Norm};
use super::product::{Dimensions, multiply};
use super::simd::{Line, Simd};

/// The width of a tile of output...
const TILE: usize = 5;
/// ...and of the input that it depends on.
const SPAN: usize = TILE + 2;
/// The products that one convolution becomes.
pub const TERMS: usize = SPAN * SPAN;
/// Where the polynomials are evaluated, besides infinity. Small numbers keep rounding errors small.
const NODES: [f32; SPAN - 1] = [0.0, 1.0, -1.0, 2.0, -2.0, 0.5];
/// The width of the largest board in whole tiles, with a border.
const FRAME: usize = (MAX_SIZE as usize).next_multiple_of(TILE) + 2;

/// Row `i` is the polynomial that is zero at every node but the `i`th.
const INPUT: [[f32; SPAN]; SPAN] = {
    let mut rows = [[0.0; SPAN]; SPAN];
    let mut index = 0;
    while index < SPAN * SPAN {
        let (row, node) = (index / SPAN, index % SPAN);
        if node == 0 {
            rows[row][0] = 1.0;
        }
        let mut power = if node == row || node == NODES.len() { 0 } else { SPAN };
        while power > 0 {
            power -= 1;
            let raised = if power == 0 { 0.0 } else { rows[row][power - 1] };
            rows[row][power] = raised - NODES[node] * rows[row][power];
        }
        index += 1;
    }
    rows
};

/// Row `i` holds the `i`th power of each node.
const fn powers<const COUNT: usize>() -> [[f32; SPAN]; COUNT] {
    let mut rows = [[0.0; SPAN]; COUNT];
    let mut index = 0;
    while index < COUNT * NODES.len() {
        let (row, node) = (index / NODES.len(), index % NODES.len());
        rows[row][node] = if row == 0 { 1.0 } else { rows[row - 1][node] * NODES[node] };
        index += 1;
    }
    rows[COUNT - 1][SPAN - 1] = 1.0;
    rows
}

const OUTPUT: [[f32; SPAN]; TILE] = powers();

/// The tiles that cover a board.
pub fn tiles(size: usize) -> usize {
    size.div_ceil(TILE).pow(2)
}

/// The matrices of the [`TERMS`] products, from those of the nine taps.
pub fn transform_weights(taps: &[Line]) -> Vec<Line> {
    let factor = |term: usize, tap: usize| {
        let others = (0..NODES.len()).filter(|&other| other != term && term < NODES.len());
        powers::<3>()[tap][term] / others.map(|other| NODES[term] - NODES[other]).product::<f32>()
    };
    let length = taps.len() / 9;
    let mut terms = vec![Line::ZERO; TERMS * length];
    for (term, matrix) in terms.chunks_mut(length).enumerate() {
        for (tap, weights) in taps.chunks(length).enumerate() {
            let factor = factor(term / SPAN, tap / 3) * factor(term % SPAN, tap % 3);
            let sums: &mut [f32] = bytemuck::cast_slice_mut(matrix);
            for (sum, weight) in sums.iter_mut().zip(bytemuck::cast_slice::<_, f32>(weights)) {
                *sum += factor * weight;
            }
        }
    }
    terms
}

/// Multiplies by a constant matrix. It is written out, so that the zeros cost nothing.
macro_rules! transformed {
    ($simd:expr, $matrix:expr, $values:expr, [$($row:literal)+]) => {{
        let values = $values;
        [$({
            let mut sum = None;
            for (&factor, &value) in const { &$matrix[$row] }.iter().zip(&values) {
                if factor != 0.0 {
                    let factor = $simd.splat(factor);
                    sum = Some(match sum {
                        Some(sum) => $simd.mul_add(factor, value, sum),
                        None => $simd.mul(factor, value),
                    });
                }
            }
            sum.unwrap_or(Line::ZERO)
        }),+]
    }};
}

/// The memory of one convolution at a time.
pub struct Scratch {
    /// One line of one board, with zeros all round.
    frame: Box<[[Line; FRAME]; FRAME]>,
    framed_size: usize,
    /// A slot for each term. A product takes the slot before its input's, to stay in the cache.
    terms: Vec<Line>,
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch { frame: bytemuck::zeroed_box(), framed_size: 0, terms: Vec::new() }
    }
}

impl Scratch {
    /// Adds the convolution of the activated `input` to `output`.
    pub fn convolve<S: Simd>(
        &mut self,
        batch: Batch<S>,
        norm: &Norm,
        input: &[Line],
        weights: &[Line],
        output: &mut [Line],
    ) {
        let (inputs, outputs) = (input.len() / batch.points(), output.len() / batch.points());
        let size = Dimensions { rows: batch.count * tiles(batch.size), inputs, outputs };
        // An odd length spreads a tile's terms over the sets of the cache.
        let slot = (size.rows * inputs.max(outputs)) | 1;
        self.terms.resize(self.terms.len().max((TERMS + 1) * slot), Line::ZERO);
        if std::mem::replace(&mut self.framed_size, batch.size) != batch.size {
            self.frame.as_flattened_mut().fill(Line::ZERO);
        }
        batch.simd.run(
            #[inline(always)]
            || self.scatter(batch, norm, input, slot),
        );
        for term in 0..TERMS {
            let (product, input) = self.terms[term * slot..].split_at_mut(slot);
            multiply(batch.simd, size, input, &weights[term * (weights.len() / TERMS)..], product);
        }
        batch.simd.run(
            #[inline(always)]
            || self.gather(batch, slot, output),
        );
    }

    #[inline(always)]
    fn scatter<S: Simd>(&mut self, batch: Batch<S>, norm: &Norm, input: &[Line], slot: usize) {
        let (simd, size, mut place) = (batch.simd, batch.size, slot);
        let mut half = [[Line::ZERO; SPAN]; SPAN];
        for (index, board) in input.chunks(batch.area()).enumerate() {
            for (row, framed) in board.chunks(size).zip(&mut self.frame[1..]) {
                norm.apply(simd, index / batch.count, row, &mut framed[1..]);
            }
            for top in (0..size).step_by(TILE) {
                for left in (0..size).step_by(TILE) {
                    for (y, row) in self.frame[top..][..SPAN].iter().enumerate() {
                        let row: &[Line; SPAN] = row[left..].first_chunk().expect("tiles fit");
                        let row = transformed!(simd, INPUT, *row, [0 1 2 3 4 5 6]);
                        for x in 0..SPAN {
                            half[x][y] = row[x];
                        }
                    }
                    for (x, column) in half.iter().enumerate() {
                        let column = transformed!(simd, INPUT, *column, [0 1 2 3 4 5 6]);
                        for (y, &term) in column.iter().enumerate() {
                            self.terms[place + (y * SPAN + x) * slot] = term;
                        }
                    }
                    place += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, batch: Batch<S>, slot: usize, output: &mut [Line]) {
        let (simd, size, mut place) = (batch.simd, batch.size, 0);
        let mut half = [[Line::ZERO; SPAN]; TILE];
        for board in output.chunks_mut(batch.area()) {
            for top in (0..size).step_by(TILE) {
                for left in (0..size).step_by(TILE) {
                    for x in 0..SPAN {
                        let mut column = [Line::ZERO; SPAN];
                        for (y, term) in column.iter_mut().enumerate() {
                            *term = self.terms[place + (y * SPAN + x) * slot];
                        }
                        let column = transformed!(simd, OUTPUT, column, [0 1 2 3 4]);
                        for (row, value) in half.iter_mut().zip(column) {
                            row[x] = value;
                        }
                    }
                    for (row, sums) in half.iter().zip(board[top * size..].chunks_mut(size)) {
                        let row = transformed!(simd, OUTPUT, *row, [0 1 2 3 4]);
                        for (x, &value) in row.iter().enumerate() {
                            if let Some(sum) = sums.get_mut(left + x) {
                                *sum = simd.add(*sum, value);
                            }
                        }
                    }
                    place += 1;
                }
            }
        }
    }
}
