"""What one energy is worth in points and in hearts: each is given to one monster at the start."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from playtest.reports.findings.claims import Band, Claim, Wording, by_level
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import listed, wins, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import Figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import pairing_note
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Quantity, Ratio, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.reports.tokyo.buy_or_pass import buyers
from playtest.simulator.engine.job import Job
from playtest.simulator.model.options import by_seat
from playtest.simulator.model.rules import Rules

GIFT = 2
_QUESTION = "What is one energy worth?"
_WORTH = Wording("helps", "hurts", "does nothing", "has no clear worth yet")
_NO_CUBES = "the bank has no energy to spare at the start"


def _chosen_won(rows: np.ndarray, job: Job) -> np.ndarray:
    """The gift goes to each seat in turn."""
    return np.asarray(rows["winner"] == rows["game"] % job.rules.players)


def _with_gift(experiment: Experiment, job: Job, **gift: int) -> Quantity:
    return experiment.read_wins(dataclasses.replace(job, intervention=gift), _chosen_won)


def _gifts(rules: Rules) -> dict[str, int]:
    """As much of each as the rules have room for, without deciding the game before it starts."""
    energy, points, damage = (by_seat(rules[f"start_{name}"], rules.players) for name in ("energy", "points", "damage"))
    room = {
        "energy": GIFT if rules["energy_bank"] == "unlimited" else rules["energy_bank"] - sum(energy),
        "point": rules["points_to_win"] - 1 - max(points),
        "heart": rules["hearts"] - 1 - max(damage),
    }
    return {name: min(amount, GIFT) for name, amount in room.items() if amount > 0}


def energy_figure(experiment: Experiment, job: Job, bots: Bots) -> dict[str, Figure]:
    gain = _with_gift(experiment, job, energy=GIFT) - _with_gift(experiment, job)
    possible = _gifts(job.rules).get("energy") == GIFT
    statistic = gain if possible else Ratio(gain, Quantity())
    return {"energy": Figure(f"wins that {GIFT} extra energy add", statistic, RATE, CHANGE_OF_SHARE, _NO_CUBES)}


class _Gifts(Experiment):
    """Hearts start full, so they are taken away instead."""

    def __init__(self, job: Job, weight: float) -> None:
        super().__init__(weight)
        self._keys = {"players": job.rules.players, "strategy": job.players[0].name}
        self._gifts, plain = _gifts(job.rules), _with_gift(self, job)
        fields = {"energy": "energy", "point": "points", "heart": "damage"}
        given = {name: _with_gift(self, job, **{fields[name]: amount}) for name, amount in self._gifts.items()}
        self._effects = {name: plain - won if name == "heart" else won - plain for name, won in given.items()}
        self.energy_sides = given["energy"], plain

    def rows(self, sample: Sample) -> list[Row]:
        each = {name: effect * (1 / self._gifts[name]) for name, effect in self._effects.items()}
        rates = {name: sample.exchange_rate(each["energy"], each[name]) for name in each if name != "energy"}
        return [
            {
                **self._keys,
                "resource": name,
                **(sample.mean(effect, CHANGE_OF_SHARE) * (1 / self._gifts[name])).row(),
                **(rate.row("energy_in_these") if (rate := rates.get(name)) else {}),
                "reference": 0.0,
                "unit": RATE,
            }
            for name, effect in self._effects.items()
        ]


def _finding(rows: Sequence[Row], bots: Bots) -> Finding:
    """Of one player count."""
    main = bots.main.name
    energy, *others = rows_where(rows, strategy=main)
    equals = [
        with_range(estimate_in(row, "energy_in_these"), f"{row['resource']}s", 2)
        for row in others
        if "energy_in_these" in row
    ]
    unclear = [f"a {row['resource']}" for row in others if "energy_in_these" not in row]
    evidence = f": {wins(estimate_in(energy))}." + f" That is {', or '.join(equals)}." * bool(equals)
    evidence += f" The worth of {listed(unclear)} is too unclear to set beside it." * bool(unclear)
    levels = by_level(rows_where(rows, resource="energy"))
    return Claim(f"With {energy['players']} players, one energy", _WORTH, levels, main, Band(0, 0), evidence).finding(
        bots.title
    )


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, main = request.bots, request.bots.main.name
    rule_sets = [rules for rules in request.rule_sets(usual_players(request.game)) if "energy" in _gifts(rules)]
    if not rule_sets:
        return [Section("exchange", _QUESTION, [Finding(f"Not measured: {_NO_CUBES}.")], joins="energy")]
    experiments = [
        _Gifts(bots.with_control_variate(alike(rules, player, request.seed), paired=True), bots.weight(player))
        for rules in rule_sets
        for player in buyers(bots, rules)
    ]
    results = play(experiments, size)
    rows, templates = bots.titled(results.rows()), ("one $resource", "$level", "$players players")
    answer, *details = (_finding(rows_where(rows, players=rules.players), bots) for rules in reversed(rule_sets))
    title, axis = "What one energy, point or heart adds at the start", "extra wins in 100"
    return [
        Section(
            "exchange",
            _QUESTION,
            [answer],
            rows,
            Chart("rows", title, axis, *templates, reference="no effect", only={"strategy": bots.shown}),
            method=(
                f"One monster starts with up to {GIFT} more energy, more points or fewer hearts, and the effect is"
                " divided by that number. These are values at the start of a game, and may differ later in it."
                f" {pairing_note([results[each].variance_saved(*each.energy_sides) for each in experiments])}"
            ),
            advice="Use these rates for a first guess at a new card's price.",
            listing=listing_by_players(rows_where(rows, strategy=main), "one $resource", axis),
            details=details,
            joins="energy",
        )
    ]
