"""Is going first unfair, in a game that is played for payouts? What each seat gains between identical bots."""

from collections.abc import Sequence

from playtest.reports.findings.claims import Band, Claim, Side, Wording, by_level
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import number, with_range
from playtest.reports.findings.sections import BAD, GOOD, PLAIN, Chart, Finding, Row, Score, Section, rows_where
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import FAIR, UNDECIDED, UNFAIR, estimate_in, verdict, worst_gap
from playtest.reports.statistics.sample import UNBOUNDED, Sample
from playtest.reports.tabletop.sides import counter_edges, counter_text, gain_unit, tolerance_of
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import ordinal

_SCORES = {Side.ABOVE: ("Unfair", BAD), Side.INSIDE: ("Fair", GOOD), Side.UNCLEAR: ("Not clear yet", PLAIN)}
_ADVICE = {
    Side.ABOVE: "Have everyone take turns to go first.",
    Side.INSIDE: "Leave the start as it is.",
    Side.UNCLEAR: "Play more games before you change anything.",
}


class _Gains(Experiment):
    """Each seat's payout, less the average seat's."""

    def __init__(self, job: Job, request: Request) -> None:
        super().__init__(request.bots.weight(job.players[0]))
        self._keys, self._request = {"players": job.rules.players, "strategy": job.players[0].name}, request
        average = self.read(job, readings.all_seats, "score") * (1 / job.rules.players)
        self._gains = [
            (self.read(job, readings.column, "score", seat) - average) * 100 for seat in range(job.rules.players)
        ]

    def rows(self, sample: Sample) -> list[Row]:
        gains = [sample.mean(each, UNBOUNDED, len(self._gains)) for each in self._gains]
        about = {"unit": gain_unit(self._request.game), "reference": 0.0}
        return [
            {**self._keys, "seat": seat, "position": ordinal(seat), **gain.row(), **about}
            | {"verdict": verdict(gain, tolerance_of(self._request))}
            for seat, gain in enumerate(gains)
        ]


def _first_seat(row: Row, request: Request) -> str:
    paid = with_range(estimate_in(row) * 0.01, f"{request.game.objective.unit} a game", 3, signed=True)
    return f"With {row['level']} play the first of {row['players']} players averages {paid} against an even share."


def _claim(rows: Sequence[Row], request: Request) -> Claim:
    """Of one player count."""
    main, names = request.bots.main.name, by_level(rows)
    gaps = {name: worst_gap([estimate_in(row) for row in rows_where(rows, strategy=name)]) for name in names}
    wording, band = Wording(UNFAIR, UNFAIR, FAIR, UNDECIDED), Band(0, tolerance_of(request))
    evidence = f". {_first_seat(rows_where(rows, strategy=main)[0], request)}"
    return Claim(
        f"{rows[0]['players']} players:", wording, gaps, main, band, evidence, rows[0]["unit"], "The largest gap"
    )


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, game, rule_sets = request.bots, request.game, request.rule_sets(request.game.player_counts)
    rule_sets.sort(key=lambda rules: rules.players != game.default_players)
    seats = [
        _Gains(alike(rules, player, request.seed), request) for rules in rule_sets for player in bots.levels(rules)
    ]
    counters = counter_edges(request, rule_sets[0])
    results = play([*seats, *counters], size)
    rows = bots.titled([row for each in seats for row in results.rows(each)])
    claims = [_claim(rows_where(rows, players=rules.players), request) for rules in rule_sets]
    counter, is_beaten = counter_text([row for each in counters for row in results.rows(each)], request)
    side = min((claim.side for claim in claims), key=[Side.ABOVE, Side.UNCLEAR, Side.INSIDE].index)
    first = _first_seat(rows_where(rows, strategy=bots.main.name)[0], request)
    findings = [claim.finding(bots.title) for claim in claims]
    answer = [Finding(f"These bots cannot settle it. {counter} {first}")] if is_beaten else []
    label, tone = ("Not settled", PLAIN) if is_beaten else _SCORES[side]
    axis, templates = f"extra {gain_unit(game)}", ("$position", "$level", "$players players")
    return [
        Section(
            "first-player",
            "Is going first unfair?",
            answer or [*findings, *[Finding(counter)] * bool(counter)],
            rows,
            Chart("columns", "What each seat gains", axis, *templates, reference="even", only={"strategy": bots.shown}),
            method=(
                "Every seat has the same bot, which plays for its payout. The seats are fair if every one is surely"
                f" within {number(tolerance_of(request))} {gain_unit(game)} of the average."
            ),
            advice="Do not change the start on these figures alone." if is_beaten else _ADVICE[side],
            headline=True,
            listing=listing_by_players(rows, "$position seat, $level play", axis),
            details=findings * is_beaten,
            score=Score("Seats", label, tone, first + f" {counter}" * is_beaten, level=bots.title(bots.main.name)),
        )
    ]
