"""How does the best bot play? A game offers kinds of rule of thumb, and this finds the numbers that suit each.

The settings that say most while seldom differing from the bot are tried in play, and the best again on fresh deals.
"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.findings.prose import cell, counted, in_100, listed, wins
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, commands, rows_where
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike, one_among
from playtest.reports.measure.fairness import fair_share
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Sample
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.errors import InputError
from playtest.simulator.jit import Entry, record_type
from playtest.simulator.model.records import MAX_TIPS, TIP
from playtest.simulator.model.rules import Rules

AGREEMENT = record_type(applied=("i4", MAX_TIPS), broken=("i4", MAX_TIPS))
"""A watcher's notes: for each tip, the choices that it speaks of, and those in which the bot did otherwise."""

TOGETHER = "all of them"
_WATCHING, _TRYING, _CHECKING = 0.1, 0.35, 0.55
_TRIED = 3
_EXCEPTION = 4  # a rule is widened only to choices of which it gets three in four right


@dataclass(frozen=True)
class Tip:
    topic: str
    sentence: str
    code: tuple[int, ...]
    """The first fields of a `TIP`."""


@dataclass(frozen=True)
class Coach:
    tips: Callable[[Rules], Sequence[Tip]]
    """Every setting of every kind, with the kinds in the order in which they are applied."""
    watcher: Entry
    """Makes the first entrant follow the state's `PLAYER_AID`, or notes the `AGREEMENT` with it."""


def with_aid(job: Job, coach: Coach, tips: Sequence[Tip], *, followed: bool) -> Job:
    codes = [tip.code for tip in tips] + [()] * (MAX_TIPS - len(tips))
    codes = [(*code, *[0] * (len(TIP.names or ()) - len(code))) for code in codes]
    return dataclasses.replace(job, watcher=coach.watcher, intervention={"aid": (len(tips), followed, codes)})


def _count_agreement(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return {name: rows[0]["notes"][name].sum(axis=0, dtype="i8") for name in ("applied", "broken")}


class _Watching(Experiment):
    def __init__(self, request: Request, rules: Rules, coach: Coach, tips: Sequence[Tip]) -> None:
        super().__init__(also=_count_agreement)
        self.add(with_aid(alike(rules, request.bots.main, request.seed), coach, tips, followed=False))

    def rows(self, sample: Sample) -> list[Row]:
        return []


class _Following(Experiment):
    """One bot follows the tips, and makes every other choice as its rivals do."""

    def __init__(self, request: Request, rules: Rules, coach: Coach, tips: Sequence[Tip], among: int = 1) -> None:
        super().__init__()
        best, follower = request.bots.main, dataclasses.replace(request.bots.main, name="follower")
        job = with_aid(one_among(rules, follower, best, request.seed), coach, tips, followed=True)
        job = request.bots.with_control_variate(job)
        self._lost = fair_share(self.read(job, readings.somebody_won), rules.players) - self.wins_of(job, follower.name)
        self._keys, self._among = {"players": rules.players, "strategy": best.name}, among

    def rows(self, sample: Sample) -> list[Row]:
        lost = sample.mean(self._lost, CHANGE_OF_SHARE, self._among)
        return [{**self._keys, **lost.row(), "reference": 0.0, "unit": RATE}]


@dataclass(frozen=True)
class _Record:
    """For one player in one game, on average."""

    applied: float
    broken: float

    @property
    def merit(self) -> float:
        return self.applied - _EXCEPTION * self.broken


def _watch(request: Request, size: Size, play: Play, rules: Rules, coach: Coach) -> dict[Tip, _Record]:
    """Of each tip that ever had something to say."""
    tips = coach.tips(rules)
    (sample,) = play([_Watching(request, rules, coach, tips)], size.to_explore()).samples
    counts = ((sample.tally[name] / sample.deals / rules.players).tolist() for name in ("applied", "broken"))
    return {tip: _Record(applied, broken) for tip, applied, broken in zip(tips, *counts, strict=False) if applied}


def _tips_for(request: Request, size: Size, play: Play, rules: Rules, coach: Coach) -> list[Row]:
    records, likeliest = _watch(request, size.part(_WATCHING), play, rules, coach), list[Tip]()
    topics = dict.fromkeys(tip.topic for tip in records)
    for topic in topics:
        likeliest += sorted((tip for tip in records if tip.topic == topic), key=lambda tip: -records[tip].merit)[
            :_TRIED
        ]
    trials = play([_Following(request, rules, coach, [tip]) for tip in likeliest], size.part(_TRYING).to_explore())
    cost = {tip: row["estimate"] for tip, row in zip(likeliest, trials.rows(), strict=True)}
    best = [min((tip for tip in cost if tip.topic == topic), key=cost.__getitem__) for topic in topics]
    aids = {tip.topic: [tip] for tip in best} | ({TOGETHER: best} if len(best) > 1 else {})
    fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, "tips"))
    checks = play([_Following(fresh, rules, coach, aid, len(aids)) for aid in aids.values()], size.part(_CHECKING))
    return [
        {
            "topic": topic,
            "tip": "Follow all of these at once." if topic == TOGETHER else aid[0].sentence,
            **row,
            "uses": sum(records[tip].applied for tip in aid),
            "agreement": 1 - sum(records[tip].broken for tip in aid) / sum(records[tip].applied for tip in aid),
        }
        for (topic, aid), row in zip(aids.items(), checks.rows(), strict=True)
    ]


