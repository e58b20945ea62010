//! Finding the game trees of an SGF collection, and parsing one to its main line.

use std::{mem, thread};

use encoding_rs::Encoding;
use sgf_parse::GameTree;
use sgf_parse::unknown_game::Prop;

use crate::records::Fault;

/// The most nodes in one tree, variations included. Large joseki dictionaries have about half.
const MAX_NODES: usize = 200_000;
/// The parser frees a tree by recursion, one level for each node of a line.
const STACK_BYTES_PER_NODE: usize = 512;

/// The properties of one node.
pub type Node = Vec<Prop>;

/// The character set that the `CA` property names.
pub fn charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let label = &bytes[memchr::memmem::find(bytes, b"CA[")? + 3..];
    // A label that could be read as ASCII does not stand in a UTF-16 file, whatever it says.
    Encoding::for_label(&label[..memchr::memchr(b']', label)?]).map(Encoding::output_encoding)
}

/// Where the next game tree begins. Text between trees is free.
pub fn find_game(text: &str) -> Option<usize> {
    let mut openings = text.match_indices('(').map(|(at, _)| at);
    openings.find(|&at| text[at + 1..].trim_start().starts_with(';'))
}

/// The length in bytes of the tree at the front of `text`, and its number of nodes.
fn measure(text: &str) -> Result<(usize, usize), Fault> {
    let (mut depth, mut nodes, mut is_value) = (0_usize, 0, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match (is_value, byte) {
            (true, b'\\') => _ = bytes.next(),
            (true, b']') | (false, b'[') => is_value = !is_value,
            (false, b';') => nodes += 1,
            (false, b'(') => depth += 1,
            (false, b')') if depth == 1 => return Ok((index + 1, nodes)),
            (false, b')') => depth -= 1,
            _ => {}
        }
    }
    Err(format!("the SGF ends before its closing '{}'", if is_value { ']' } else { ')' }).into())
}

/// Takes a game tree off the front of `text`, and gives the nodes of its first variation.
pub fn take_main_line(text: &mut &str) -> Result<Vec<Node>, Fault> {
    let (length, nodes) = measure(text)?;
    if nodes > MAX_NODES {
        return Err(format!("it is over the limit of {MAX_NODES} nodes").into());
    }
    let (tree, rest) = text.split_at(length);
    *text = rest;
    let parser = thread::Builder::new().stack_size((1 << 18) + nodes * STACK_BYTES_PER_NODE);
    thread::scope(|scope| {
        parser.spawn_scoped(scope, || parse(tree))?.join().map_err(|_| "the SGF parser failed")?
    })
}

fn parse(tree: &str) -> Result<Vec<Node>, Fault> {
    // Under a root of no known game, points and moves stay text, for Go and Amazons alike.
    let parsed = sgf_parse::parse(&format!("(;GM[0]{tree})"));
    let mut trees = parsed.map_err(|error| format!("it is not valid SGF ({error})"))?;
    let Some(GameTree::Unknown(root)) = trees.first_mut() else {
        return Err("it is not valid SGF".into());
    };
    let (mut line, mut node) = (Vec::new(), root);
    while let Some(child) = node.children.first_mut() {
        line.push(mem::take(&mut child.properties));
        node = child;
    }
    Ok(line)
}
