//! Convolutional networks of KataGo's design, and their inference.

mod file;
mod layers;
mod product;
mod simd;
mod tokens;
mod winograd;

pub use layers::Workspace;
use layers::{Batch, Convolution, Dense, Norm, Stem, width_offset};
pub use simd::Instructions;
use simd::{Line, Portable, Simd};

/// The flags of a point.
pub const FLAGS: usize = 22;
/// The inputs that describe the whole board.
pub const GLOBALS: usize = 19;

/// What a network is given. Points go row by row from the top left.
pub struct Question {
    pub flags: Vec<u32>,
    pub globals: [f32; GLOBALS],
}

/// What it says, for the side to move, before any softmax or other squashing.
pub struct Answer {
    /// For each point and then the pass: the usual policy, and one that hopes for surprises.
    pub policy: Vec<[f32; 2]>,
    pub ownership: Vec<f32>,
    /// A win, a loss, and no result.
    pub outcome: Vec<f32>,
    /// The final score's mean and spread, and the lead; then, by version, three uncertainties.
    pub scores: Vec<f32>,
}

/// An activation and the convolution after it.
struct Unit {
    norm: Norm,
    convolution: Convolution,
}

/// Turns the last lines of some planes into a bias for the others, from the whole board.
struct Pool {
    norm: Norm,
    to_bias: Dense,
}

impl Pool {
    /// Gives what was pooled.
    fn fold<S: Simd>(&self, batch: Batch<S>, planes: &mut Vec<Line>) -> Vec<Vec<f32>> {
        let kept = planes.len() - self.norm.scale.len() * batch.points();
        let pooled = self.norm.pool(batch, &planes[kept..], |_, most| most);
        planes.truncate(kept);
        for (board, pooled) in pooled.iter().enumerate() {
            self.to_bias.shift(batch, board, pooled, planes);
        }
        pooled
    }
}

/// A residual block. Between its two units it may pool, or have narrower blocks of its own.
struct Block {
    first: Unit,
    pool: Option<Pool>,
    nested: Vec<Block>,
    last: Unit,
}

impl Block {
    fn add<S: Simd>(&self, batch: Batch<S>, space: &mut Workspace, trunk: &mut [Line]) {
        let mut branch = self.first.convolution.of(batch, space, &self.first.norm, trunk);
        if let Some(pool) = &self.pool {
            pool.fold(batch, &mut branch);
        }
        for block in &self.nested {
            block.add(batch, space, &mut branch);
        }
        self.last.convolution.add(batch, space, &self.last.norm, &branch, trunk);
        space.give_back(branch);
    }
}

struct PolicyHead {
    first: Convolution,
    pool: Pool,
    last: Unit,
    pass: Vec<Dense>,
}

struct ValueHead {
    first: Convolution,
    /// Its activation also feeds the pooling.
    ownership: Unit,
    hidden: Dense,
    outcome: Dense,
    scores: Dense,
}

pub struct Network {
    pub version: usize,
    /// The factor of each of [`Answer::scores`].
    pub score_units: [f32; 6],
    /// Whether it expects unconditional life to be found as if suicide were legal.
    pub assumes_suicide: bool,
    stem: Stem,
    globals: Dense,
    blocks: Vec<Block>,
    tip: Norm,
    policy: PolicyHead,
    value: ValueHead,
}

impl Network {
    /// The boards that make good use of one pass over the weights.
    pub fn batch_size(size: usize) -> usize {
        32_usize.div_ceil(winograd::tiles(size)).min(8)
    }

    /// The answers for boards that are all `size` wide.
    pub fn answer(
        &self,
        instructions: Instructions,
        space: &mut Workspace,
        size: usize,
        questions: &[&Question],
    ) -> Vec<Answer> {
        let count = questions.len();
        match instructions {
            _ if count == 0 => Vec::new(),
            Instructions::Portable => {
                self.run(Batch { simd: Portable, count, size }, space, questions)
            }
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(simd) => self.run(Batch { simd, count, size }, space, questions),
        }
    }

    fn run<S: Simd>(
        &self,
        batch: Batch<S>,
        space: &mut Workspace,
        questions: &[&Question],
    ) -> Vec<Answer> {
        let (simd, Network { policy, value, .. }) = (batch.simd, self);
        let mut trunk = space.take(self.stem.lines * batch.points());
        for (board, question) in questions.iter().enumerate() {
            self.stem.add(batch, board, &question.flags, &mut trunk);
            self.globals.shift(batch, board, &question.globals, &mut trunk);
        }
        for block in &self.blocks {
            block.add(batch, space, &mut trunk);
        }

        let mut planes = policy.first.of(batch, space, &self.tip, &trunk);
        let for_pass = policy.pool.fold(batch, &mut planes);
        let moves = policy.last.convolution.of(batch, space, &policy.last.norm, &planes);
        space.give_back(planes);
        let planes = value.first.of(batch, space, &self.tip, &trunk);
        let owners = value.ownership.convolution.of(batch, space, &value.ownership.norm, &planes);
        let curve = width_offset(batch.size).powi(2) - 0.1;
        let for_value = value.ownership.norm.pool(batch, &planes, |mean, _| mean * curve);

        let answer = |(board, (for_pass, for_value)): (usize, (Vec<f32>, Vec<f32>))| {
            let pass = policy.pass.iter().fold(for_pass, |input, layer| layer.of(simd, &input));
            let both = |logits: &[f32]| [logits[0], logits[pass.len() - 1]];
            let points = moves[batch.span(0, board)].iter().map(|line| both(&line.0));
            let hidden = value.hidden.of(simd, &for_value);
            Answer {
                policy: points.chain([both(&pass)]).collect(),
                ownership: owners[batch.span(0, board)].iter().map(|line| line.0[0]).collect(),
                outcome: value.outcome.of(simd, &hidden),
                scores: value.scores.of(simd, &hidden),
            }
        };
        let answers = for_pass.into_iter().zip(for_value).enumerate().map(answer).collect();
        for planes in [moves, owners, planes, trunk] {
            space.give_back(planes);
        }
        answers
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::layers::Activation;
    use super::simd::LANES;
    use super::*;

    #[test]
    fn winograd_gives_the_plain_convolution_on_every_board() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut lines = |count| -> Vec<Line> {
            (0..count).map(|_| Line([0; LANES].map(|_| random.random_range(-1.0..1.0)))).collect()
        };
        let (taps, mut space) = (lines(9 * LANES), Workspace::default());
        let convolution = Convolution::new(3, 1, taps.clone());
        let activation = Activation::Mish;
        let norm = Norm { channels: LANES, scale: lines(1), bias: lines(1), activation };
        for size in (2..=19).rev() {
            let input = lines(size * size);
            let batch = Batch { simd: Portable, count: 1, size };
            for (point, found) in
                convolution.of(batch, &mut space, &norm, &input).iter().enumerate()
            {
                let mut expected = 0.0;
                for (tap, weights) in taps.chunks(LANES).enumerate() {
                    let [y, x] = [point / size + tap / 3, point % size + tap % 3];
                    for lane in
                        (0..LANES).filter(|_| [y, x].iter().all(|at| (1..=size).contains(at)))
                    {
                        let raw = input[(y - 1) * size + x - 1].0[lane];
                        let scaled = raw * norm.scale[0].0[lane] + norm.bias[0].0[lane];
                        expected += scaled * scaled.exp().ln_1p().tanh() * weights[lane].0[3];
                    }
                }
                assert!((found.0[3] - expected).abs() < 1e-3, "{size}: point {point}");
            }
        }
    }
}
