//! Moves as a few vector instructions, on x86-64 processors that have AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::space::{Lane, Space, State};

/// For one step: where each lane's source is, and what is added to it.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Step<const LANES: usize> {
    /// A shuffle cannot cross the middle of a 32-byte vector, so the top bit marks a source
    /// that lies in the other half.
    sources: [u8; LANES],
    laps: [u8; LANES],
}

/// Exists only where the processor has the features that `with_features` enables.
pub struct Avx2<const LANES: usize> {
    modulus: u32,
    steps: Vec<Step<LANES>>,
}

impl<const LANES: usize> Avx2<LANES> {
    pub fn new(modulus: u32) -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_supported.then(|| Avx2 { modulus, steps: Vec::new() })
    }

    fn extend(&mut self, largest: u32) {
        let modulus = self.modulus;
        for step in self.steps.len() as u32..=4 * largest {
            let mut entry = Step { sources: [0; LANES], laps: [0; LANES] };
            for lane in 0..modulus {
                let source = (lane + modulus - step % modulus) % modulus;
                entry.sources[lane as usize] =
                    (source % 16) as u8 | u8::from(source / 16 != lane / 16) << 7;
                entry.laps[lane as usize] = u8::saturated((source + step) / modulus);
            }
            self.steps.push(entry);
        }
    }
}

/// The two things that depend on a vector's width. They are safe to call because an `Avx2`
/// exists only where the processor has the instructions, and these touch no memory.
pub trait Vector<const W: usize> {
    /// Makes `step` plus any sum a sum.
    fn add(&self, state: State<W>, step: u32) -> State<W>;

    /// The residues whose count is above `lap`, as bits.
    fn row(&self, state: State<W>, lap: u32) -> u32;
}

impl Vector<2> for Avx2<16> {
    #[inline(always)]
    fn add(&self, state: State<2>, step: u32) -> State<2> {
        let (counts, step) = (cast(state), &self.steps[step as usize]);
        // SAFETY: see the trait.
        cast(unsafe {
            _mm_min_epu8(
                counts,
                _mm_adds_epu8(_mm_shuffle_epi8(counts, cast(step.sources)), cast(step.laps)),
            )
        })
    }

    #[inline(always)]
    fn row(&self, state: State<2>, lap: u32) -> u32 {
        let (counts, least) = (cast(state), cast([u8::saturated(lap + 1); 16]));
        // SAFETY: see the trait.
        unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_max_epu8(counts, least), counts)) as u32 }
    }
}

impl Vector<4> for Avx2<32> {
    #[inline(always)]
    fn add(&self, state: State<4>, step: u32) -> State<4> {
        let (counts, step) = (cast(state), &self.steps[step as usize]);
        // SAFETY: see the trait.
        cast(unsafe {
            // A shuffle gives 0 for a source whose top bit is set.
            let near = _mm256_shuffle_epi8(counts, cast(step.sources));
            let swapped = _mm256_permute2x128_si256::<1>(counts, counts);
            let far = _mm256_shuffle_epi8(
                swapped,
                _mm256_xor_si256(cast(step.sources), _mm256_set1_epi8(i8::MIN)),
            );
            _mm256_min_epu8(counts, _mm256_adds_epu8(_mm256_or_si256(near, far), cast(step.laps)))
        })
    }

    #[inline(always)]
    fn row(&self, state: State<4>, lap: u32) -> u32 {
        let (counts, least) = (cast(state), cast([u8::saturated(lap + 1); 32]));
        // SAFETY: see the trait.
        unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_max_epu8(counts, least), counts)) as u32
        }
    }
}

// No closures below: one would be compiled without the vector instructions.
impl<const LANES: usize, const W: usize> Space<W> for Avx2<LANES>
where
    Self: Vector<W>,
{
    type Lane = u8;

    fn reach(&mut self, largest: u32) {
        self.extend(largest);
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
    fn block_size(&self) -> u32 {
        64 / LANES as u32 * self.modulus
    }

    #[inline(always)]
    fn legal(&self, state: State<W>, block: u32) -> u64 {
        let rows = 64 / LANES as u32;
        let mut bits = 0;
        for row in 0..rows {
            bits |= u64::from(self.row(state, block * rows + row)) << (row * self.modulus);
        }
        bits
    }

    #[inline(always)]
    fn after(&self, mut state: State<W>, number: u32, largest: u32) -> State<W> {
        // A step too many changes nothing, and costs less than a mispredicted branch.
        state = self.add(self.add(state, number), 2 * number);
        if 4 * number <= largest {
            state = self.add(self.add(state, 4 * number), 8 * number);
            if LANES > 16 {
                state = self.add(state, 16 * number);
            }
        }
        state
    }
}
