//! Loading Go's networks. `tests/hosts/katago.test.js` checks what they compute.

use std::fs;
use std::io::{Read, Write};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::process::run;

const BUILT_IN: &[u8] = include_bytes!("../../bots/go/network.bin.gz");

fn unzipped() -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(BUILT_IN).read_to_end(&mut bytes).unwrap();
    bytes
}

fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn edited(old: &str, new: &str) -> Vec<u8> {
    let bytes = unzipped();
    let at = bytes.windows(old.len()).position(|part| part == old.as_bytes()).unwrap();
    zipped(&[&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat())
}

/// For each file, the response to loading it and the network's outputs after that.
fn loading(files: &[Vec<u8>], options: &[&str]) -> Vec<(String, String)> {
    let folder = tempfile::tempdir().unwrap();
    let mut input = "boardsize 7\nplay b C4\n".to_owned();
    for (index, bytes) in files.iter().enumerate() {
        let path = folder.path().join(format!("my net {index}.bin.gz"));
        fs::write(&path, bytes).unwrap();
        input.extend(["ludus-option Network ", path.to_str().unwrap(), "\nkata-raw-nn 5\n"]);
    }
    let output = String::from_utf8(run("go", options, input.as_bytes()).stdout).unwrap();
    let responses: Vec<_> = output.split_terminator("\n\n").skip(2).map(str::to_owned).collect();
    assert_eq!(responses.len(), 2 * files.len(), "{output}");
    responses.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_changes_nothing() {
    let mut flipped = zipped(&unzipped());
    flipped[100_000..100_004].fill(0);
    let trials = [
        (BUILT_IN.to_vec(), ""),
        (Vec::new(), "ends too soon"),
        (unzipped(), "gzip"),
        (BUILT_IN[..500_000].to_vec(), "ends too soon"),
        (flipped, "checksum"),
        (edited("\n8\n22\n", "\n7\n22\n"), "version is '7', and only 8 to 15"),
        (edited("\n8\n22\n", "\n16\n22\n"), "version is '16'"),
        (edited("gpool_block", "attention_block"), "'attention_block' are not supported"),
        (edited("conv\n3\n3\n22\n64", "conv\n3\n3\n22\n99999"), "outputs is '99999'"),
        (zipped(&[unzipped(), b"more".to_vec()].concat()), "goes on after"),
    ];
    let (files, causes): (Vec<_>, Vec<_>) = trials.into_iter().unzip();
    let responses = loading(&files, &[]);
    assert_eq!(responses[0].0, "= ");
    for ((response, outputs), cause) in responses.iter().zip(causes).skip(1) {
        assert!(response.contains("my net") && response.contains(cause), "{cause}: {response}");
        assert_eq!(*outputs, responses[0].1);
    }
}

#[test]
fn random_damage_never_crashes_the_engine() {
    let (mut random, bytes) = (Xoshiro256PlusPlus::seed_from_u64(1), unzipped());
    let is_word = |&at: &usize| [&b"\nconv\n"[..], b"\nnorm\n"].contains(&&bytes[at..at + 6]);
    let layers: Vec<_> = (0..bytes.len() - 6).filter(is_word).collect();
    let damaged = |_| {
        let mut bytes = bytes.clone();
        let at = layers[random.random_range(0..layers.len())] + random.random_range(0..40);
        bytes[at] = b"0139 \n\x7f"[random.random_range(0..7)];
        zipped(&bytes)
    };
    for (_, outputs) in loading(&(0..20).map(damaged).collect::<Vec<_>>(), &[]) {
        assert!(outputs.starts_with("= symmetry 5\nwhiteWin "), "{outputs}");
    }
}

#[test]
fn the_portable_path_agrees() {
    let [fast, portable] = ["Simd=true", "Simd=false"].map(|option| {
        let outputs = loading(&[BUILT_IN.to_vec()], &["-o", option]).remove(0).1;
        let numbers = outputs.split_whitespace().filter_map(|word| word.parse().ok());
        numbers.filter(|number: &f32| !number.is_nan()).collect::<Vec<_>>()
    });
    assert_eq!((fast.len(), portable.len()), (108, 108));
    assert!(fast.iter().zip(portable).all(|(a, b)| (a - b).abs() < 1e-3 * (1.0 + a.abs())));
}
