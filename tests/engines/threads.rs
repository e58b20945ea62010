//! Alpha-beta's threads, which divide a tree among them.

use ludus::protocol::ugi::Info;

use crate::process::Conversation;
use crate::solving::referee;

/// With these, a score depends on the position and the depth alone.
const NO_SHORTCUTS: &str = "TtDepth=127 IirDepth=127 SingularDepth=127 ProbCutDepth=127 \
    LmrPercent=0 LmrEvalPercent=0 LmrCutPercent=0 RfpDepth=0 RazorDepth=0";

#[test]
fn threads_find_the_score_of_one_and_hand_over_their_lines() {
    const DEPTH: usize = 11;
    let mut engines = [1, 4].map(|threads| {
        let options = format!("{NO_SHORTCUTS} SharingDepth=2 Threads={threads}");
        let flags = options.split(' ').flat_map(|option| ["-o", option]);
        Conversation::start("wari", &flags.chain(["--tunable"]).collect::<Vec<_>>())
    });
    let openings: Vec<_> =
        "ABCDEF".chars().flat_map(|it| ["a", "f"].map(|b| format!("{it} {b}"))).collect();
    let mut whole_lines = 0;
    for moves in &openings {
        let go = format!("position startpos moves {moves}\ngo depth {DEPTH}");
        let replies = engines.each_mut().map(|engine| engine.ask(&go, "bestmove"));
        let [alone, together] = replies.each_ref().map(|it| Info::parse(&it[it.len() - 2]));
        assert_eq!(together.score.unwrap(), alone.score.unwrap(), "{moves}");
        let line = together.pv.unwrap();
        referee("wari", &[]).play_list(&format!("{moves} {line}")).unwrap();
        whole_lines += usize::from(line.split(' ').count() >= DEPTH);
    }
    // Now and then, two lines fall in one slot.
    assert!(whole_lines + 2 >= openings.len(), "{whole_lines}");
}
