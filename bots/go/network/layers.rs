//! The layers that networks are made of.
//!
//! Planes of features hold one line of channels for every point of every board, then the next line.

use super::product::{Dimensions, multiply};
use super::simd::{LANES, Line, Simd};
use super::winograd;

/// The boards that go through a network together.
#[derive(Clone, Copy)]
pub struct Batch<S> {
    pub simd: S,
    pub count: usize,
    /// The width of a board.
    pub size: usize,
}

impl<S: Copy> Batch<S> {
    pub fn area(self) -> usize {
        self.size * self.size
    }

    pub fn points(self) -> usize {
        self.count * self.area()
    }

    /// Where one line of one board lies among planes.
    pub fn span(self, line: usize, board: usize) -> std::ops::Range<usize> {
        let start = (line * self.count + board) * self.area();
        start..start + self.area()
    }
}

/// The memory that a thread uses again and again.
#[derive(Default)]
pub struct Workspace {
    winograd: winograd::Scratch,
    spare: Vec<Vec<Line>>,
}

impl Workspace {
    /// Planes of zeros.
    pub fn take(&mut self, length: usize) -> Vec<Line> {
        let mut planes = self.spare.pop().unwrap_or_default();
        planes.clear();
        planes.resize(length, Line::ZERO);
        planes
    }

    pub fn give_back(&mut self, planes: Vec<Line>) {
        self.spare.push(planes);
    }
}

#[derive(Clone, Copy)]
pub enum Activation {
    Identity,
    Relu,
    Mish,
}

impl Activation {
    #[inline(always)]
    pub fn of<S: Simd>(self, simd: S, x: Line) -> Line {
        match self {
            Activation::Identity => x,
            Activation::Relu => simd.max(x, Line::ZERO),
            Activation::Mish => {
                let (power, two) = (exponential(simd, x), simd.splat(2.0));
                let part = simd.mul(power, simd.add(power, two));
                simd.mul(x, simd.div(part, simd.add(part, two)))
            }
        }
    }
}

/// A short series for `e^(x / 64)`, squared six times. Beyond 20, Mish has no use for it.
#[inline(always)]
fn exponential<S: Simd>(simd: S, x: Line) -> Line {
    let x = simd.max(simd.min(x, simd.splat(20.0)), simd.splat(-20.0));
    let small = simd.mul(x, simd.splat(1.0 / 64.0));
    let mut power = simd.splat(1.0 / 120.0);
    for coefficient in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        power = simd.mul_add(power, small, simd.splat(coefficient));
    }
    for _ in 0..6 {
        power = simd.mul(power, power);
    }
    power
}

/// A scale and a bias for each channel, and then an activation.
pub struct Norm {
    pub channels: usize,
    pub scale: Vec<Line>,
    pub bias: Vec<Line>,
    pub activation: Activation,
}

impl Norm {
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, line: usize, from: &[Line], to: &mut [Line]) {
        let (scale, bias) = (self.scale[line], self.bias[line]);
        for (from, to) in from.iter().zip(to) {
            *to = self.activation.of(simd, simd.mul_add(*from, scale, bias));
        }
    }

    /// For each board, three numbers for each activated channel: its mean, that mean scaled by the
    /// board's width, and what `third` makes of the mean and the maximum.
    pub fn pool<S: Simd>(
        &self,
        batch: Batch<S>,
        planes: &[Line],
        third: impl Fn(f32, f32) -> f32,
    ) -> Vec<Vec<f32>> {
        let (simd, channels) = (batch.simd, self.channels);
        let mut pooled = vec![vec![0.0; 3 * channels]; batch.count];
        for (index, points) in planes.chunks(batch.area()).enumerate() {
            let (line, pooled) = (index / batch.count, &mut pooled[index % batch.count]);
            let (sum, most) = simd.run(
                #[inline(always)]
                || {
                    let (mut sum, mut most) = (Line::ZERO, simd.splat(-1.0));
                    for &point in points {
                        let scaled = simd.mul_add(point, self.scale[line], self.bias[line]);
                        let value = self.activation.of(simd, scaled);
                        (sum, most) = (simd.add(sum, value), simd.max(most, value));
                    }
                    (sum, most)
                },
            );
            for (lane, channel) in (0..LANES).zip(line * LANES..channels) {
                let mean = sum.0[lane] / batch.area() as f32;
                pooled[channel] = mean;
                pooled[channels + channel] = mean * width_offset(batch.size);
                pooled[2 * channels + channel] = third(mean, most.0[lane]);
            }
        }
        pooled
    }
}

/// How pooling tells a network the width of the board.
pub fn width_offset(size: usize) -> f32 {
    (size as f32 - 14.0) / 10.0
}

/// A convolution of 1x1 or 3x3.
pub struct Convolution {
    /// The lines of its output.
    pub lines: usize,
    is_pointwise: bool,
    weights: Vec<Line>,
}

