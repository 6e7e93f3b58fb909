"""What a tile in the opening hand is worth: the same deal is played with one tile swapped, and without."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.findings.claims import CASUAL, EFFECT, Band, Claim, Side, by_level, casual_beside
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import counted, in_100, listed, number, wins
from playtest.reports.findings.scores import bars_by_players
from playtest.reports.findings.sections import (
    BAD,
    GOOD,
    PLAIN,
    RATE,
    Chart,
    Finding,
    Row,
    Score,
    Section,
    row_where,
    rows_where,
)
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.fairness import fair_share
from playtest.reports.measure.figures import Figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import pairing_note
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart, estimate_in, spread_of
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, SHARE, UNBOUNDED, Quantity, Ratio, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.monkey.options import box
from playtest.simulator.monkey.state import BOMB, MAX_SWAPS, MONKEY
from playtest.simulator.monkey.words import tile_name

_TOLD_SEAT = 1
_ONE, _SECOND, _NAIVE = "one bomb swapped in", "a second bomb swapped in", '"won when played" (misleading)'


_VERDICTS = {
    Side.ABOVE: ("Worth having", GOOD),
    Side.BELOW: ("A burden", BAD),
    Side.INSIDE: ("Hardly matter", BAD),
    Side.UNCLEAR: ("Not clear yet", PLAIN),
}
_ADVICE = {
    Side.ABOVE: "Leave bombs as they are: players will be glad to see one.",
    Side.BELOW: "Make bombs easier to play, or take them out.",
    Side.INSIDE: "Make bombs stronger, or take them out and save a rule.",
    Side.UNCLEAR: "Play more games before you change the bombs.",
}


def swapping(job: Job, seat: int, *tiles: int) -> Job:
    """A swap is not luck, so no judge can measure the deal's."""
    padded = [*tiles, *[0] * (MAX_SWAPS - len(tiles))]
    return dataclasses.replace(job, intervention={"swap_seat": seat, "swap_for": padded}, critic=None)


def _swapped(rows: np.ndarray, job: Job, swaps: int) -> np.ndarray:
    return np.asarray(rows["swaps"] == swaps)


def _bombers(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["bombs_played"] > 0).sum(axis=1) * (rows["winner"] >= 0))


def _bomber_won(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["winner"] >= 0) & (rows["bombs_played"][np.arange(len(rows)), rows["winner"]] > 0))


@dataclass(frozen=True)
class _Swap:
    """What the last of some tiles adds, in the deals whose pile has it."""

    seat: int
    tiles: tuple[int, ...]
    wins: tuple[Quantity, Quantity]
    points: tuple[Quantity, Quantity]
    possible: Quantity

    @classmethod
    def read(cls, experiment: Experiment, job: Job, seat: int, *tiles: int) -> "_Swap":
        after, before = swapping(job, seat, *tiles), swapping(job, seat, *tiles[:-1]) if tiles[:-1] else job
        return cls(
            seat,
            tiles,
            (experiment.read(after, readings.seat_won, seat), experiment.read(before, readings.seat_won, seat)),
            (
                experiment.read(after, readings.column, "points", seat),
                experiment.read(before, readings.column, "points", seat),
            ),
            experiment.read(after, _swapped, len(tiles)),
        )

    def gain(self, sides: tuple[Quantity, Quantity]) -> Ratio:
        return Ratio(sides[0] - sides[1], self.possible)


def bomb_figure(experiment: Experiment, job: Job, bots: Bots) -> dict[str, Figure]:
    swap = _Swap.read(experiment, job, _TOLD_SEAT, BOMB)
    lacking = "no bomb could be swapped in"
    return {"bomb": Figure("wins that a bomb adds", swap.gain(swap.wins), RATE, CHANGE_OF_SHARE, lacking)}


