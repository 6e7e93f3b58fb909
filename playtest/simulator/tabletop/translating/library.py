"""Python's own functions and methods, written in the Python that compiles.

Each is translated for the kinds that it is called with, just as an author's function is. So one text serves lists of
cards, of words and of tuples alike. The translator itself provides only the least that these need: making a container,
`in`, `append`, and reading, setting or deleting one item.
"""

from collections import Counter
from typing import Any


def position(items: Any, value: Any) -> int:
    for index, each in enumerate(items):
        if each == value:
            return index
    return -1


def same_items(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(mine == theirs for mine, theirs in zip(one, other, strict=False))


def same_entries(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(key in other and other[key] == value for key, value in one.items())


def same_counts(one: Any, other: Any) -> bool:
    return all(one[key] == other[key] for key in one) and all(one[key] == other[key] for key in other)


def has_no_more(one: Any, other: Any) -> bool:
    return all(one[key] <= other[key] for key in one) and all(one[key] <= other[key] for key in other)


def comes_before(one: Any, other: Any) -> bool:
    for mine, theirs in zip(one, other, strict=False):
        if mine != theirs:
            return bool(mine < theirs)
    return len(one) < len(other)


def in_order(items: Any, keys: Any, backwards: bool) -> Any:
    """Sort by merging ever longer runs, so that equals keep their order."""
    order, merged, run = list(range(len(keys))), list(range(len(keys))), 1
    while run < len(keys):
        for start in range(0, len(keys), 2 * run):
            left, middle, end = start, min(start + run, len(keys)), min(start + 2 * run, len(keys))
            right = middle
            for at in range(start, end):
                takes_right = left == middle
                if left < middle and right < end:
                    one, other = keys[order[left]], keys[order[right]]
                    takes_right = one < other if backwards else other < one
                merged[at] = order[right if takes_right else left]
                right += takes_right
                left += not takes_right
        order, merged, run = merged, order, 2 * run
    return [items[index] for index in order]


def every(items: Any, step: int) -> Any:
    places = range(0, len(items), step) if step > 0 else range(len(items) - 1, -1, step)
    return [items[index] for index in places]


def quotient_and_remainder(number: int, divisor: int) -> tuple[int, int]:
    return number // divisor, number % divisor


def combinations(items: Any, size: int) -> Any:
    assert size >= 0
    made, places = [], list(range(size))
    while size <= len(items):
        made.append(tuple([items[place] for place in places]))
        last = size - 1
        while last >= 0 and places[last] == len(items) - size + last:
            last -= 1
        if last < 0:
            break
        places[last] += 1
        for later in range(last + 1, size):
            places[later] = places[later - 1] + 1
    return made


def product(ones: Any, others: Any) -> Any:
    return [(one, other) for one in ones for other in others]


def pairwise(items: Any) -> Any:
    return [(items[index - 1], items[index]) for index in range(1, len(items))]


def holds_a_run(letters: Any, sought: Any) -> bool:
    for start in range(len(letters) - len(sought) + 1):
        if all(letters[start + index] == letter for index, letter in enumerate(sought)):
            return True
    return False


def replace_items(items: Any, others: Any) -> None:
    for index, each in enumerate(others):
        items[index] = each


def as_set(items: Any) -> Any:
    return {each for each in items}  # noqa: C416 - this is what set() is made of


def as_counter(items: Any) -> Any:
    counts: Any = Counter()
    for each in items:
        counts[each] += 1
    return counts


def counter_from(table: Any) -> Any:
    counts: Any = Counter()
    add_counts(counts, table, 1)
    return counts


def as_dictionary(pairs: Any) -> Any:
    return {key: value for key, value in pairs}  # noqa: C416 - as above


def dictionary_from(table: Any) -> Any:
    return {key: table[key] for key in table}


def with_each_key(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420 - as above


def add_counts(counts: Any, more: Any, sign: int) -> None:
    for key, count in more.items():
        counts[key] += sign * count


class Sequences:
    """These are the methods of lists, tuples, piles, dice and grids that only read."""

    def count(self: Any, value: Any) -> int:
        return sum(each == value for each in self)


class Lists(Sequences):
    def copy(self: Any) -> Any:
        return list(self)

    def extend(self: Any, more: Any) -> None:
        self += more

    def insert(self: Any, index: int, value: Any) -> None:
        at = max(index + len(self), 0) if index < 0 else min(index, len(self))
        self.append(value)
        for later in range(len(self) - 1, at, -1):
            self[later] = self[later - 1]
        self[at] = value

    def pop(self: Any, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self: Any, value: Any) -> None:
        del self[self.index(value)]

    def reverse(self: Any) -> None:
        replace_items(self, self[::-1])


class FrozenSets:
    def copy(self: Any) -> Any:
        return set(self)

    def union(self: Any, other: Any) -> Any:
        return {*self, *other}

    def intersection(self: Any, other: Any) -> Any:
        return {each for each in other if each in self}

    def difference(self: Any, other: Any) -> Any:
        unwanted = set(other)
        return {each for each in self if each not in unwanted}

    def symmetric_difference(self: Any, other: Any) -> Any:
        others = set(other)
        return (self - others) | (others - self)

    def issubset(self: Any, other: Any) -> bool:
        return set(other).issuperset(self)

    def issuperset(self: Any, other: Any) -> bool:
        return all(each in self for each in other)

    def isdisjoint(self: Any, other: Any) -> bool:
        return not any(each in self for each in other)


class Sets(FrozenSets):
    def discard(self: Any, value: Any) -> None:
        if value in self:
            self.remove(value)

    def update(self: Any, other: Any) -> None:
        for each in other:
            self.add(each)

    def difference_update(self: Any, other: Any) -> None:
        for each in set(other):
            self.discard(each)

    def intersection_update(self: Any, other: Any) -> None:
        self.difference_update(self.difference(other))


class Dictionaries:
    def copy(self: Any) -> Any:
        return dict(self)

    def get(self: Any, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401 - this is what get() is made of

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self: Any, key: Any) -> Any:
        assert key in self
        value = self[key]
        del self[key]
        return value

    def pop_or(self: Any, key: Any, default: Any) -> Any:
        return self.pop(key) if key in self else default

    def update(self: Any, other: Any) -> None:
        for key, value in dict(other).items():
            self[key] = value


class Counters(Dictionaries):
    def copy(self: Any) -> Any:
        return Counter(self)

    def total(self: Any) -> int:
        return int(sum(self.values()))

    def most_common(self: Any, n: int | None = None) -> Any:
        ranked = sorted(self.items(), key=lambda entry: entry[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self: Any) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    def update(self: Any, other: Any) -> None:
        add_counts(self, Counter(other), 1)

    def subtract(self: Any, other: Any) -> None:
        add_counts(self, Counter(other), -1)


class CounterOperators:
    """Each of these changes a Counter as the operator with `=` does, and keeps only the counts above 0."""

    def keep_positive(self: Any) -> Any:
        for key in [key for key, count in self.items() if count <= 0]:
            del self[key]
        return self

    def add(self: Any, other: Any) -> Any:
        add_counts(self, other, 1)
        return CounterOperators.keep_positive(self)

    def take_away(self: Any, other: Any) -> Any:
        add_counts(self, other, -1)
        return CounterOperators.keep_positive(self)

    def either(self: Any, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return CounterOperators.keep_positive(self)

    def both(self: Any, other: Any) -> Any:
        for key in self:
            self[key] = min(self[key], other[key])
        return CounterOperators.keep_positive(self)


def negated(counts: Any) -> Any:
    return CounterOperators.take_away(Counter(), counts)


CHANGING = {
    *(CounterOperators.keep_positive, CounterOperators.add, CounterOperators.take_away),
    *(CounterOperators.either, CounterOperators.both),
    *(replace_items, add_counts, Lists.extend, Lists.insert, Lists.pop, Lists.remove, Lists.reverse),
    *(Sets.discard, Sets.update, Sets.difference_update, Sets.intersection_update),
    *(Dictionaries.setdefault, Dictionaries.pop, Dictionaries.pop_or, Dictionaries.update),
    *(Counters.update, Counters.subtract),
}
"""These change their first argument. The rest change nothing but what they make."""
