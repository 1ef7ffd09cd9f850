//! One thread's depth-first search.
//!
//! A position first looks for a known P-position among its children, which settles most. So only
//! P-positions need be kept. Otherwise it tries its moves in ascending order, since small moves
//! leave small games whose results the larger ones need. Both steps skip refuted moves.
//!
//! Threads search the same tree. One puts off a child that another is in, and abandons a
//! position that another has solved.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{RwLock, RwLockReadGuard};

use super::Allowance;
use super::memo::Memo;
use super::refuted::{Frame, Place, Refuted};
use super::space::{BLOCK, Space, State};
use super::table::hash;

/// Between two pauses a thread finds at most this many P-positions, and looks at about this many.
const LOSSES_BETWEEN_PAUSES: usize = 256;
const SEEN_BETWEEN_PAUSES: u64 = 1 << 15;
const DEEPEST: usize = 1000;
const BUSY_MARKS: usize = 1 << 15;
/// Deeper searches are too short to be worth a shared cache line.
const DEEPEST_MARKED: usize = 4;
/// 1 loses, and 2 and 3 answer each other, so the search leaves them out.
const ONE_TO_THREE: u64 = 0b1111;

pub struct Shared<'a, const W: usize> {
    memo: &'a RwLock<Memo<W>>,
    allowance: &'a Allowance<'a>,
    pub seen: AtomicU64,
    pub is_over: AtomicBool,
    pub is_out_of_memory: AtomicBool,
    /// How many threads are in the positions with each hash. A collision changes only the order.
    busy: Vec<AtomicU8>,
}

impl<'a, const W: usize> Shared<'a, W> {
    pub fn new(memo: &'a RwLock<Memo<W>>, allowance: &'a Allowance) -> Self {
        let marks = if allowance.threads > 1 { BUSY_MARKS } else { 0 };
        let busy = std::iter::repeat_with(AtomicU8::default).take(marks).collect();
        Shared {
            memo,
            allowance,
            seen: 0.into(),
            is_over: false.into(),
            is_out_of_memory: false.into(),
            busy,
        }
    }

    fn run_out_of_memory(&self) -> Unwind {
        self.is_out_of_memory.store(true, Relaxed);
        Unwind::GiveUp
    }
}

enum Unwind {
    GiveUp,
    /// Another thread has solved the position at this depth.
    To(usize, Option<u32>),
}

/// A winning move, or `None` in a P-position.
type Answer = Result<Option<u32>, Unwind>;

#[derive(Clone, Copy)]
struct Node<L, const W: usize> {
    state: State<W>,
    /// An upper bound on the legal numbers.
    largest: u32,
    /// The parent's refutations, and the move that was made in it.
    origin: Option<(Frame, Place<L>)>,
}

impl<L, const W: usize> Node<L, W> {
    fn blocks(&self) -> usize {
        self.largest as usize / BLOCK + 1
    }
}

pub struct Worker<'a, S: Space<W>, const W: usize> {
    space: &'a S,
    shared: &'a Shared<'a, W>,
    /// The lock is released only during a pause, so that the table can grow.
    memo: Option<RwLockReadGuard<'a, Memo<W>>>,
    sieve: usize,
    /// The positions being searched, from the root.
    path: Vec<Node<S::Lane, W>>,
    refuted: Refuted<S::Lane>,
    seen: u64,
    new_losses: usize,
}

impl<'a, S: Space<W>, const W: usize> Worker<'a, S, W> {
    /// The winning move, if any; `None` if the search was given up.
    pub fn run(
        space: &'a S,
        shared: &'a Shared<'a, W>,
        sieve: usize,
        state: State<W>,
        largest: u32,
    ) -> Option<Option<u32>> {
        let refuted = Refuted::new(space.modulus());
        let mut worker = Worker {
            space,
            shared,
            memo: None,
            sieve,
            path: Vec::new(),
            refuted,
            seen: 0,
            new_losses: 0,
        };
        let root = Node { state, largest, origin: None };
        let answer = worker.pause().and_then(|()| match worker.recall(&root) {
            Some(answer) => Ok(answer),
            None => worker.search(&root),
        });
        worker.report();
        answer.ok()
    }

    #[inline(always)]
    fn memo(&self) -> &Memo<W> {
        self.memo.as_deref().expect("it is held except during a pause")
    }

