"""Numerical semigroups, under the names that bots of the 2021 tournament import.

A star import also gives `math`, which those bots rely on. Parameters have that package's names,
and `gens`, `xs` and `ys` are accepted for them too.
"""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, Iterable, List, Optional
del TYPE_CHECKING  # A star import would bring it along.


def gcd_list(integers: "Iterable[int]" = (), *, xs: "Iterable[int]" = ()) -> int:
    """The greatest common divisor; 0 for an empty list."""
    result, *rest = [*integers, *xs] or [0]
    for x in rest:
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


def SetAdd(
    L1: "Iterable[int]" = (),
    L2: "Iterable[int]" = (),
    *,
    xs: "Iterable[int]" = (),
    ys: "Iterable[int]" = (),
) -> "List[int]":
    """The distinct sums x + y, in a set's order: a bot that picks by index relies on it."""
    addends = [*L2, *ys]
    return list({x + y for x in (*L1, *xs) for y in addends})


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

    def __init__(self, generators: "Any" = None, *, gens: "Any" = None) -> None:
        gens = gens if generators is None else generators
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
        step = self.multiplicity
        numbers: List[int] = []
        if name == "gaps":
            for least in self._apery_set():
                numbers += range(least % step, least, step)
        else:
            end = self._last_element() + 1
            for least in self._apery_set():
                numbers += range(least, end, step)
        numbers.sort()
        setattr(self, name, numbers)
        return numbers

    def _last_element(self) -> int:
        if self._gcd == 1:
            return max(self._apery_set())
        # There is no last gap, so the list stops where the 2021 package stops its own.
        distinct = sorted(set(self.gens), reverse=True)
        largest = next(g for g in distinct if all(g % d for d in distinct if d < g))
        return largest * self.multiplicity // self._gcd

    def getElements(self, gens: "List[int]") -> "List[int]":
        """The `elements` of the semigroup that `gens` generate."""
        return NumericalSemigroup(list(gens)).elements

    def Contains(self, n: int) -> bool:
        least = self._least[int(n) % self.multiplicity]
        return least is not None and n >= least and n == int(n)

    __contains__ = Contains

    def AperySet(self, n: int, j: int = 1) -> "List[int]":
        """For each residue mod n that has members, the j-th least of them."""
        if n < 0 or j < 1:
            raise ValueError("AperySet takes an n of at least 0, and a j of at least 1")
        if n == 0:
            return []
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
