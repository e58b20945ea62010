//! The numbering of a policy's inputs, for the bots that have one.

/// Where ranges of these sizes begin, if they follow one another from `next`, and where the last
/// ends.
pub const fn firsts<const N: usize>(sizes: [usize; N], mut next: usize) -> ([usize; N], usize) {
    let (mut firsts, mut index) = ([0; N], 0);
    while index < N {
        (firsts[index], next) = (next, next + sizes[index]);
        index += 1;
    }
    (firsts, next)
}
