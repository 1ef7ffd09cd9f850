//! One thread's depth-first search.
//!
//! A position first looks for a known P-position among all its children, which settles most.
//! Otherwise it tries its moves in ascending order, since small moves leave small games whose
//! results the larger ones need. When m loses to a larger reply r, r loses to m, and is skipped.
//!
//! Threads search the same tree. One puts off a child that another is in, and abandons a
//! position that another has solved.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{RwLock, RwLockReadGuard};

use bytemuck::{cast_slice, cast_slice_mut};

use super::Allowance;
use super::memo::Memo;
use super::space::{Lane, Space, State};
use super::table::hash;

/// Between two pauses a thread solves at most this many positions, and looks at about this many.
const SOLVED_BETWEEN_PAUSES: usize = 1024;
const SEEN_BETWEEN_PAUSES: u64 = 1 << 15;
pub const DEEPEST: usize = 1000;
const BUSY_MARKS: usize = 1 << 15;
/// Deeper searches are too short to be worth a shared cache line.
const DEEPEST_MARKED: usize = 4;
const FETCHED_AHEAD: usize = 12;
/// Stands for a winning move that is too large for the spare lane.
const UNNOTED: u32 = 1;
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
}

/// Go back to the position at this depth, which is solved; or at depth 0, give up.
pub struct Unwind(usize);

#[derive(Clone, Copy)]
struct Node<const W: usize> {
    state: State<W>,
    hash: u64,
}

#[derive(Clone, Copy)]
struct Child<const W: usize> {
    node: Node<W>,
    number: u32,
}

pub struct Worker<'a, S, const W: usize> {
    space: &'a S,
    shared: &'a Shared<'a, W>,
    /// Let go only during a pause, so that the tables can grow.
    memo: Option<RwLockReadGuard<'a, Memo<W>>>,
    /// The positions being searched, from the root, and their children, one run after another.
    path: Vec<Node<W>>,
    children: Vec<Child<W>>,
    /// For each depth and move, the last visit in which that move was seen to lose.
    refuted_in: Vec<u64>,
    stride: usize,
    visits: u64,
    seen: u64,
    solved: usize,
    new_wins: usize,
    new_losses: usize,
}

impl<'a, S: Space<W>, const W: usize> Worker<'a, S, W> {
    /// The winning move, or 0 if there is none; `None` if the search was given up.
    pub fn run(
        space: &'a S,
        shared: &'a Shared<'a, W>,
        root: State<W>,
        largest: u32,
    ) -> Option<u32> {
        let mut worker = Worker {
            space,
            shared,
            memo: None,
            path: Vec::new(),
            children: Vec::new(),
            refuted_in: Vec::new(),
            stride: largest as usize + 1,
            visits: 0,
            seen: 0,
            solved: 0,
            new_wins: 0,
            new_losses: 0,
        };
        let root = Node { state: root, hash: hash(&root) };
        let answer = worker.pause().and_then(|()| {
            space.with_features(
                #[inline(always)]
                || worker.solve(&root, largest),
            )
        });
        worker.report();
        answer.ok()
    }

    #[inline(always)]
    fn memo(&self) -> &Memo<W> {
        self.memo.as_deref().expect("it is held except during a pause")
    }

