//! A finite position as a shape and an anchor, and what each move does to those.
//!
//! The anchor is the least odd sum. The shape is the legal even numbers, and the legal odd numbers
//! above the anchor as distances from it, all halved. Far enough up, a move does the same to a
//! shape whatever the anchor is.

use crate::game::Position;

/// Bit n stands for the number n.
pub type Bits = u128;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    /// Bit n says whether 2n is legal.
    pub evens: Bits,
    /// Bit n says whether the anchor plus 2n is legal.
    pub odds: Bits,
}

/// The numbers in a move are halved, as a shape's bits are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Even(u32),
    /// An odd number this far below the anchor.
    Below(u32),
    Above(u32),
}

/// 1 loses, and 2 and 3 answer each other, so none of them is ever tried.
pub const LEAST_ANCHOR: u32 = 5;

/// What is left legal of `legal` when `step` is added to each sum.
fn shifted(legal: Bits, step: u32) -> Bits {
    !(!legal).unbounded_shl(step)
}

fn ones(mut bits: Bits) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl Move {
    pub fn number(self, anchor: u32) -> u32 {
        match self {
            Move::Even(half) => 2 * half,
            Move::Below(half) => anchor - 2 * half,
            Move::Above(half) => anchor + 2 * half,
        }
    }

    pub fn anchor_after(self, anchor: u32) -> u32 {
        if let Move::Below(_) = self { self.number(anchor) } else { anchor }
    }
}

impl Shape {
    /// What one odd move makes of a position with a gcd of 2, in which 2 is legal. `None` for
    /// any other, and for one too wide for the bits.
    pub fn after_first_odd(position: &Position) -> Option<Shape> {
        let gaps = (position.gcd() == 2).then(|| position.reduced().gaps())??;
        let fits = (1..Bits::BITS.into()).contains(&gaps.largest());
        fits.then(|| Shape::bare(gaps.numbers().map(|half| 1 << half).sum()))
    }

    /// Gives a position's shape and anchor, if the anchor is above every legal even number.
    pub fn of_finite(position: &Position) -> Option<(Shape, u32)> {
        let (evens, odds): (Vec<u32>, Vec<u32>) =
            position.generators().iter().partition(|&number| number % 2 == 0);
        let (bare, anchor) = (Shape::after_first_odd(&Position::new(&evens))?, *odds.first()?);
        let legal = ones(bare.evens).filter(|half| !position.contains(anchor + 2 * half));
        let shape = Shape { odds: legal.map(|half| 1 << half).sum(), ..bare };
        (anchor > 2 * bare.reach() + 3).then_some((shape, anchor))
    }

    /// Gives enough of the even sums to generate the rest.
    pub fn even_sums(self) -> impl Iterator<Item = u32> {
        let is_sum = move |half: &u32| self.evens.unbounded_shr(*half) & 1 == 0;
        (1..=2 * self.reach() + 1).filter(is_sum).map(|half| 2 * half)
    }

    pub fn odd_sums(self, anchor: u32) -> impl Iterator<Item = u32> {
        ones(self.evens & !self.odds | 1).map(move |half| anchor + 2 * half)
    }

    /// Gives the shape that has no odd generator but the anchor.
    pub fn bare(evens: Bits) -> Shape {
        Shape { evens, odds: evens }
    }

    /// Half the largest legal even number. An odd move further below the anchor than twice this
    /// makes the anchor a sum, and so leaves the bare shape.
    pub fn reach(self) -> u32 {
        self.evens.ilog2()
    }

    /// Gives the other moves, from the smallest.
    pub fn moves(self, anchor: u32) -> impl Iterator<Item = Move> {
        let lowest = self.reach().min((anchor - LEAST_ANCHOR) / 2);
        let (evens, below) = (ones(self.evens & !0b10).map(Move::Even), (1..=lowest).rev());
        evens.chain(below.map(Move::Below)).chain(ones(self.odds).map(Move::Above))
    }

    /// This assumes that no two odd numbers add up to a legal even one.
    pub fn after(self, made: Move) -> Shape {
        let Shape { mut evens, mut odds } = self;
        match made {
            Move::Even(mut step) => {
                while step <= self.reach() {
                    (evens, odds) = (evens & shifted(evens, step), odds & shifted(odds, step));
                    step *= 2;
                }
            }
            Move::Below(step) => odds = evens & shifted(odds, step),
            Move::Above(step) => odds &= shifted(evens, step),
        }
        Shape { evens, odds }
    }

    /// Adds the sums of two odd numbers, which matter only when the anchor is low.
    pub fn settled(self, anchor: u32) -> Shape {
        let Some(room) = self.reach().checked_sub(anchor) else { return self };
        let near = ones(!self.odds).take_while(|&half| half <= room);
        let left = near.fold(self.evens, |left, half| left & shifted(self.odds, anchor + half));
        ones(self.evens & !left).fold(self, |shape, half| shape.after(Move::Even(half)))
    }

    /// Half of the numbers up to its largest legal one are legal, and no more than it takes.
    pub fn is_ender(self, anchor: u32) -> bool {
        let Some(top) = self.odds.checked_ilog2() else { return false };
        anchor + 2 * top > 2 * self.reach()
            && self.evens.count_ones() + self.odds.count_ones() == top + 1
    }
}
