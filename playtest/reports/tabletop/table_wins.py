"""A game that everyone wins or loses together: how often does the table win, and how much does skill matter?"""

import itertools
from collections.abc import Sequence

from playtest.reports.findings.claims import CASUAL, Band, Claim, casual_beside
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import counted, in_100, number, wins
from playtest.reports.findings.scores import bars_by_players
from playtest.reports.findings.sections import (
    PLAIN,
    RATE,
    Bar,
    Chart,
    Finding,
    Row,
    Score,
    Section,
    commands,
    rows_where,
)
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart, estimate_in, spread_of
from playtest.reports.statistics.sample import Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.reports.studies.skill import EDGE, STEP_UP, rungs
from playtest.reports.tabletop.sides import skill_advice, skill_verdict
from playtest.simulator.engine.job import Job

_AXIS = "games in 100 that the table wins"


class _Table(Experiment):
    def __init__(self, job: Job, weight: float, comparisons: int = 1) -> None:
        super().__init__(weight)
        self._keys = {"players": job.rules.players, "strategy": job.players[0].name}
        self._won, self._comparisons = self.read(job, readings.somebody_won), comparisons

    def rows(self, sample: Sample) -> list[Row]:
        return [{**self._keys, **sample.rate(self._won, self._comparisons).row(), "unit": RATE}]


def _answer(row: Row, rows: Sequence[Row]) -> str:
    casual = rows_where(casual_beside(rows, row["strategy"]), players=row["players"])
    text = (
        f"With {counted(row['players'], 'players')} and {row['level']} play, the table wins {in_100(estimate_in(row))}."
    )
    return text + "".join(f" With {CASUAL} play it wins {in_100(estimate_in(each), '')}." for each in casual)


def _across_counts(own: Sequence[Row], tolerance: float) -> tuple[str, bool]:
    """A sentence, and whether the difficulty surely differs by enough to matter."""
    estimates = {counted(row["players"], "players"): estimate_in(row) for row in own}
    spread = spread_of(estimates)
    hardest, easiest = spread.lowest[0], spread.highest[0]
    gap = apart(estimates[easiest], estimates[hardest])  # their intervals already hold together
    if gap.low > tolerance:
        return f"It is harder with {hardest} than with {easiest}, by {in_100(gap, 'wins')}.", True
    return f"The number of players changes that by at most {number(100 * spread.most)} wins in 100.", False


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, game, rule_sets = request.bots, request.game, request.rule_sets(request.game.player_counts)
    experiments = [
        _Table(alike(rules, player, request.seed), bots.weight(player), len(rule_sets))
        for rules in rule_sets
        for player in bots.levels(rules, search=False)
    ]
    rows = bots.titled(play(experiments, size).rows())
    own = rows_where(rows, strategy=bots.main.name)
    told = (rows_where(own, players=game.default_players) or own)[0]
    across, is_uneven = _across_counts(own, request.tolerance) if own[1:] else ("", False)
    text = f"That is with {counted(told['players'], 'players')}. {across}".strip()
    bars = bars_by_players(rows, bots.main.name, [row["players"] for row in own])
    verdict, title = f"{100 * told['estimate']:.0f} in 100", "How often the table wins"
    advice = "Decide how often a new table should win, and set the difficulty by casual play."
    return [
        Section(
            "win-rate",
            "How often does the table win?",
            [Finding(_answer(told, rows)), *[Finding(across)] * bool(across)],
            rows,
            Chart("bars", title, _AXIS, "$players", "$level", label_axis="players", only={"strategy": bots.shown}),
            method=(
                "Every player is the same bot, and sees only its own hand. Bots do not talk, so people who share what"
                " they hold may win more often."
            ),
            advice=advice + " Give each number of players a start of its own." * is_uneven,
            headline=True,
            listing=listing_by_players(rows, "$level play", _AXIS),
            commands=commands({"List the options that sweep can vary": request.command("show")}),
            score=Score("The table's wins", verdict, PLAIN, text, "Wins in 100", bars, level=told["level"]),
        )
    ]


def skill_study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, rules, question = (
        request.bots,
        request.rule_sets(usual_players(request.game))[0],
        "How much does skill matter?",
    )
    ladder = rungs(bots, rules)
    experiments = [_Table(alike(rules, player, request.seed), 1, len(ladder)) for player in (*ladder, *bots.beside)]
    rows = bots.titled(play(experiments, size).rows())
    steps = [
        *itertools.pairwise(rows[: len(ladder)]),
        *((casual, rows[len(ladder) - 1]) for casual in rows[len(ladder) :]),
    ]
    gaps = {f"{high['level']} over {low['level']}": apart(estimate_in(high), estimate_in(low)) for low, high in steps}
    (low, high), quoted = steps[-1], list(gaps)[-1]
    text = f"With {counted(rules.players, 'players')}, {high['level']} play gains {wins(gaps[quoted])}"
    text += f" over {low['level']} play."
    claim = Claim("More skill", STEP_UP, gaps, quoted, Band.around(request.tolerance), f". {text}", quantity=EDGE)
    rows.sort(key=lambda row: row["estimate"])
    bars = [Bar(row["level"], 100 * row["estimate"]) for row in rows]
    return [
        Section(
            "skill",
            question,
            [claim.finding()],
            rows,
            Chart("rows", "How often a table of each kind of player wins", _AXIS, "$level"),
            method="Each table is of one kind of bot. Bots that you name are taken to be in order, weakest first.",
            advice=skill_advice(claim),
            headline=True,
            listing=listing_by_players(rows, "$level play", _AXIS),
            score=Score("Luck or skill", skill_verdict(claim), PLAIN, text, "The table's wins in 100", bars),
        )
    ]
