//! How threads share one tree, as in ABDADA.
//!
//! All of them search a node's first move. Each then takes a later move that no other has claimed,
//! and comes back to the claimed ones last. A claim ends by giving its score, since the table would
//! seldom answer for it: a second visit finds a stored step, and so is reduced less.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::node::{Child, Node};
use super::strategy::Strategy;
use super::worker::{Line, Place, Worker};
use crate::eval::score::{INFINITE, Score, is_decisive};
use crate::eval::{Evaluator, Position, value_key};
use crate::game::hashing::mix_pair;
use crate::parallel::locked;
use crate::simd::Cpu;

/// A score need last only until the threads at its node come back to it.
const SLOTS_PER_THREAD: usize = 2048;
/// A line must last while helpers run depths ahead. More threads make no more principal nodes.
const LINE_SLOTS: usize = 4096;
/// So often, a thread looks whether another has finished what it is at.
pub const NODES_PER_LOOK: u64 = 256;
/// In the place of a score, while the move is being searched.
const PENDING: Score = INFINITE;

/// The trial of one move at one depth and window. The low 16 bits are zero, to leave room for a score.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Task(u64);

/// For some tasks, that a thread is at work on them, or what it found.
#[derive(Default)]
pub struct Claims {
    slots: Vec<AtomicU64>,
    /// The lines of tasks that raised a principal node's alpha.
    lines: Vec<Mutex<(Task, Line)>>,
    /// Numbers the searches, whose tasks must differ.
    stamp: u64,
}

impl Claims {
    pub fn begin(&mut self, threads: usize) {
        if threads > 1 {
            let slots = (threads * SLOTS_PER_THREAD).next_power_of_two();
            self.slots.resize_with(slots, AtomicU64::default);
            self.lines.resize_with(LINE_SLOTS, Mutex::default);
            self.stamp += 1;
        }
    }

    fn task(&self, key: u64, node: &Node, below: Place) -> Task {
        let terms = u64::from(node.alpha as u16)
            | u64::from(node.beta as u16) << 16
            | u64::from(below.depth as u8) << 32
            | u64::from(below.ply as u8) << 40
            | u64::from(node.is_full_width) << 48
            | self.stamp << 49;
        Task(mix_pair(key, terms) << 16)
    }

    fn slot(&self, Task(task): Task) -> &AtomicU64 {
        &self.slots[(task >> 16) as usize & (self.slots.len() - 1)]
    }

    fn line_slot(&self, Task(task): Task) -> &Mutex<(Task, Line)> {
        &self.lines[(task >> 16) as usize % LINE_SLOTS]
    }

    fn get(&self, task: Task) -> Option<Score> {
        let word = self.slot(task).load(Acquire);
        (word >> 16 == task.0 >> 16).then_some((word as i16).into())
    }

    fn set(&self, task: Task, score: Score) {
        self.slot(task).store(task.0 | u64::from(score as u16), Release);
    }

    fn give_up(&self, task: Task) {
        if self.get(task) == Some(PENDING) {
            self.slot(task).store(0, Release);
        }
    }

    fn result(&self, task: Task) -> Option<Score> {
        self.get(task).filter(|&score| score != PENDING)
    }
}

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    /// [`Worker::try_move`] among other threads. It gives nothing if it leaves the move to another.
    #[inline(never)]
    pub fn share_move(
        &mut self,
        position: &Position<S::Game>,
        node: &Node,
        child: &Child<Position<S::Game>>,
        may_put_off: bool,
    ) -> Option<Score> {
        let (claims, height) = (self.shared.claims, child.place.height);
        let task = claims.task(value_key(&self.game, &child.position), node, child.place);
        match claims.get(task) {
            Some(PENDING) if may_put_off => return None,
            Some(PENDING) => {}
            Some(found) => return Some(self.adopt(task, found, node, height)),
            None => claims.set(task, PENDING),
        }
        self.scratch.tasks.push(task);
        let score = self.try_move(position, node, child);
        self.scratch.tasks.pop();
        if let Some((_, found)) = self.overtaken.take_if(|(it, _)| *it == task) {
            self.is_aborted = false;
            return Some(self.adopt(task, found, node, height));
        }
        // A proof may rely on the path.
        if self.is_aborted || is_decisive(score) {
            claims.give_up(task);
        } else if let Some(found) = claims.result(task) {
            // Threads that went on from different scores would have no tasks in common.
            return Some(self.adopt(task, found, node, height));
        } else {
            if node.is_principal && score > node.alpha {
                *locked(claims.line_slot(task)) = (task, self.scratch.lines[height].clone());
            }
            claims.set(task, score);
        }
        Some(score)
    }

    /// Takes the line that goes with another thread's score, if that is still to be had.
    fn adopt(&mut self, task: Task, score: Score, node: &Node, height: usize) -> Score {
        if node.is_principal && score > node.alpha {
            let (owner, line) = &*locked(self.shared.claims.line_slot(task));
            self.scratch.lines[height] = if *owner == task { line.clone() } else { Line::new() };
        }
        score
    }

    /// Abandons the outermost task that another thread has finished, if there is one.
    pub fn yield_to_results(&mut self) {
        let finished = |&task: &Task| Some((task, self.shared.claims.result(task)?));
        self.overtaken = self.scratch.tasks.iter().find_map(finished);
        self.is_aborted = self.overtaken.is_some();
    }
}
