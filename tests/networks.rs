//! Inference, on weights and inputs that no game would give.

use ludus::cpu::{Cpu, CpuPath, Portable};
use ludus::game::Side;
use ludus::network::{Evaluator, FIRST_UNIT, HEAD_UNIT, Inputs, Network, SIGNED_UNITS, Shape};
use ludus::on_cpu;
use ludus::score::{SCORE_PER_LOGIT, Score};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SHAPE: Shape = Shape { words: 3, word_bits: 20, amounts: 2, width: 64, heads: 3 };

fn weights(reach: i16, random: &mut Xoshiro256PlusPlus) -> Vec<i16> {
    (0..SHAPE.weights()).map(|_| random.random_range(-reach..=reach)).collect()
}

fn inputs(random: &mut Xoshiro256PlusPlus) -> Inputs {
    let words = [(); 3].map(|()| random.random_range(0..1 << SHAPE.word_bits));
    let amounts = [(); 2].map(|()| random.random_range(-3..=3));
    Inputs::new(&words, &amounts, random.random_range(0..SHAPE.heads))
}

fn afresh(network: &Network, inputs: &Inputs) -> Score {
    Evaluator::new(SHAPE, network).evaluate(Portable, SHAPE, Side::P1, inputs)
}

#[test]
fn a_score_depends_neither_on_earlier_positions_nor_on_the_cpu() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    // A file may hold any weights, and the largest make every sum wrap.
    for reach in [300, 3000, i16::MAX] {
        let network = Network::new(SHAPE, &weights(reach, &mut random));
        let mut evaluator = Evaluator::new(SHAPE, &network);
        for _ in 0..500 {
            let (inputs, mover) =
                (inputs(&mut random), [Side::P1, Side::P2][random.random_range(0..2)]);
            let score = on_cpu!(CpuPath::detect(), |cpu| cpu
                .run(|| evaluator.evaluate(cpu, SHAPE, mover, &inputs)));
            assert_eq!(score, afresh(&network, &inputs));
        }
    }
}

/// The network as its documentation describes it, in floating point.
fn logit(weights: &[i16], inputs: &Inputs) -> f64 {
    let flags = (0..60).map(|row| (inputs.words[row / 20] >> (row % 20) & 1) as f64);
    let factors: Vec<_> =
        flags.chain([inputs.amounts[0], inputs.amounts[1], 1].map(f64::from)).collect();
    let first = |unit: usize| {
        let terms =
            (0..).zip(&factors).map(|(row, factor)| factor * f64::from(weights[64 * row + unit]));
        (terms.sum::<f64>() / f64::from(FIRST_UNIT)).clamp(0.0, 1.0)
    };
    let head = &weights[SHAPE.first_weights() + inputs.head * SHAPE.head_weights()..];
    let weight = |row: usize, unit: usize| f64::from(head[16 * row + unit]) / f64::from(HEAD_UNIT);
    let hidden = |unit: usize| {
        let sum: f64 = (0..32).map(|row| first(row) * first(32 + row) * weight(row, unit)).sum();
        (sum + weight(32, unit)).clamp(if unit < SIGNED_UNITS { -8.0 } else { 0.0 }, 8.0)
    };
    (0..16).map(|unit| hidden(unit) * weight(33, unit)).sum::<f64>() + weight(34, 0)
}

#[test]
fn whole_numbers_give_the_score_of_real_ones() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let weights = weights(700, &mut random);
    let network = Network::new(SHAPE, &weights);
    for _ in 0..200 {
        let inputs = inputs(&mut random);
        let exact = logit(&weights, &inputs) * f64::from(SCORE_PER_LOGIT);
        assert!((f64::from(afresh(&network, &inputs)) - exact).abs() < 3.0, "{exact}");
    }
}

#[test]
fn a_file_gives_back_its_weights_and_no_changed_byte_is_missed() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let weights = weights(i16::MAX, &mut random);
    let file = SHAPE.encode("wari", &weights);
    assert_eq!(SHAPE.decode("wari", &file).unwrap(), weights);
    for place in (0..60).chain((0..100).map(|_| random.random_range(0..file.len()))) {
        let mut changed = file.clone();
        changed[place] ^= 0x40;
        assert!(SHAPE.decode("wari", &changed).is_err(), "{place}");
        assert!(SHAPE.decode("wari", &file[..place]).is_err(), "{place}");
    }
}
