//! The tree's memory: one fixed array, in which a node's children lie together.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::guide::{Tuning, Verdict};
use super::node::Node;
use crate::game::Step;
use crate::score::Score;

#[derive(Default)]
pub struct Tree {
    pub tuning: Tuning,
    nodes: Vec<Node>,
    /// Past the end once an expansion has found no room.
    used: AtomicUsize,
}

impl Tree {
    pub fn new(megabytes: usize) -> io::Result<Tree> {
        let (mut nodes, count) =
            (Vec::new(), megabytes.saturating_mul(1 << 20) / size_of::<Node>());
        nodes.try_reserve_exact(count)?;
        nodes.resize_with(count, Node::default);
        let mut tree = Tree { nodes, ..Tree::default() };
        tree.clear();
        Ok(tree)
    }

    pub fn megabytes(&self) -> usize {
        (self.nodes.len() * size_of::<Node>()) >> 20
    }

    pub fn clear(&mut self) {
        self.root().reset(Step::NONE);
        *self.used.get_mut() = 1;
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    #[inline(always)]
    pub fn children(&self, node: &Node) -> &[Node] {
        &self.nodes[node.children()]
    }

    /// Makes the root's child the root, and says whether the tree has that child.
    pub fn descend(&mut self, step: Step) -> bool {
        let place = self.root().children().find(|&place| self.nodes[place].step() == step);
        place.inspect(|&place| self.nodes.swap(0, place)).is_some()
    }

    /// The utility of a node for its chooser.
    pub fn utility(&self, node: &Node) -> f32 {
        self.tuning.utility(node.value())
    }

    /// Gives a claimed leaf its children, if there is room.
    pub fn expand(&self, leaf: &Node, verdict: &Verdict) {
        let weights = &verdict.priors;
        let first = self.used.fetch_add(weights.len(), Relaxed);
        let places = first..first + weights.len();
        let Some(children) = self.nodes.get(places.clone()) else {
            return leaf.set_children(0..0, false);
        };
        let total = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
        for (child, &(step, weight)) in children.iter().zip(weights) {
            child.reset(step);
            child.set_prior(weight / total);
        }
        leaf.set_children(places, verdict.is_partial);
    }

    /// Gives the root new children, which keep what is known of the same steps. There must be room.
    pub fn expand_root(&mut self, verdict: &Verdict) {
        let old = self.root().children();
        self.expand(self.root(), verdict);
        for place in old {
            let step = self.nodes[place].step();
            if let Some(new) = self.root().children().find(|&new| self.nodes[new].step() == step) {
                self.nodes[place].set_prior(self.nodes[new].prior());
                self.nodes.swap(place, new);
            }
        }
    }

    /// Whether fewer than `wanted` nodes are free.
    pub fn lacks_room(&self, wanted: usize) -> bool {
        self.used.load(Relaxed) + wanted > self.nodes.len()
    }

    /// The result for the mover at `node`, if its children prove one.
    pub fn proof_below(&self, node: &Node) -> Option<Score> {
        let children = self.children(node);
        let best = children.iter().filter_map(Node::proof).max()?;
        let is_exhausted = || !node.is_partial() && children.iter().all(|it| it.proof().is_some());
        (best > 0 || is_exhausted()).then_some(best)
    }

    /// Frees at least half of the memory: first what the root no longer reaches, then the
    /// children of the nodes with the fewest visits.
    pub fn make_room(&mut self) {
        let mut min_visits = 0;
        let mut families = self.families(min_visits);
        while families.iter().map(Range::len).sum::<usize>() > self.nodes.len() / 2 {
            min_visits = min_visits * 2 + 2;
            families = self.families(min_visits);
        }
        families.sort_unstable_by_key(|family| family.start);
        let mut used = 1;
        let mut new_starts = Vec::with_capacity(families.len());
        for family in &families {
            new_starts.push(used);
            for place in family.clone() {
                self.nodes.swap(used, place);
                used += 1;
            }
        }
        for node in &self.nodes[..used] {
            let old = node.children();
            let kept = families.binary_search_by_key(&old.start, |family| family.start);
            let places = kept.map_or(0..0, |at| new_starts[at]..new_starts[at] + old.len());
            node.set_children(places, node.is_partial());
        }
        *self.used.get_mut() = used;
    }

    /// The places of the children of the root, and of each node below with `min_visits` or more.
    fn families(&self, min_visits: u32) -> Vec<Range<usize>> {
        let mut families = vec![self.root().children()];
        let mut next = 0;
        while let Some(family) = families.get(next).cloned() {
            let parents = self.nodes[family].iter().filter(|node| node.visits() >= min_visits);
            families.extend(parents.map(Node::children).filter(|children| !children.is_empty()));
            next += 1;
        }
        families.retain(|family| !family.is_empty());
        families
    }
}