impl Convolution {
    /// `taps` holds a matrix for each of one or nine taps, in the order that [`multiply`] reads.
    pub fn new(width: usize, lines: usize, taps: Vec<Line>) -> Convolution {
        let is_pointwise = width == 1;
        let weights = if is_pointwise { taps } else { winograd::transform_weights(&taps) };
        Convolution { lines, is_pointwise, weights }
    }

    /// The convolution of `input`, once `norm` has activated it.
    pub fn of<S: Simd>(
        &self,
        batch: Batch<S>,
        space: &mut Workspace,
        norm: &Norm,
        input: &[Line],
    ) -> Vec<Line> {
        let mut output = space.take(self.lines * batch.points());
        if self.is_pointwise {
            let (rows, mut active) = (batch.points(), space.take(input.len()));
            batch.simd.run(
                #[inline(always)]
                || {
                    for (line, to) in active.chunks_mut(rows).enumerate() {
                        norm.apply(batch.simd, line, &input[line * rows..], to);
                    }
                },
            );
            let size = Dimensions { rows, inputs: input.len() / rows, outputs: self.lines };
            multiply(batch.simd, size, &active, &self.weights, &mut output);
            space.give_back(active);
        } else {
            space.winograd.convolve(batch, norm, input, &self.weights, &mut output);
        }
        output
    }

    /// Adds the same to `sums`.
    pub fn add<S: Simd>(
        &self,
        batch: Batch<S>,
        space: &mut Workspace,
        norm: &Norm,
        input: &[Line],
        sums: &mut [Line],
    ) {
        if !self.is_pointwise {
            return space.winograd.convolve(batch, norm, input, &self.weights, sums);
        }
        let output = self.of(batch, space, norm, input);
        batch.simd.run(
            #[inline(always)]
            || {
                for (sum, &value) in sums.iter_mut().zip(&output) {
                    *sum = batch.simd.add(*sum, value);
                }
            },
        );
        space.give_back(output);
    }
}

/// A layer over the numbers of a whole board.
pub struct Dense {
    pub outputs: usize,
    /// The lines of each input in turn.
    pub weights: Vec<Line>,
    pub bias: Vec<Line>,
    pub activation: Activation,
}

impl Dense {
    pub fn lines_of<S: Simd>(&self, simd: S, input: &[f32]) -> Vec<Line> {
        let mut output = self.bias.clone();
        simd.run(
            #[inline(always)]
            || {
                for (&input, weights) in input.iter().zip(self.weights.chunks(output.len())) {
                    for (sum, &weight) in output.iter_mut().zip(weights) {
                        *sum = simd.mul_add(simd.splat(input), weight, *sum);
                    }
                }
                for sum in &mut output {
                    *sum = self.activation.of(simd, *sum);
                }
            },
        );
        output
    }

    pub fn of<S: Simd>(&self, simd: S, input: &[f32]) -> Vec<f32> {
        bytemuck::cast_slice(&self.lines_of(simd, input))[..self.outputs].to_vec()
    }

    /// Adds its output to every point of one board.
    pub fn shift<S: Simd>(&self, batch: Batch<S>, board: usize, input: &[f32], sums: &mut [Line]) {
        let shifts = self.lines_of(batch.simd, input);
        batch.simd.run(
            #[inline(always)]
            || {
                for (line, &shift) in shifts.iter().enumerate() {
                    for sum in &mut sums[batch.span(line, board)] {
                        *sum = batch.simd.add(*sum, shift);
                    }
                }
            },
        );
    }
}

/// The first convolution. Its inputs are flags, and few are set, so it adds up their weights.
pub struct Stem {
    pub width: usize,
    pub lines: usize,
    /// For each line and flag, the taps from the last to the first.
    pub weights: Vec<Line>,
}

impl Stem {
    /// Adds the convolution of one board, with a word of flags for each point, to `sums`.
    pub fn add<S: Simd>(&self, batch: Batch<S>, board: usize, flags: &[u32], sums: &mut [Line]) {
        let (simd, size, width, reach) = (batch.simd, batch.size, self.width, self.width / 2);
        let around = |at: usize| at.saturating_sub(reach)..size.min(at + reach + 1);
        for (line, weights) in self.weights.chunks(self.weights.len() / self.lines).enumerate() {
            let sums = &mut sums[batch.span(line, board)];
            simd.run(
                #[inline(always)]
                || {
                    for (point, &flags) in flags.iter().enumerate() {
                        let (y, x, mut flags) = (point / size, point % size, flags);
                        let (files, skipped) = (around(x), reach.saturating_sub(x));
                        while flags != 0 {
                            let flag = flags.trailing_zeros() as usize;
                            flags &= flags - 1;
                            for rank in around(y) {
                                let tap = (flag * width + rank + reach - y) * width + skipped;
                                let sums = &mut sums[rank * size..][files.clone()];
                                for (sum, &weight) in sums.iter_mut().zip(&weights[tap..]) {
                                    *sum = simd.add(*sum, weight);
                                }
                            }
                        }
                    }
                },
            );
        }
    }
}
