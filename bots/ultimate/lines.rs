//! The lines of the large board that a side can still make, which say what each small board is
//! worth to it.

use ludus::games::ultimate::{LINES, NINE, completions};

/// For each set of small boards, the lines that pass through any of them.
static CROSSING: [u8; 512] = {
    let mut crossing = [0; 512];
    let mut index = 0;
    while index < 512 * LINES.len() {
        if LINES[index % 8] & (index / 8) as u16 != 0 {
            crossing[index / 8] |= 1 << (index % 8);
        }
        index += 1;
    }
    crossing
};

/// For each set of lines, their small boards.
static COVERED: [u16; 256] = {
    let mut covered = [0; 256];
    let mut lines: usize = 1;
    while lines < covered.len() {
        covered[lines] = covered[lines & (lines - 1)] | LINES[lines.trailing_zeros() as usize];
        lines += 1;
    }
    covered
};

#[inline(always)]
fn crossing(boards: u16) -> u8 {
    CROSSING[usize::from(boards & NINE)]
}

#[inline(always)]
fn covered(lines: u8) -> u16 {
    COVERED[usize::from(lines)]
}

/// Whether some cells of a 3x3 board hold a line, which then passes through none of the others.
#[inline(always)]
pub fn has_line(cells: u16) -> bool {
    crossing(!cells) != u8::MAX
}

/// The grades of [`Worths`].
pub const WORTHS: usize = 4;

/// The small boards that are on a live line of a side, on one that it has begun, and on one that
/// they would complete.
#[derive(Clone, Copy)]
pub struct Worths([u16; WORTHS - 1]);

impl Worths {
    #[inline(always)]
    pub fn new(won: u16, hopeless: u16) -> Worths {
        let live = !crossing(hopeless);
        Worths([covered(live), covered(live & crossing(won)), completions(won) & !hopeless])
    }

    #[inline(always)]
    pub fn of(self, board: u32) -> usize {
        let [live, begun, deciding] = self.0;
        usize::from((live >> board & 1) + (begun >> board & 1) + (deciding >> board & 1))
    }

    /// One more than the greatest worth among some boards, or 0 for none.
    #[inline(always)]
    pub fn best_among(self, boards: u16) -> usize {
        let [live, begun, deciding] = self.0;
        let meets = |set: u16| usize::from(set & boards != 0);
        meets(NINE) + meets(live) + meets(begun) + meets(deciding)
    }
}

/// Flags for a side's dead lines, the open boards that are on no live one, its having none left,
/// and the open boards on a live line that it has begun.
#[inline(always)]
pub fn line_flags(won: u16, hopeless: u16, open: u16) -> u64 {
    let (dead, Worths([live, begun, _])) = (crossing(hopeless), Worths::new(won, hopeless));
    u64::from(dead)
        | u64::from(open & !live) << 8
        | u64::from(dead == u8::MAX) << 17
        | u64::from(open & begun) << 18
}

#[test]
fn a_lost_centre_leaves_the_lines_along_the_edges() {
    let (corner, centre, far_corner) = (0o001, 0o020, 0o400);
    let open = NINE ^ corner ^ centre ^ far_corner;
    let flags = line_flags(corner, centre | far_corner, open);
    let dead = (0..8).filter(|line| flags >> line & 1 != 0).map(|line| LINES[line]);
    assert_eq!(dead.collect::<Vec<_>>(), [0o070, 0o700, 0o222, 0o444, 0o421, 0o124]);
    assert_eq!([flags >> 8 & 0o777, flags >> 17 & 1, flags >> 18], [0o240, 0, 0o116]);
    assert_eq!(line_flags(0, 0o421, NINE ^ 0o421) >> 17, 1);
}

#[test]
fn cells_hold_a_line_when_they_cover_one() {
    for cells in 0..=NINE {
        assert_eq!(has_line(cells), LINES.iter().any(|line| line & !cells == 0));
    }
}
