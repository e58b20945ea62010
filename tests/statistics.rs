//! `ludus stats` against the reference cases.

use std::process::{Command, Output};

use serde_json::Value;

fn stats(flags: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ludus"));
    command.arg("stats").args(flags.split(' ')).output().unwrap()
}

#[test]
fn figures_match_the_reference_cases() {
    let mut rows =
        include_str!("cases/statistics.tsv").lines().map(|row| row.split('\t').collect());
    let header: Vec<&str> = rows.next().unwrap();
    for row in rows {
        let [kind, counts, model, elo0, elo1, alpha, beta, ..] = row[..] else { panic!("{row:?}") };
        let flags = format!(
            "--{kind} {counts} --sprt {elo0},{elo1} --model {model} --alpha {alpha} --beta {beta}"
        );
        let figures: Value =
            serde_json::from_slice(&stats(&format!("{flags} --json")).stdout).unwrap();
        for (&key, expected) in header.iter().zip(&row).skip(7) {
            let (found, tolerance) = (&figures[key], if key == "los_pct" { 0.006 } else { 2e-5 });
            let agrees = match expected.parse::<f64>() {
                Ok(number) => (found.as_f64().unwrap() - number).abs() < tolerance,
                Err(_) => found.as_str().unwrap_or("-") == *expected && !found.is_number(),
            };
            assert!(agrees, "{flags}: {key} is {found}, not {expected}");
        }
        let words = String::from_utf8(stats(&flags).stdout).unwrap();
        assert!(
            words.contains(model) && !words.contains("NaN") && !words.contains("inf"),
            "{words}"
        );
    }
}

#[test]
fn undefined_figures_get_words() {
    for (counts, words) in [
        ("0,0,0,0,0", "no results"),
        ("0,0,9,0,0", "do not vary"),
        ("9,0,0,0,0", "every game was lost"),
        ("0,0,0,0,9", "every game was won"),
        ("0,0,1,0,1", "too few games"),
    ] {
        let text =
            String::from_utf8(stats(&format!("--penta {counts} --sprt 0,5")).stdout).unwrap();
        assert!(text.contains(words) && !text.contains("NaN"), "{text}");
    }
}

#[test]
fn bad_input_is_named() {
    for (flags, cause) in [
        ("--penta 1,2,3", "expected 5 numbers"),
        ("--tri -1,2,3", "'-1'"),
        ("--tri 1,2,3 --penta 1,2,3,4,5", "cannot be used with"),
        ("--tri 1,2,3 --sprt 5,0", "must be below"),
        ("--tri 1,2,3 --sprt nan,1", "within ±1000"),
        ("--tri 1,2,3 --sprt 0,5 --alpha 0", "alpha (0)"),
        ("--tri 1,2,3 --sprt 0,5 --beta nan", "beta (NaN)"),
    ] {
        let output = stats(flags);
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && errors.contains(cause), "{flags}: {errors}");
    }
}
