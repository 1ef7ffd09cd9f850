"""Numerical semigroups, under the names that bots of the 2021 tournament import.

A star import also gives `math`, which those bots rely on.
"""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, Iterable, List, Optional
del TYPE_CHECKING  # A star import would bring it along.


def gcd_list(xs: "Iterable[int]") -> int:
    """The greatest common divisor; 0 for an empty list."""
    result = 0
    for x in xs:
        result = math.gcd(result, x)
    return result


def PrimeFactorization(n: int) -> "List[int]":
    """The prime factors, ascending, with repeats."""
    factors = []
    trial = 2
    while trial * trial <= n:
        if n % trial:
            trial += 1 if trial == 2 else 2
        else:
            factors.append(trial)
            n //= trial
    return [*factors, int(n)] if n > 1 else factors


def SetAdd(xs: "Iterable[int]", ys: "Iterable[int]") -> "List[int]":
    """The distinct sums x + y, ascending."""
    addends = list(ys)
    return sorted({x + y for x in xs for y in addends})


def _adjoin(least: "List[Optional[int]]", generator: int) -> bool:
    """Adds a generator to a table of each residue's least member. False if it is not new."""
    modulus = len(least)
    known = least[generator % modulus]
    if known is not None and known <= generator:
        return False
    # Adding the generator walks the residues in cycles. One lap from a cycle's least
    # member settles the whole cycle.
    cycles = math.gcd(generator, modulus)
    for cycle in range(cycles):
        members = [member for member in least[cycle::cycles] if member is not None]
        if members:
            reached = min(members)
            for _ in range(modulus // cycles - 1):
                reached += generator
                known = least[reached % modulus]
                if known is not None and known < reached:
                    reached = known
                else:
                    least[reached % modulus] = reached
    return True


def _only_zero(modulus: int) -> "List[Optional[int]]":
    least: List[Optional[int]] = [None] * modulus
    least[0] = 0
    return least


class NumericalSemigroup:
    """All sums of the generators, whatever their gcd."""

    # Both can be huge, so they are worked out when first read.
    gaps: "List[int]"
    elements: "List[int]"

    def __init__(self, gens: "List[Any]") -> None:
        if not isinstance(gens, list) or not gens:
            raise ValueError("NumericalSemigroup takes a non-empty list of generators")
        self.gens = sorted(int(generator) for generator in gens)
        self.multiplicity = self.gens[0]
        if self.multiplicity < 1:
            raise ValueError("NumericalSemigroup takes positive generators")
        self._gcd = gcd_list(self.gens)
        self._least = _only_zero(self.multiplicity)
        self._minimal = [self.multiplicity]
        self._minimal += [g for g in self.gens[1:] if _adjoin(self._least, g)]
        self.AperySetWithRespectToTheMultiplicity = self._apery_set()

    def _apery_set(self) -> "List[int]":
        return [member for member in self._least if member is not None]

    def __getattr__(self, name: str) -> "List[int]":
        if name not in ("gaps", "elements"):
            raise AttributeError("NumericalSemigroup has no attribute " + name)
        step, apery_set = self.multiplicity, self._apery_set()
        end = max(*apery_set, step * (self._gcd > 1)) + 1
        numbers: List[int] = []
        for least in apery_set:
            if name == "gaps":
                numbers += range(least % step, least, step)
            else:
                numbers += range(least, end, step)
        numbers.sort()
        setattr(self, name, numbers)
        return numbers

    def Contains(self, n: int) -> bool:
        least = self._least[int(n) % self.multiplicity]
        return least is not None and n >= least and n == int(n)

    __contains__ = Contains

    def AperySet(self, n: int, j: int = 1) -> "List[int]":
        """For each residue mod n that has members, the j-th least of them."""
        if n < 1 or j < 1:
            raise ValueError("AperySet takes a positive n and j")
        if n in self:
            least = _only_zero(n)
            for generator in self._minimal:
                _adjoin(least, generator)
            return [member + (j - 1) * n for member in least if member is not None]
        seen = [0] * n
        found: Dict[int, int] = {}
        residues = n // math.gcd(n, self._gcd)
        candidate = 0
        while len(found) < residues:
            if candidate in self:
                seen[candidate % n] += 1
                if seen[candidate % n] == j:
                    found[candidate % n] = candidate
            candidate += self._gcd
        return [found[residue] for residue in sorted(found)]

    def minimalGenerators(self) -> "List[int]":
        return self._minimal[:]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NumericalSemigroup) and self._minimal == other._minimal

    def __hash__(self) -> int:
        return hash(tuple(self._minimal))

    def __repr__(self) -> str:
        return "Numerical semigroup generated by %s" % self.gens
