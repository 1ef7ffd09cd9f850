//! The tables with which vector instructions make moves.

use super::space::{BLOCK, Lane};

/// For each lane of a result: the lane of the counts that it comes from, and a number of laps.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Lookup<const LANES: usize> {
    pub sources: [u8; LANES],
    pub laps: [u8; LANES],
}

/// Writes the source of a lane as the processor's shuffle expects it. It is given both.
type Encoding = fn(u8, u8) -> u8;

impl<const LANES: usize> Lookup<LANES> {
    /// `of_lane` gives a residue and laps.
    fn new(encode: Encoding, of_lane: impl Fn(u32) -> (u32, u32)) -> Self {
        let mut lookup = Lookup { sources: [0; LANES], laps: [0; LANES] };
        for lane in 0..LANES {
            let (source, laps) = of_lane(lane as u32);
            lookup.sources[lane] = encode(lane as u8, source as u8);
            lookup.laps[lane] = u8::saturated(laps);
        }
        lookup
    }
}

pub struct Lookups<const LANES: usize> {
    pub modulus: u32,
    /// For each step and its double: where it takes each residue from, and the laps that it adds.
    pub steps: Vec<[Lookup<LANES>; 2]>,
    /// For each block, the residues and laps of its numbers.
    pub blocks: Vec<[Lookup<32>; 2]>,
}

impl<const LANES: usize> Lookups<LANES> {
    pub fn new(modulus: u32) -> Self {
        Lookups { modulus, steps: Vec::new(), blocks: Vec::new() }
    }

    pub fn extend(&mut self, largest: u32, encode: Encoding) {
        let modulus = self.modulus;
        for step in self.steps.len() as u32..=largest {
            self.steps.push([step, 2 * step].map(|step| {
                Lookup::new(encode, |lane| {
                    let source = (lane + modulus - step % modulus) % modulus;
                    if lane < modulus { (source, (source + step) / modulus) } else { (0, 0) }
                })
            }));
        }
        for block in self.blocks.len()..=largest as usize / BLOCK {
            self.blocks.push([0, 32].map(|half| {
                let first = (block * BLOCK) as u32 + half;
                Lookup::new(encode, |lane| ((first + lane) % modulus, (first + lane) / modulus))
            }));
        }
    }
}
