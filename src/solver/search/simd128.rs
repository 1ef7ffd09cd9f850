//! Moves as a few vector instructions, in WebAssembly. A vector there has 16 lanes.

use std::arch::wasm32::*;

use bytemuck::cast_slice;

use super::lookups::{Lookup, Lookups};
use super::space::{BLOCK, Space, State};

pub struct Simd128<const LANES: usize>(Lookups<LANES>);

impl<const LANES: usize> Simd128<LANES> {
    pub fn new(modulus: u32) -> Self {
        Simd128(Lookups::new(modulus))
    }
}

#[inline(always)]
fn vector(bytes: &[u8], index: usize) -> v128 {
    bytemuck::pod_read_unaligned(&bytes[16 * index..][..16])
}

/// The counts that `sources` names. A swizzle gives 0 for a source that lies outside its vector.
#[inline(always)]
fn gather<const W: usize>(state: &State<W>, sources: v128) -> v128 {
    let counts = cast_slice(state);
    let low = u8x16_swizzle(vector(counts, 0), sources);
    if W == 2 {
        return low;
    }
    v128_or(low, u8x16_swizzle(vector(counts, 1), u8x16_sub(sources, u8x16_splat(16))))
}

/// Adds `step` to the generators.
#[inline(always)]
fn add<const LANES: usize, const W: usize>(state: State<W>, step: &Lookup<LANES>) -> State<W> {
    let mut after = state;
    for (half, words) in after.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let sources = gather(&state, vector(&step.sources, half));
        let sums = u8x16_add_sat(sources, vector(&step.laps, half));
        *words = bytemuck::cast(u8x16_min(bytemuck::cast(*words), sums));
    }
    after
}

/// Makes the bits of a block from the comparison of each of its four quarters.
#[inline(always)]
fn bits(of_quarter: impl Fn(usize) -> v128) -> u64 {
    let part = |quarter| u64::from(u8x16_bitmask(of_quarter(quarter))) << (16 * quarter);
    part(0) | part(1) | part(2) | part(3)
}

impl<const LANES: usize, const W: usize> Space<W> for Simd128<LANES> {
    type Lane = u8;

    fn reach(&mut self, largest: u32) {
        self.0.extend(largest, |_, source| source);
    }

    #[inline(always)]
    fn modulus(&self) -> u32 {
        self.0.modulus
    }

    #[inline(always)]
    fn legal(&self, state: State<W>, block: usize) -> u64 {
        let halves = &self.0.blocks[block];
        bits(|quarter| {
            let Lookup { sources, laps } = &halves[quarter / 2];
            u8x16_gt(gather(&state, vector(sources, quarter % 2)), vector(laps, quarter % 2))
        })
    }

    #[inline(always)]
    fn at_most(&self, counts: &[u8; BLOCK], lap: u8) -> u64 {
        bits(|quarter| u8x16_le(vector(counts, quarter), u8x16_splat(lap)))
    }

    #[inline(always)]
    fn after(&self, mut state: State<W>, number: u32, largest: u32) -> State<W> {
        let mut step = number;
        loop {
            let [single, double] = &self.0.steps[step as usize];
            state = add(add(state, single), double);
            step *= 4;
            if step > largest {
                return state;
            }
        }
    }
}