def _findings(own: Sequence[Row], title: str, tolerance: float) -> list[Finding]:
    """Of one player count."""
    players, singles = own[-1]["players"], [row for row in own if row["topic"] != TOGETHER]
    lost, them = estimate_in(own[-1]), "them all" if singles[1:] else "it"
    cost = f"costs {in_100(lost, 'wins')}" if lost.low > 0 else f"is not shown to cost anything, at {wins(lost * -1)}"
    texts = [
        f"With {players} players, {title} play comes down to {counted(len(singles), 'rules')} of thumb and judgement."
        f" Against that play, where an even share is {100 / players:.3g}, following {them} {cost}."
    ]
    lists = {
        "These cost little": [row["topic"] for row in singles if row["high"] <= tolerance],
        "These take more judgement than a rule can hold": [row["topic"] for row in singles if row["low"] > tolerance],
    }
    return [Finding(text) for text in texts + [f"{label}: {listed(each)}." for label, each in lists.items() if each]]


def study(request: Request, size: Size, play: Play, coach: Coach) -> list[Section]:
    bots, rule_sets, question = request.bots, request.rule_sets(), "How does the best bot play?"
    if not bots.main.is_learned:
        raise InputError("Tips describe a bot that has learned the game: leave -s out, or name a network.")
    rows = [row for rules in rule_sets for row in _tips_for(request, size.part(1 / len(rule_sets)), play, rules, coach)]
    if not rows:
        return [Section("tips", question, [Finding("The bot met none of the choices that tips are about.")])]
    title, counts = bots.title(bots.main.name), list(dict.fromkeys(row["players"] for row in rows))
    lines = [
        [
            row["topic"] + f", {row['players']} players" * (len(counts) > 1),
            row["tip"],
            cell(row),
            f"{row['uses']:.1f}",
            f"{row['agreement']:.0%}",
        ]
        for row in rows
    ]
    axis, panel = "wins in 100 lost by following it", "$players players" * (len(counts) > 1)
    return [
        Section(
            "tips",
            question,
            [each for count in counts for each in _findings(rows_where(rows, players=count), title, request.tolerance)],
            rows,
            Chart("rows", "What each rule of thumb costs", axis, "$topic", panel=panel, reference="no cost"),
            method=(
                "Each rule's numbers are those that cover most of the bot's own choices while seldom differing from"
                " them; of the best three, the one that plays best is kept. One bot then follows it on fresh deals, in"
                " every seat, and makes its other choices as its rivals do."
            ),
            advice="Put the rules that cost little on a player aid. Where a rule is silent, use your judgement.",
            listing=[["when", "the rule", "wins lost in 100", "uses in a game", "the bot agrees"], *lines],
            commands=commands({"Try them against the bots": request.command("play", "-p", counts[0])}),
        )
    ]
