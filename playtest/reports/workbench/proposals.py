"""The rule changes that `balance` tries, and their sentences for the rule book."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from playtest.reports.findings.prose import changes_text
from playtest.reports.studies.catalogue import rule_sentence
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Lever, is_staircase
from playtest.simulator.model.options import by_seat
from playtest.simulator.model.rules import Rules

_STEPS = (-2, -1, 0, 1, 2)
_PLAIN_STEPS = (-3, *_STEPS, 3)
_FREE_SEATS = 3


@dataclass(frozen=True, eq=False)
class Proposal:
    rule_sets: list[Rules]
    """These hold the same change at each player count."""
    sentence: str = ""
    """It is empty for the rules as they are."""
    kind: str = ""
    """This names the levers and other options that it moves."""
    size: int = 0
    clauses: int = 0
    """Its sentence must single out so many seats, beyond the first."""
    levers: int = 0
    """It moves so many levers, and each takes a rule of its own."""

    @property
    def players(self) -> list[int]:
        return [rules.players for rules in self.rule_sets]


def _levers_moved(rules: Rules, original: Rules) -> list[Lever]:
    return [each for each in rules.game.levers if rules.differences(original).keys() & {each.option, *each.also}]


def _sentence(rules: Rules, original: Rules) -> str:
    levers = _levers_moved(rules, original)
    covered = {name for lever in levers for name in (lever.option, *lever.also)}
    cards = changes_text(dataclasses.replace(original, deck=rules.deck), original)
    sentences = [lever.sentence(rules) for lever in levers]
    sentences += [rule_sentence(rules, name) for name in rules.differences(original) if name not in covered]
    if cards:
        sentences.append(f"{cards}.")
    return " ".join(sentences)


def _size(rules: Rules, original: Rules) -> int:
    size = int(rules.deck != original.deck)
    for name, value in rules.differences(original).items():
        if any(lever.option == name for lever in rules.game.levers):
            pairs = zip(by_seat(value, rules.players), by_seat(original[name], rules.players), strict=True)
            size += max(abs(new - old) for new, old in pairs)
        else:
            size += abs(value - original[name]) if isinstance(value, int) and isinstance(original[name], int) else 1
    return size


def _clauses(rules: Rules, lever: Lever) -> int:
    amounts = by_seat(rules[lever.option], rules.game.player_counts[-1])
    return 0 if is_staircase(amounts) else len(list(itertools.groupby(amounts[1:]))) - 1


def proposal(rules: Rules, originals: Sequence[Rules]) -> Proposal:
    """`rules` are for the last of the originals, which has the most players."""
    original = originals[-1]
    for lever in _levers_moved(rules, original):
        rules = rules.changed(lever.tidy(rules)) if lever.tidy else rules
    levers = _levers_moved(rules, original)
    return Proposal(
        [rules.changed({"players": each.players}) for each in originals],
        _sentence(rules, original),
        " ".join([lever.option for lever in levers] or rules.differences(original)),
        _size(rules, original),
        sum(_clauses(rules, lever) for lever in levers),
        len(levers),
    )


def _plain_steps(lever: Lever, rules: Rules) -> Iterator[tuple[int, ...]]:
    """Move the first seat apart from the rest, or each seat one more than the last."""
    pairs = itertools.product(_STEPS if lever.tidy else _PLAIN_STEPS, _PLAIN_STEPS)
    yield from (pair for pair in pairs if lever.tidy or 0 in pair)
    if rules.players > 2 and not lever.tidy:
        yield tuple(range(rules.game.player_counts[-1]))


def _steps_by_seat(lever: Lever, rules: Rules) -> list[tuple[int, ...]]:
    """The first few seats move freely and the rest follow the last of them; or all move in one steady direction."""
    slopes = itertools.combinations_with_replacement(_STEPS, rules.players)
    patterns = {*itertools.product(_STEPS, repeat=min(rules.players, _FREE_SEATS))}
    patterns |= {each for slope in slopes if slope[-1] - slope[0] <= 2 for each in (slope, slope[::-1])}
    return sorted(steps for steps in patterns if 0 in steps)


def today_text(change: Proposal, original: Rules) -> str:
    """Say what the rules are today, in the matters that a change is about."""
    original = original.changed({"players": change.players[-1]})
    return " ".join(lever.sentence(original) for lever in _levers_moved(change.rule_sets[-1], original))


def at_every_count(change: Proposal, originals: Sequence[Rules]) -> Proposal:
    """Return the same change at each of these player counts at which it can be played."""
    rule_sets = []
    for original in originals:
        with contextlib.suppress(InputError):  # such as too few tiles to deal
            rule_sets.append(change.rule_sets[-1].changed({"players": original.players}))
    return dataclasses.replace(change, rule_sets=rule_sets)


def neighbours(centre: Proposal, originals: Sequence[Rules], *, plain: bool) -> list[Proposal]:
    """List changes by the levers that the centre has moved, or by any one. The `plain` ones take a short sentence."""
    moved = _levers_moved(centre.rule_sets[-1], originals[-1])
    return _moving(moved or originals[-1].game.levers, centre, originals, plain=plain)


def with_a_second_rule(centre: Proposal, originals: Sequence[Rules]) -> list[Proposal]:
    """List the changes that add one short sentence about another lever to a change of one lever."""
    moved = _levers_moved(centre.rule_sets[-1], originals[-1])
    others = [lever for lever in originals[-1].game.levers if lever not in moved] if len(moved) == 1 else []
    return [each for each in _moving(others, centre, originals, plain=True) if each.levers == 2]


def _moving(levers: Iterable[Lever], centre: Proposal, originals: Sequence[Rules], *, plain: bool) -> list[Proposal]:
    found, rules = [], centre.rule_sets[-1]
    for lever in levers:
        if lever.needs and not rules[lever.needs]:
            continue
        now = by_seat(rules[lever.option], rules.game.player_counts[-1])
        patterns = (by_seat(steps, len(now)) for steps in (_plain_steps if plain else _steps_by_seat)(lever, rules))
        moved = [[value + step for value, step in zip(now, steps, strict=True)] for steps in patterns]
        if lever.is_a_head_start:
            moved = [values for values in moved if not min(values[: rules.players])]
        for values in (rules.game.option_by_name[lever.option].default, *moved):
            with contextlib.suppress(InputError):  # out of range
                found.append(proposal(rules.nudged({lever.option: values}), originals))
    return distinct(found)


def distinct(proposals: Iterable[Proposal]) -> list[Proposal]:
    return list({repr([each.rule_sets[0].values, each.sentence]): each for each in proposals}.values())