    #[inline(always)]
    fn mark(&self, state: &State<W>) -> Option<&'a AtomicU8> {
        let is_marked = self.path.len() <= DEEPEST_MARKED;
        is_marked.then(|| self.shared.busy.get(hash(state) as usize % BUSY_MARKS))?
    }

    #[inline(always)]
    fn legal(&self, state: State<W>, block: usize) -> u64 {
        self.space.legal(state, block) & !if block == 0 { ONE_TO_THREE } else { 0 }
    }

    #[inline(always)]
    fn inherited(&self, node: &Node<S::Lane, W>, block: usize) -> u64 {
        match node.origin {
            Some((parent, place)) => self.refuted.inherited(self.space, parent, place, block),
            None => 0,
        }
    }

    /// Most of the time goes here. Large moves come first, as they take the fewest steps.
    #[inline(always)]
    fn move_to_known_loss(&mut self, node: &Node<S::Lane, W>) -> Option<(u32, State<W>)> {
        let losses = self.memo.as_deref()?.losses(self.sieve);
        let mut seen = 0;
        for block in (0..node.blocks()).rev() {
            let mut open = self.legal(node.state, block) & !self.inherited(node, block);
            // A block costs about as much as a position.
            seen += 1 + open.count_ones();
            while open != 0 {
                let bit = open.ilog2();
                open &= !(u64::MAX << bit);
                let number = (block * BLOCK) as u32 + bit;
                let child = self.space.after(node.state, number, node.largest);
                if losses.holds(&child) {
                    self.seen += u64::from(seen - open.count_ones());
                    return Some((number, child));
                }
            }
        }
        self.seen += u64::from(seen);
        None
    }

    fn recall(&mut self, node: &Node<S::Lane, W>) -> Option<Option<u32>> {
        if self.memo().losses(self.sieve).holds(&node.state) {
            return Some(None);
        }
        let (number, _) = self.space.with_features(
            #[inline(always)]
            || self.move_to_known_loss(node),
        )?;
        Some(Some(number))
    }

    fn search(&mut self, node: &Node<S::Lane, W>) -> Answer {
        if self.path.len() == DEEPEST {
            return Err(Unwind::GiveUp);
        }
        let mark = self.mark(&node.state);
        mark.map(|mark| mark.fetch_add(1, Relaxed));
        self.path.push(*node);
        let answer = self.space.with_features(
            #[inline(always)]
            || self.try_moves(node),
        );
        self.path.pop();
        mark.map(|mark| mark.fetch_sub(1, Relaxed));
        match answer {
            Err(Unwind::To(depth, answer)) if depth == self.path.len() => Ok(answer),
            Ok(None) => {
                self.new_losses += usize::from(self.memo().add_loss(&node.state));
                Ok(None)
            }
            answer => answer,
        }
    }

    #[inline(always)]
    fn try_moves(&mut self, node: &Node<S::Lane, W>) -> Answer {
        let state = node.state;
        let mut block = node.blocks() - 1;
        while block > 0 && self.legal(state, block) == 0 {
            block -= 1;
        }
        let largest = (block * BLOCK) as u32 + (self.legal(state, block) | 1).ilog2();
        let parent = node.origin.map_or(Frame::default(), |(parent, _)| parent);
        let allowance = self.shared.allowance;
        let Some(frame) = self.refuted.push(parent, block + 1, allowance.bytes_a_path()) else {
            return Err(self.shared.run_out_of_memory());
        };
        for block in 0..frame.blocks {
            self.refuted.set_moves(frame, block, self.inherited(node, block));
        }
        let mut may_put_off = allowance.threads > 1;
        loop {
            let mut has_put_off = false;
            for block in 0..frame.blocks {
                let mut open = self.legal(state, block) & !self.refuted.moves(frame, block);
                while open != 0 {
                    if self.new_losses >= LOSSES_BETWEEN_PAUSES || self.seen >= SEEN_BETWEEN_PAUSES
                    {
                        self.pause()?;
                    }
                    let number = (block * BLOCK) as u32 + open.trailing_zeros();
                    open &= open - 1;
                    let child = Node {
                        state: self.space.after(state, number, largest),
                        largest,
                        origin: Some((frame, self.refuted.place(number))),
                    };
                    let (reply, loss) = match self.move_to_known_loss(&child) {
                        Some(refutation) => refutation,
                        None if may_put_off && self.is_busy(&child.state) => {
                            has_put_off = true;
                            continue;
                        }
                        None if self.memo().losses(self.sieve).holds(&child.state) => {
                            return Ok(Some(number));
                        }
                        None => match self.search(&child)? {
                            Some(reply) => (reply, self.space.after(child.state, reply, largest)),
                            None => return Ok(Some(number)),
                        },
                    };
                    // A smaller reply that was put off may make this move a sum, and so win itself.
                    if has_put_off
                        && reply < number
                        && !self.refuted.holds(frame, reply)
                        && self.space.after(state, reply, largest) == loss
                    {
                        return Ok(Some(reply));
                    }
                    self.refuted.add(frame, [number, reply], &loss);
                    open &= !self.refuted.moves(frame, block);
                }
            }
            if !has_put_off {
                return Ok(None);
            }
            may_put_off = false;
        }
    }

    fn is_busy(&self, state: &State<W>) -> bool {
        self.mark(state).is_some_and(|mark| mark.load(Relaxed) > 0)
    }

    fn report(&mut self) -> u64 {
        if let Some(memo) = self.memo.take() {
            memo.count(std::mem::take(&mut self.new_losses));
        }
        let seen = std::mem::take(&mut self.seen);
        self.shared.seen.fetch_add(seen, Relaxed) + seen
    }

    #[cold]
    fn pause(&mut self) -> Result<(), Unwind> {
        let Shared { memo, allowance, is_over, .. } = self.shared;
        let seen = self.report();
        if is_over.load(Relaxed) || seen >= allowance.states || !(allowance.may_go_on)(seen) {
            return Err(Unwind::GiveUp);
        }
        // A path that returns may find each of its positions P without a pause.
        let more = allowance.threads * (LOSSES_BETWEEN_PAUSES + DEEPEST);
        let read = || memo.read().expect("no search panics");
        // A thread that queued to write would sleep on after another had made the room.
        while read().needs_room(more) {
            match memo.try_write().map(|mut memo| memo.make_room(more, allowance.table_bytes())) {
                Ok(Some(())) => {}
                Ok(None) => return Err(self.shared.run_out_of_memory()),
                Err(_) => std::thread::yield_now(),
            }
        }
        self.memo = Some(read());
        for depth in (0..self.path.len()).filter(|_| allowance.threads > 1) {
            let node = self.path[depth];
            if let Some(answer) = self.recall(&node) {
                return Err(Unwind::To(depth, answer));
            }
        }
        Ok(())
    }
}
