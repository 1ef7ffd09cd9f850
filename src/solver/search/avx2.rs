//! Moves as a few vector instructions, on x86-64 processors that have AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::lookups::{Lookup, Lookups};
use super::space::{BLOCK, Space, State};

/// Exists only where the processor has the features that `with_features` enables.
pub struct Avx2<const LANES: usize>(Lookups<LANES>);

impl<const LANES: usize> Avx2<LANES> {
    pub fn new(modulus: u32) -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_supported.then(|| Avx2(Lookups::new(modulus)))
    }
}

/// What depends on a vector's width. These are safe to call because an `Avx2`
/// exists only where the processor has the instructions, and these touch no memory.
pub trait Vector<const LANES: usize, const W: usize> {
    /// Adds `step` to the generators.
    fn add(&self, state: State<W>, step: &Lookup<LANES>) -> State<W>;

    /// The counts that a lookup names.
    fn gather(&self, state: State<W>, lookup: &Lookup<32>) -> __m256i;

    /// The lanes of `counts` that are at most those of `laps`, as bits.
    #[inline(always)]
    fn lanes_at_most(&self, counts: __m256i, laps: __m256i) -> u64 {
        // SAFETY: see the trait.
        let bits = unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(counts, laps), counts))
        };
        (bits as u32).into()
    }
}

impl Vector<16, 2> for Avx2<16> {
    #[inline(always)]
    fn add(&self, state: State<2>, step: &Lookup<16>) -> State<2> {
        let counts = cast(state);
        // SAFETY: see the trait.
        cast(unsafe {
            _mm_min_epu8(
                counts,
                _mm_adds_epu8(_mm_shuffle_epi8(counts, cast(step.sources)), cast(step.laps)),
            )
        })
    }

    #[inline(always)]
    fn gather(&self, state: State<2>, lookup: &Lookup<32>) -> __m256i {
        // SAFETY: see the trait.
        unsafe {
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(state)), cast(lookup.sources))
        }
    }
}

impl Vector<32, 4> for Avx2<32> {
    #[inline(always)]
    fn add(&self, state: State<4>, step: &Lookup<32>) -> State<4> {
        let sources = self.gather(state, step);
        // SAFETY: see the trait.
        cast(unsafe { _mm256_min_epu8(cast(state), _mm256_adds_epu8(sources, cast(step.laps))) })
    }

    #[inline(always)]
    fn gather(&self, state: State<4>, lookup: &Lookup<32>) -> __m256i {
        let (counts, sources) = (cast(state), cast(lookup.sources));
        // SAFETY: see the trait.
        unsafe {
            // A shuffle gives 0 for a source whose top bit is set.
            let near = _mm256_shuffle_epi8(counts, sources);
            let swapped = _mm256_permute2x128_si256::<1>(counts, counts);
            let far =
                _mm256_shuffle_epi8(swapped, _mm256_xor_si256(sources, _mm256_set1_epi8(i8::MIN)));
            _mm256_or_si256(near, far)
        }
    }
}

// No closures below: one would be compiled without the vector instructions.
impl<const LANES: usize, const W: usize> Space<W> for Avx2<LANES>
where
    Self: Vector<LANES, W>,
{
    type Lane = u8;

    fn reach(&mut self, largest: u32) {
        // A shuffle cannot cross the middle of a 32-byte vector, so the top bit marks a source that
        // lies in the other half. With 16 lanes, both halves hold all the counts.
        self.0.extend(largest, |lane, source| {
            let is_far = LANES > 16 && source / 16 != lane / 16;
            (source % 16) | u8::from(is_far) << 7
        });
    }

    #[inline(always)]
    fn with_features<T>(&self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `new` saw that the processor has these features.
        unsafe { run(work) }
    }

    #[inline(always)]
    fn modulus(&self) -> u32 {
        self.0.modulus
    }

    #[inline(always)]
    fn legal(&self, state: State<W>, block: usize) -> u64 {
        let [low, high] = &self.0.blocks[block];
        let low = self.lanes_at_most(self.gather(state, low), cast(low.laps));
        let high = self.lanes_at_most(self.gather(state, high), cast(high.laps));
        !(low | high << 32)
    }

    #[inline(always)]
    fn at_most(&self, counts: &[u8; BLOCK], lap: u8) -> u64 {
        let ([low, high], laps) = (cast(*counts), cast([lap; 32]));
        self.lanes_at_most(low, laps) | self.lanes_at_most(high, laps) << 32
    }

    #[inline(always)]
    fn after(&self, mut state: State<W>, number: u32, largest: u32) -> State<W> {
        let mut step = number;
        // A step too many changes nothing, and costs less than a mispredicted branch.
        loop {
            let [single, double] = &self.0.steps[step as usize];
            state = self.add(self.add(state, single), double);
            step *= 4;
            if step > largest {
                break;
            }
        }
        state
    }
}