class _Tiles(Experiment):
    """Every tile in every seat if `whole`, and otherwise just bombs for one seat."""

    def __init__(self, job: Job, whole: bool, bots: Bots) -> None:
        self.players = players = job.rules.players
        super().__init__(bots.weight(job.players[0]) * (players if whole or job.players[0].is_learned else 1))
        self.keys = {"players": players, "strategy": job.players[0].name}
        kinds = sorted(box(job.rules), key=lambda kind: (kind != BOMB, kind != MONKEY)) if whole else [BOMB]
        seats = range(players) if whole else [_TOLD_SEAT]
        self.swaps = [_Swap.read(self, job, seat, kind) for seat in seats for kind in kinds]
        self.swaps.append(_Swap.read(self, job, _TOLD_SEAT, BOMB, BOMB))
        self._naive = Ratio(self.read(job, _bomber_won), self.read(job, _bombers))

    def rows(self, sample: Sample) -> list[Row]:
        rows = []
        for swap in self.swaps:
            gain = sample.estimate(swap.gain(swap.wins), CHANGE_OF_SHARE)
            if gain and (points := sample.estimate(swap.gain(swap.points), UNBOUNDED)):
                keys = {"seat": swap.seat, "tile": tile_name(swap.tiles[0]), "position": ordinal(swap.seat)}
                rows.append(
                    {**keys, **gain.row(), **points.row("points"), "measure": (_ONE, _SECOND)[len(swap.tiles) - 1]}
                )
        if naive := sample.estimate(self._naive, SHARE):
            rows.append({**(naive + -fair_share(1.0, self.players)).row(), "measure": _NAIVE})
        return [{**self.keys, **row, "reference": 0.0, "unit": RATE} for row in rows]


def _bomb_claim(told: Row, rows: Sequence[Row], tolerance: float) -> Claim:
    same = rows_where(rows, players=told["players"], tile=told["tile"], seat=told["seat"])
    evidence = f": it gives the {told['position']} player {wins(estimate_in(told))}."
    subject = f"With {told['players']} players, a bomb in place of a number tile"
    return Claim(subject, EFFECT, by_level(same), told["strategy"], Band.around(tolerance), evidence)


def _other_tiles(rows: Sequence[Row]) -> list[Finding]:
    """Of one seat."""
    bomb, monkey = (row_where(rows, tile=tile) for tile in "BM")
    lead = apart(estimate_in(monkey), estimate_in(bomb)).sign if bomb and monkey else 0
    texts = [f"A monkey is worth {'more' if lead > 0 else 'less'} than a bomb."] * abs(lead)
    numbers = {row["tile"]: estimate_in(row) for row in rows if row["tile"].isdigit()}
    if len(numbers) > 1:
        spread = spread_of(numbers)
        ends = [
            f"{number(100 * numbers[tiles[0]].value, signed=True)} for rank {tiles[0]}"
            + f" (too close to tell from {listed(sorted(tiles[1:], key=int))})" * (len(tiles) > 1)
            for tiles in (spread.lowest, spread.highest)
        ]
        clear = f"For that player, the number tiles run from {ends[0]} to {ends[1]}."
        texts.append(clear if spread.clear else "No number tile is shown to be better than another.")
    return [Finding(text) for text in texts]


def _worth_listing(rows: Sequence[Row], bots: Bots) -> list[list[str]]:
    own = rows_where(rows, strategy=bots.main.name)
    bombs = [{**row, "label": f"a bomb, {row['position']} player"} for row in rows_where(own, tile="B")]
    told = f"{ordinal(_TOLD_SEAT)} player"
    casual = rows_where(casual_beside(rows, bots.main.name), tile="B", seat=_TOLD_SEAT)
    others = [{**row, "label": f"a bomb, {told}, with {CASUAL} play"} for row in casual]
    others += [{**row, "label": f"a monkey, {told}"} for row in rows_where(own, tile="M", seat=_TOLD_SEAT)]
    return listing_by_players([*bombs, *others], "$label", "extra wins in 100")


def _score(claim: Claim, rows: Sequence[Row], bots: Bots) -> Score:
    bombs = rows_where(rows, tile="B", seat=_TOLD_SEAT)
    told = rows_where(bombs, strategy=bots.main.name)
    verdict, tone = _VERDICTS[claim.side]
    text = f"With {told[0]['players']} players, a bomb in the opening hand is worth about"
    worth = 100 * told[0]["estimate"]
    text += f" {counted(abs(worth), 'more wins' if worth >= 0 else 'fewer wins')} in 100 than a number tile."
    bars = bars_by_players(bombs, bots.main.name, [row["players"] for row in told])
    return Score("Bombs", verdict, tone, text, "Extra wins in 100 from a bomb", bars, level=bots.title(bots.main.name))


