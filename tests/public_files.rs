//! Other programs' files, read in place from `../shared/public`. `.ci/public` runs these.

mod gtp_script;

use std::fs;
use std::path::Path;

use ludus::game::Side;
use ludus::grid::Content;
use ludus::records;

const PUBLIC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/public");

#[test]
#[ignore = "reads ../shared/public"]
fn sgf_files_load_with_the_stones_that_sgfmill_finds() {
    let folder = Path::new(PUBLIC).join("go");
    for line in fs::read_to_string(folder.join("sgf/expected.jsonl")).unwrap().lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let games = records::read_file(&folder.join(case["file"].as_str().unwrap()), None);
        let record = &games.unwrap_or_else(|error| panic!("{line}: {error}"))[0];
        let grid = record.referee.grid().unwrap();
        assert_eq!(records::read(&record.text(), None).unwrap()[0].referee.grid().unwrap(), grid);
        if case["sgfmill_error"].is_null() {
            let [black, white] = Side::BOTH.map(|side| grid.find(Content::Piece(side)).count());
            let found = [grid.rows as usize, record.referee.move_count(), black, white];
            let expected = ["size", "main_line_moves", "black_stones", "white_stones"];
            assert_eq!(found, expected.map(|key| case[key].as_u64().unwrap() as usize), "{line}");
        }
    }
}

#[test]
#[ignore = "reads ../shared/public"]
fn ogn_files_are_written_again_as_auale_wrote_them() {
    for name in ["oware-aalina-bench-1.ogn", "oware-playstrategy-Pd83xW5h.ogn"] {
        let path = Path::new(PUBLIC).join("wari").join(name);
        let record = &records::read_file(&path, None).unwrap()[0];
        assert_eq!(record.referee.outcome(), record.tags.outcome);
        // Aualé counts the seeds raked in at the end as a capture by the last move.
        let original = fs::read_to_string(path).unwrap().replace("d+5 24-24", "d 24-24");
        assert_eq!(record.text().trim_end(), original.trim_end());
    }
}

#[test]
#[ignore = "reads ../shared/public"]
fn fuegos_repetition_and_clean_up_cases_pass() {
    let folder = Path::new(PUBLIC).join("go/fuego");
    for name in ["repetition.tst", "kgs-genmove_cleanup.tst"] {
        let script = fs::read_to_string(folder.join(name))
            .unwrap()
            .replace("go_param_rules ko_rule simple", "kgs-rules japanese")
            .replace("go_param_rules ko_rule superko", "kgs-rules aga")
            .replace("go_param_rules ko_rule pos_superko", "kgs-rules chinese")
            .replace("[!PASS]", "[[A-T]\\d+]");
        let engine = env!("CARGO_BIN_EXE_ludus-go");
        assert_eq!(gtp_script::failures(engine, &["Nodes=500"], &folder, &script), [""; 0]);
    }
}
