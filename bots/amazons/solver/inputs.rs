//! The counts of squares by which the networks judge a position. They serve all boards alike.

use super::position::Position;
use super::squares::Word;

pub const INPUTS: usize = 40;

#[inline(always)]
pub fn inputs<W: Word>(&Position { own, other, empty, spare }: &Position<W>) -> [f32; INPUTS] {
    let steps = [own.around() & empty, other.around() & empty];
    let (mut areas, mut nearer) = (steps, [steps[0] & !steps[1], steps[1] & !steps[0]]);
    loop {
        let next = [areas[0].around() & empty, areas[1].around() & empty];
        if next[0] == areas[0] && next[1] == areas[1] {
            break;
        }
        nearer = [nearer[0] | next[0] & !next[1], nearer[1] | next[1] & !next[0]];
        areas = next;
    }
    let shared = areas[0] & areas[1];
    let ([two, three], border) = (empty.crowded(), shared.around());
    let slides = [own.slides(shared), other.slides(shared)];
    let farther = [slides[0].slides(shared), slides[1].slides(shared)];

    let mut counts = [0; INPUTS];
    let sets_of = |side: usize, amazons: W| {
        let (rival, private) = (1 - side, areas[side] & !shared);
        let (fillers, raiders) = (amazons & private.around(), amazons & border);
        let (step, nearer) = (steps[side] & shared, nearer[side] & shared);
        [
            private,
            step,
            nearer,
            slides[side],
            farther[side] & !farther[rival],
            nearer & slides[side] & !slides[rival],
            slides[side] & steps[rival],
            raiders,
            raiders & two,
            raiders & three,
            fillers,
            fillers & raiders,
            (raiders & !fillers).around() & shared,
            amazons.crowded()[0] & shared,
            private & !two,
            nearer & !two,
        ]
    };
    let both = [shared, steps[0] & steps[1], slides[0] & slides[1], shared & two, shared & three];
    for (first, sets) in [(0, &sets_of(0, own)[..]), (16, &sets_of(1, other)), (32, &both)] {
        for (count, set) in counts[first..].iter_mut().zip(sets) {
            *count = set.count() as i32;
        }
    }
    let lead = spare + counts[0] - counts[16];
    counts[37] = lead.clamp(-24, 24);
    counts[38] = 2 * ((lead + counts[32]) & 1);
    counts[39] = 2 * i32::from(spare > 0);
    // Beyond the lead, a large territory matters little more than a small one.
    for private in [0, 16] {
        counts[private] = counts[private].min(4 + counts[private] / 4);
    }
    let mut inputs = [0.0; INPUTS];
    for (input, count) in inputs.iter_mut().zip(counts) {
        *input = count as f32 * 0.25;
    }
    inputs
}