def _worth_section(rows: list[Row], bots: Bots, tolerance: float, saved: float) -> Section:
    own, question = rows_where(rows, strategy=bots.main.name), "What is a bomb worth?"
    bombs = rows_where(own, tile="B", seat=_TOLD_SEAT)
    if not bombs:
        return Section(
            "bombs",
            question,
            [Finding("No bomb could be swapped into a hand, so none was valued.")],
            rows,
            headline=True,
        )
    first, *later = (_bomb_claim(told, rows, tolerance) for told in bombs)
    players = bombs[0]["players"]
    chart = Chart(
        "bars",
        f"What each tile adds to the {ordinal(_TOLD_SEAT)} player's opening hand, with {players} players",
        "extra wins in 100",
        "$tile",
        label_axis="B is a bomb, and M a monkey",
        reference="an average number tile",
        only={"strategy": [bots.main.name], "players": [players], "seat": [_TOLD_SEAT]},
    )
    method = (
        "Each deal is played as dealt, and again with one random number tile of one hand exchanged for a tile from the"
        f" pile. {pairing_note([saved])}"
    )
    return Section(
        "bombs",
        question,
        [first.finding(bots.title), *_other_tiles(rows_where(own, players=players, seat=_TOLD_SEAT))],
        rows,
        chart,
        method,
        _ADVICE[first.side],
        headline=True,
        listing=_worth_listing(rows, bots),
        details=[claim.finding(bots.title) for claim in later],
        score=_score(first, rows, bots),
    )


def _second_bomb_section(rows: list[Row], bots: Bots, tolerance: float) -> list[Section]:
    main = bots.main.name
    seconds = rows_where(rows, measure=_SECOND, strategy=main)
    if not seconds:
        return []
    first, *details = [
        Claim(
            f"With {told['players']} players a second bomb",
            EFFECT,
            by_level(rows_where(rows, players=told["players"], measure=_SECOND)),
            main,
            Band.around(tolerance),
        ).finding(bots.title)
        for told in seconds
    ]
    findings = [first]
    for row in rows_where(rows, measure=_NAIVE, strategy=main)[:1]:
        even = fair_share(1.0, row["players"])
        findings.append(
            Finding(
                f"Misleading: with {row['players']} players, those who played a bomb won"
                f" {in_100(estimate_in(row) + even, 'decided games')}, against a fair share of {100 * even:.3g}."
                " That is not a bomb's worth, because a winner always plays every tile."
            )
        )
    title, templates = "One bomb, two, and a misleading figure", ("$measure", "$level", "$players players")
    chart = Chart("rows", title, "extra wins in 100", *templates, reference="no effect", only={"strategy": bots.shown})
    method = (
        "The second player's hand is changed. The misleading figure is the win rate of players who played a bomb,"
        " less the fair share."
    )
    return [
        Section(
            "second-bomb",
            "What does a second bomb add?",
            findings,
            bots.titled(rows),
            chart,
            method,
            "Judge a tile by swapping it in, never by how often winners played it.",
            listing=listing_by_players(rows_where(rows, strategy=main), "$measure", "extra wins in 100"),
            details=details,
            joins="bombs",
        )
    ]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    main, rule_sets = request.bots.main.name, request.rule_sets(usual_players(request.game))
    usual = request.bots.usual.name
    experiments = [
        _Tiles(
            alike(rules, player, request.seed), bool(request.strategies) or player.name in (main, usual), request.bots
        )
        for rules in rule_sets
        for player in request.bots.levels(rules, search=rules is rule_sets[0])
    ]
    results = play(experiments, size)
    rows, told = results.rows(), next(each for each in experiments if each.keys["strategy"] == main)
    singles = [{key: row[key] for key in row if key != "measure"} for row in rows_where(rows, measure=_ONE)]
    bombs = [*rows_where(rows, tile="B", seat=_TOLD_SEAT), *rows_where(rows, measure=_NAIVE)]
    return [
        _worth_section(singles, request.bots, request.tolerance, results[told].variance_saved(*told.swaps[0].wins)),
        *_second_bomb_section(bombs, request.bots, request.tolerance),
    ]
