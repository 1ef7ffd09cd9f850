//! The exact search of finite positions, within an allowance.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
mod lookups;
mod memo;
mod refuted;
#[cfg(target_feature = "simd128")]
mod simd128;
mod space;
mod table;
mod words;
mod worker;

use std::sync::RwLock;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::cast_slice_mut;

use memo::Memo;
use space::Lane;
pub use space::{Portable, Space};
use worker::{Shared, Worker};

pub struct Allowance<'a> {
    pub states: u64,
    pub bytes: usize,
    pub threads: usize,
    /// It is called often with the positions seen so far, and stops the search by answering false.
    pub may_go_on: &'a (dyn Fn(u64) -> bool + Sync),
}

impl Allowance<'_> {
    /// A quarter of the memory is for the threads' refutations, which only a vast position fills.
    fn bytes_a_path(&self) -> usize {
        self.bytes / 4 / self.threads
    }

    fn table_bytes(&self) -> usize {
        self.bytes - self.bytes / 4
    }
}

pub struct Searched {
    /// The winning move, if any; `None` if the allowance ran out.
    pub answer: Option<Option<u32>>,
    pub states: u64,
    pub is_out_of_memory: bool,
}

/// The searches of all positions with one smallest generator, which share what they prove.
pub trait Search: Send {
    /// `counts` gives the number of legal moves in each residue. 2 and 3 must be legal.
    fn solve(&mut self, counts: &[u32], allowance: &Allowance) -> Searched;

    fn bytes(&self) -> usize;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    modulus: u32,
    has_wide_lanes: bool,
}

pub const WIDEST: usize = 512;
const WIDEST_VECTOR: u32 = 32;

impl Shape {
    /// Gives `None` for a position that is far too large to search.
    pub fn of(counts: &[u32]) -> Option<Shape> {
        let (modulus, most) = (counts.len() as u32, *counts.iter().max()?);
        let has_wide_lanes = most >= u8::FULL.into() || modulus > WIDEST_VECTOR;
        (counts.len() <= WIDEST && most < u16::FULL.into())
            .then_some(Shape { modulus, has_wide_lanes })
    }

    /// About how many times longer a position takes than in a vector. The same on every machine.
    pub fn cost(self) -> u64 {
        if self.has_wide_lanes { 4 + u64::from(self.modulus) / 4 } else { 1 }
    }

    /// Uses vector instructions if the processor has them. Gives `None` if memory runs out.
    pub fn search(self) -> Option<Box<dyn Search>> {
        #[cfg(target_arch = "x86_64")]
        match (
            self.has_wide_lanes,
            avx2::Avx2::<16>::new(self.modulus),
            avx2::Avx2::<32>::new(self.modulus),
        ) {
            (false, Some(space), _) if self.modulus <= 16 => return Engine::boxed(space),
            (false, _, Some(space)) => return Engine::boxed(space),
            _ => {}
        }
        #[cfg(target_feature = "simd128")]
        match (self.has_wide_lanes, self.modulus) {
            (false, ..=16) => {
                return Engine::<_, 2>::boxed(simd128::Simd128::<16>::new(self.modulus));
            }
            (false, _) => return Engine::<_, 4>::boxed(simd128::Simd128::<32>::new(self.modulus)),
            _ => {}
        }
        self.portable_search()
    }

    pub fn portable_search(self) -> Option<Box<dyn Search>> {
        let (narrow, wide) =
            (Portable::<u8>::new(self.modulus), Portable::<u16>::new(self.modulus));
        match (self.has_wide_lanes, self.modulus) {
            (false, ..=16) => Engine::<_, 2>::boxed(narrow),
            (false, _) => Engine::<_, 4>::boxed(narrow),
            (true, ..=8) => Engine::<_, 2>::boxed(wide),
            (true, ..=16) => Engine::<_, 4>::boxed(wide),
            (true, ..=64) => Engine::<_, 16>::boxed(wide),
            (true, _) => Engine::<_, { WIDEST / 4 }>::boxed(wide),
        }
    }
}

struct Engine<S, const W: usize> {
    space: S,
    memo: RwLock<Memo<W>>,
}

impl<S: Space<W> + Send + 'static, const W: usize> Engine<S, W> {
    fn boxed(space: S) -> Option<Box<dyn Search>> {
        Some(Box::new(Engine { space, memo: RwLock::new(Memo::new()?) }))
    }
}

impl<S: Space<W> + Send, const W: usize> Search for Engine<S, W> {
    fn solve(&mut self, counts: &[u32], allowance: &Allowance) -> Searched {
        let mut root = [0; W];
        let mut largest = 0;
        for (residue, &count) in (0..).zip(counts).filter(|(_, count)| **count > 0) {
            cast_slice_mut(&mut root)[residue as usize] = S::Lane::saturated(count);
            largest = largest.max((count - 1) * counts.len() as u32 + residue);
        }
        self.space.reach(largest);
        let sieves = self.memo.get_mut().expect("no search panics").share_among(allowance.threads);
        let shared = Shared::new(&self.memo, allowance);
        let work = |thread: usize| {
            let answer = Worker::run(&self.space, &shared, thread % sieves, root, largest);
            shared.is_over.store(true, Relaxed);
            answer
        };
        let answer = std::thread::scope(|scope| {
            // If a helper thread cannot be started, the search is only slower.
            let start =
                |thread| std::thread::Builder::new().spawn_scoped(scope, move || work(thread)).ok();
            let helpers: Vec<_> = (1..allowance.threads).filter_map(start).collect();
            helpers
                .into_iter()
                .fold(work(0), |answer, helper| answer.or(helper.join().expect("no search panics")))
        });
        Searched {
            answer,
            states: shared.seen.load(Relaxed),
            is_out_of_memory: shared.is_out_of_memory.load(Relaxed),
        }
    }

    fn bytes(&self) -> usize {
        self.memo.read().expect("no search panics").bytes()
    }
}
