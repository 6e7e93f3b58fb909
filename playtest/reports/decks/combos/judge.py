"""Whether each pair is worth clearly more together than apart."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.decks.combos.measure import PairValue
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, where

COMBO, NO_COMBO, MAY_BE = "stronger together", "no stronger", "not clear yet"


@dataclass(frozen=True)
class PairVerdict:
    value: PairValue
    verdict: str
    claim: Claim


def verdict_on_pair(value: PairValue, tolerance: float) -> str:
    if value.estimate.low > tolerance:
        return COMBO
    return NO_COMBO if value.estimate.high <= tolerance else MAY_BE


def judge(rows: Sequence[PairValue], main: str, tolerance: float) -> list[PairVerdict]:
    verdicts = []
    for value in where(rows, strategy=main):
        levels = by_level(where(rows, players=value.players, hand=value.hand))
        verdicts.append(PairVerdict(value, verdict_on_pair(value, tolerance), Claim(levels, main, Band(-2, tolerance))))
    return verdicts
