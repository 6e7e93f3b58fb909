"""The first player gets the lead and pays for it with a larger hand. What is each worth?"""

import contextlib
from collections.abc import Sequence

from playtest.reports.findings.claims import EFFECT, Band, Claim, by_level
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import counted, listed
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.fairness import fair_share
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import pairing_note
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Quantity, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.options import opening_hands

_PARTS = {"lead": "the lead, with equal hands", "extra_tile": "the hands as dealt", "together": "both together"}


class _Lead(Experiment):
    def __init__(self, dealt: Job, equal: Job, weight: float) -> None:
        super().__init__(weight)
        self._keys = {"players": dealt.rules.players, "strategy": dealt.players[0].name}
        self.edges = together, lead = self._edge(dealt), self._edge(equal)
        self._parts = {"lead": lead, "extra_tile": together - lead, "together": together}

    def _edge(self, job: Job) -> Quantity:
        return self.read(job, readings.seat_won, 0) - fair_share(
            self.read(job, readings.somebody_won), job.rules.players
        )

    def rows(self, sample: Sample) -> list[Row]:
        estimates = {name: sample.mean(part, CHANGE_OF_SHARE) for name, part in self._parts.items()}
        return [
            {**self._keys, "part": name, "label": _PARTS[name], **estimate.row(), "reference": 0.0, "unit": RATE}
            for name, estimate in estimates.items()
        ]


def _findings(rows: Sequence[Row], rules: Rules, bots: Bots, tolerance: float) -> list[Finding]:
    first, *others = opening_hands(rules)
    subjects = {"lead": f"With {rules.players} players and equal hands, the lead"}
    if set(others) != {first}:
        against = others[0] if len(set(others)) == 1 else listed(others)
        subjects["extra_tile"] = (
            f"With {rules.players} players, starting with {counted(first, 'tiles')} against {against}"
        )
    levels = {part: by_level(rows_where(rows, players=rules.players, part=part)) for part in subjects}
    claims = [Claim(subjects[part], EFFECT, levels[part], bots.main.name, Band.around(tolerance)) for part in subjects]
    return [claim.finding(bots.title) for claim in claims]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, pairs = request.bots, []
    for rules in request.rule_sets(usual_players(request.game)):
        with contextlib.suppress(InputError):  # too few tiles to deal equal hands
            pairs.append((rules, rules.nudged({"first_hand": rules["hand"], "extra_tiles": 0})))
    experiments = [
        _Lead(alike(rules, player, request.seed), alike(equal, player, request.seed), bots.weight(player))
        for rules, equal in pairs
        for player in bots.levels(rules, search=False)
    ]
    if not experiments:
        return []
    results = play(experiments, size)
    rows = bots.titled(results.rows())
    first, *later = (_findings(rows, rules, bots, request.tolerance) for rules, _ in pairs)
    templates = ("$label", "$level", "$players players")
    title, axis = "Where the first player's edge comes from", "first player's extra wins in 100"
    return [
        Section(
            "lead",
            "Does the extra tile pay for the lead?",
            first[::-1],
            rows,
            Chart("rows", title, axis, *templates, reference="no effect", only={"strategy": bots.shown}),
            method=(
                "Each deal is played with the hands as dealt and with equal hands."
                f" {pairing_note([results[each].variance_saved(*each.edges) for each in experiments])}"
            ),
            advice="Weigh any change to the opening hands against what the lead is worth.",
            listing=listing_by_players(rows_where(rows, strategy=bots.main.name), "$label", "extra wins in 100"),
            details=[finding for each in later for finding in each],
            joins="first-player",
        )
    ]