    #[inline(always)]
    fn mark(&self, position: &Node<W>) -> Option<&'a AtomicU8> {
        self.shared
            .busy
            .get(position.hash as usize % BUSY_MARKS)
            .filter(|_| self.path.len() <= DEEPEST_MARKED)
    }

    /// No legal number exceeds `largest`.
    #[inline(always)]
    fn solve(&mut self, position: &Node<W>, largest: u32) -> Result<u32, Unwind> {
        if self.solved >= SOLVED_BETWEEN_PAUSES || self.seen >= SEEN_BETWEEN_PAUSES {
            self.pause()?;
        }
        let answer = match self.move_to_known_loss(position.state, largest) {
            Some(number) => number,
            None => self.search(position, largest)?,
        };
        self.remember(position, answer);
        Ok(answer)
    }

    #[inline(always)]
    fn legal(&self, state: State<W>, block: u32) -> u64 {
        self.space.legal(state, block) & !if block == 0 { ONE_TO_THREE } else { 0 }
    }

    /// Most of the time goes here. Large moves come first, as they take the fewest steps.
    #[inline(always)]
    fn move_to_known_loss(&mut self, state: State<W>, largest: u32) -> Option<u32> {
        let (space, losses) = (self.space, self.memo.as_deref()?.losses());
        let mut seen = 1;
        for block in (0..largest / space.block_size() + 1).rev() {
            let mut legal = self.legal(state, block);
            while legal != 0 {
                let bit = legal.ilog2();
                legal ^= 1 << bit;
                seen += 1;
                let number = block * space.block_size() + bit;
                let child = space.after(state, number, largest);
                if losses.holds(&child, hash(&child)) {
                    self.seen += seen;
                    return Some(number);
                }
            }
        }
        // The search that follows makes each child again.
        self.seen += 2 * seen;
        None
    }

    fn search(&mut self, position: &Node<W>, largest: u32) -> Result<u32, Unwind> {
        if self.path.len() == DEEPEST {
            return Err(Unwind(0));
        }
        let (space, mark, first) = (self.space, self.mark(position), self.children.len());
        mark.map(|mark| mark.fetch_add(1, Relaxed));
        self.path.push(*position);
        let answer = space.with_features(
            #[inline(always)]
            || {
                self.list_children(position.state, largest);
                self.try_children(first)
            },
        );
        self.children.truncate(first);
        self.path.pop();
        mark.map(|mark| mark.fetch_sub(1, Relaxed));
        answer
    }

    #[inline(always)]
    fn list_children(&mut self, state: State<W>, largest: u32) {
        for block in 0..largest / self.space.block_size() + 1 {
            let mut legal = self.legal(state, block);
            while legal != 0 {
                let number = block * self.space.block_size() + legal.trailing_zeros();
                legal &= legal - 1;
                let state = self.space.after(state, number, largest);
                let node = Node { state, hash: hash(&state) };
                self.children.push(Child { node, number });
            }
        }
    }

    #[inline(always)]
    fn try_children(&mut self, first: usize) -> Result<u32, Unwind> {
        let Some(&Child { number: largest, .. }) = self.children[first..].last() else {
            return Ok(0);
        };
        let row = (self.path.len() - 1) * self.stride;
        if self.refuted_in.len() < row + self.stride {
            self.refuted_in.resize(row + self.stride, 0);
        }
        self.visits += 1;
        let (visit, listed) = (self.visits, self.children.len());
        let (mut next, mut fetched) = (first, first);
        while let Some(&child) = self.children.get(next) {
            next += 1;
            while fetched < listed.min(next + FETCHED_AHEAD) {
                let ahead = &self.children[fetched];
                if self.refuted_in[row + ahead.number as usize] != visit {
                    self.memo().wins.prefetch(ahead.node.hash);
                }
                fetched += 1;
            }
            if self.refuted_in[row + child.number as usize] == visit {
                continue;
            }
            let reply = match self.known(&child.node) {
                Some(reply) => reply,
                None if next <= listed
                    && self.mark(&child.node).is_some_and(|mark| mark.load(Relaxed) > 0) =>
                {
                    self.children.push(child);
                    continue;
                }
                None => match self.solve(&child.node, largest) {
                    Err(Unwind(depth)) if depth == self.path.len() => {
                        self.known(&child.node).ok_or(Unwind(0))?
                    }
                    answer => answer?,
                },
            };
            if reply == 0 {
                return Ok(child.number);
            }
            if reply > child.number {
                self.refuted_in[row + reply as usize] = visit;
            }
        }
        Ok(0)
    }

    /// Its winning move, `UNNOTED` for one too large to have been noted, or 0 if it has none.
    #[inline(always)]
    fn known(&self, position: &Node<W>) -> Option<u32> {
        match self.memo().wins.get(&position.state, position.hash) {
            Some(note) => Some(cast_slice::<u64, S::Lane>(&[note])[0].into()),
            None => self.memo().losses().holds(&position.state, position.hash).then_some(0),
        }
    }

    #[inline(always)]
    fn remember(&mut self, position: &Node<W>, answer: u32) {
        self.solved += 1;
        if answer == 0 {
            self.new_losses += usize::from(self.memo().add_loss(&position.state, position.hash));
            return;
        }
        let mut note = [0];
        cast_slice_mut(&mut note)[0] =
            S::Lane::try_from(answer).unwrap_or(S::Lane::saturated(UNNOTED));
        let is_shared = self.shared.allowance.threads > 1;
        self.new_wins += usize::from(self.memo().wins.insert(
            &position.state,
            position.hash,
            note[0],
            is_shared,
        ));
    }

    fn report(&mut self) -> u64 {
        if let Some(memo) = self.memo.take() {
            memo.count(std::mem::take(&mut self.new_wins), std::mem::take(&mut self.new_losses));
        }
        self.solved = 0;
        let seen = std::mem::take(&mut self.seen);
        self.shared.seen.fetch_add(seen, Relaxed) + seen
    }

    #[cold]
    fn pause(&mut self) -> Result<(), Unwind> {
        let Shared { memo, allowance, is_over, is_out_of_memory, .. } = self.shared;
        let seen = self.report();
        if is_over.load(Relaxed) || seen >= allowance.states || !(allowance.may_go_on)(seen) {
            return Err(Unwind(0));
        }
        // A path that unwinds remembers each of its positions without a pause.
        let more = allowance.threads * (SOLVED_BETWEEN_PAUSES + DEEPEST);
        let read = || memo.read().expect("no search panics");
        // A thread that queued to write would sleep on after another had made the room.
        while read().needs_room(more) {
            match memo.try_write().map(|mut memo| memo.make_room(more, allowance.bytes)) {
                Ok(Some(())) => {}
                Ok(None) => {
                    is_out_of_memory.store(true, Relaxed);
                    return Err(Unwind(0));
                }
                Err(_) => std::thread::yield_now(),
            }
        }
        self.memo = Some(read());
        let solved_elsewhere = (1..self.path.len())
            .find(|&depth| allowance.threads > 1 && self.known(&self.path[depth]).is_some());
        solved_elsewhere.map_or(Ok(()), |depth| Err(Unwind(depth)))
    }
}
