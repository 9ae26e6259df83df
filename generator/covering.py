"""Chooses combinations of axis values in which every allowed pair of values occurs."""

import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

Axes = Mapping[str, tuple[str, ...]]
Combination = dict[str, str]
# Matches a combination that has, on each of these axes, one of these values.
Rule = Mapping[str, frozenset[str]]
Setting = tuple[str, str]


def stable_hash(text: str) -> int:
    """32 bits that depend on nothing but the text."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "big")


def matches(rules: Sequence[Rule], combination: Combination) -> bool:
    return any(
        all(combination.get(axis) in values for axis, values in rule.items()) for rule in rules
    )


def cover(revisions: Sequence[Axes], excluded: Sequence[Rule], times: int) -> list[Combination]:
    """Distinct combinations that hold each allowed pair `times` times, or as often as it can occur.

    Each revision has the values of the one before it, and more. It only appends combinations, so
    a case outlives any later addition. Early combinations are as unlike each other as possible.
    """
    chosen = _Covering(excluded)
    for axes in revisions:
        settings = [[(axis, value) for value in values] for axis, values in axes.items()]
        pairs = [
            pair
            for two_axes in itertools.combinations(settings, min(2, len(settings)))
            for pair in itertools.product(*two_axes)
        ]
        pairs.sort(key=lambda pair: stable_hash(repr(pair)))
        for wanted in range(1, times + 1):
            for pair in pairs:
                if chosen.partners[pair[0]][pair[-1]] < wanted:
                    chosen.add_one_with(dict(pair), axes)
    return chosen.combinations


class _Covering:
    """The combinations so far, and how often each two settings have met in them."""

    def __init__(self, excluded: Sequence[Rule]) -> None:
        self.combinations: list[Combination] = []
        self.partners: dict[Setting, Counter[Setting]] = defaultdict(Counter)
        self._seen: set[frozenset[Setting]] = set()
        self._excluded = excluded
        self._rules_of: dict[Setting, list[Rule]] = defaultdict(list)
        for rule in excluded:
            for axis, values in rule.items():
                for value in values:
                    self._rules_of[axis, value].append(rule)

    def add_one_with(self, start: Combination, axes: Axes) -> None:
        if matches(self._excluded, start):
            return
        # Axes that rules constrain go first, so that a dead end shows early.
        free = sorted(
            (axis for axis in axes if axis not in start),
            key=lambda axis: -sum(axis in rule for rule in self._excluded),
        )
        if not self._complete(start, free, axes):
            return
        self.combinations.append({axis: start[axis] for axis in axes})
        self._seen.add(frozenset(start.items()))
        for setting in start.items():
            self.partners[setting].update(start.items())

    def _complete(self, partial: Combination, free: Sequence[str], axes: Axes) -> bool:
        """Fills in the free axes, preferring values that have seldom met the ones already set."""
        if not free:
            return frozenset(partial.items()) not in self._seen
        axis, values = free[0], axes[free[0]]
        met = [self.partners[setting] for setting in partial.items()]
        turn = stable_hash(repr(partial)) % len(values)
        for value in sorted(
            values[turn:] + values[:turn],
            key=lambda value: sum(counts.get((axis, value), 0) for counts in met),
        ):
            partial[axis] = value
            allowed = not matches(self._rules_of[axis, value], partial)
            if allowed and self._complete(partial, free[1:], axes):
                return True
        del partial[axis]
        return False
