"""How much does skill matter, in a game of teams or for payouts? One whole side plays at a higher level."""

import itertools
from collections.abc import Sequence

from playtest.reports.findings.claims import Band, Claim, Side
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import with_range
from playtest.reports.findings.sections import PLAIN, RATE, Bar, Chart, Finding, Row, Score, Section, rows_where
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import UNBOUNDED, Quantity, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.reports.studies.skill import STEP_UP, beaten_warning, outplayed_warning, rungs
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.rules import Rules

_VERDICTS = {Side.ABOVE: "Skill pays", Side.BELOW: "Skill loses", Side.INSIDE: "Mostly luck"}
_ADVICE = {
    Side.ABOVE: "Pitch it as a game in which practice tells.",
    Side.BELOW: "Do not rely on the best bot here: train it for longer.",
    Side.INSIDE: "If choices are meant to matter, give them larger consequences.",
}


def skill_verdict(claim: Claim) -> str:
    return _VERDICTS.get(claim.side, "Not clear yet")


def skill_advice(claim: Claim) -> str:
    return _ADVICE.get(claim.side, "Play more games before you say how much skill there is.")


def tolerance_of(request: Request) -> float:
    """In the unit of a row."""
    return request.tolerance * (100 * request.game.objective.most_paid or 1)


def gain_unit(game: Game) -> str:
    return f"{game.objective.unit} in 100 games" if game.objective.unit else "wins in 100"


def gain_text(row: Row, game: Game) -> str:
    return with_range(estimate_in(row) * (100 if row["unit"] == RATE else 1), gain_unit(game), signed=True)


class Edge(Experiment):
    """What a side gains over the average of all, when it alone plays as `one`. Each side does so on every deal."""

    def __init__(self, rules: Rules, one: Player, others: Player, seed: int) -> None:
        super().__init__()
        self._keys = {"players": rules.players, "strategy": one.name, "against": others.name}
        self._unit, self._gain = gain_unit(rules.game) if rules.game.objective.unit else RATE, Quantity()
        sides, seed = rules.game.objective.sides(rules.players), fresh_seed(seed, f"{one.name} {others.name}")
        for own in sides:
            job = Job(rules, tuple(one if seat in own else others for seat in range(rules.players)), seed, True)
            if rules.game.objective.unit:
                result, total = (
                    self.read(job, readings.column, "score", own[0]),
                    self.read(job, readings.all_seats, "score"),
                )
                result, total = result * 100, total * 100
            else:
                result, total = self.read(job, readings.side_won, own), self.read(job, readings.somebody_won)
            self._gain += (result - total * (1 / len(sides))) * (1 / len(sides))

    def rows(self, sample: Sample) -> list[Row]:
        return [{**self._keys, **sample.mean(self._gain, UNBOUNDED).row(), "unit": self._unit, "reference": 0.0}]


def counter_edges(request: Request, rules: Rules) -> list[Edge]:
    bots = request.bots
    is_played = bots.roster.counter and bots.main.name == bots.roster.learned
    return [Edge(rules, bots.load(bots.roster.counter), bots.main, request.seed)] if is_played else []


def counter_text(rows: Sequence[Row], request: Request) -> tuple[str, bool]:
    """Given the rows of `counter_edges`. Also whether the gain is surely enough to matter."""
    for row in rows:
        title, gain = request.bots.title(row["against"]), gain_text(row, request.game)
        if row["low"] > tolerance_of(request):
            return beaten_warning(title, gain), True
        return f"A bot trained only to beat {title} play gains {gain}.", False
    return "", False


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, game, rules = request.bots, request.game, request.rule_sets(usual_players(request.game))[0]
    pairs = [*itertools.pairwise(rungs(bots, rules)), *((each, bots.main) for each in bots.beside)]
    edges = [Edge(rules, better, weaker, request.seed) for weaker, better in pairs]
    rows = bots.titled(play([*edges, *counter_edges(request, rules)], size).rows())
    gaps = {f"{row['level']} over {row['against_level']}": estimate_in(row) for row in rows[: len(pairs)]}
    told, (counter, is_beaten) = rows[len(pairs) - 1], counter_text(rows[len(pairs) :], request)
    text = (
        f"With {rules.players} players, against {told['against_level']} play, a {game.objective.side_noun} with {told['level']}"
        f" play gains {gain_text(told, game)} over an even share."
    )
    band, pair = Band.around(tolerance_of(request)), "$level against $against_level"
    claim = Claim("More skill", STEP_UP, gaps, list(gaps)[-1], band, f". {text}", told["unit"], "The gain")
    scale, axis = 100 if told["unit"] == RATE else 1, f"extra {gain_unit(game)}"
    bars = [
        Bar(f"over {row['against_level']}", scale * row["estimate"])
        for row in rows_where(rows, strategy=told["strategy"])
        if row["low"] > 0
    ]
    warning = outplayed_warning(rows, bots, estimate_in)
    return [
        Section(
            "skill",
            "How much does skill matter?",
            [claim.finding(), *(Finding(each.strip()) for each in (warning, counter) if each)],
            rows,
            Chart("rows", "What each kind of player gains over the one below", axis, pair, reference="no gain"),
            method=f"One {game.objective.side_noun} plays at the higher level, and takes each side of every deal in turn.",
            advice=skill_advice(claim),
            headline=True,
            listing=listing_by_players(rows, pair, axis),
            score=Score(
                "Luck or skill",
                skill_verdict(claim),
                PLAIN,
                text + warning + f" {counter}" * is_beaten,
                axis.capitalize(),
                bars,
            ),
        )
    ]
