"""What a tile in the opening hand is worth: the same deal is played with one tile swapped, and without."""

import dataclasses

import numpy as np

from playtest.reports import readings
from playtest.reports.catalogue import usual_players
from playtest.reports.experiment import Experiment, Quantity
from playtest.reports.findings import RATE, Chart, Finding, Row, Section, effect_across_levels
from playtest.reports.headlines import pairing_note
from playtest.reports.lab import SEARCH_SPEED, Lab
from playtest.reports.prose import fair_share, in_100, listed, wins, with_range
from playtest.reports.stats import estimate_in
from playtest.simulator.game import ordinal
from playtest.simulator.job import Job
from playtest.simulator.monkey.options import box
from playtest.simulator.monkey.state import BOMB, MAX_SWAPS, MONKEY
from playtest.simulator.monkey.words import tile_name


def swapping(job: Job, seat: int, *tiles: int) -> Job:
    padded = [*tiles, *[0] * (MAX_SWAPS - len(tiles))]
    return dataclasses.replace(job, intervention={"swap_seat": seat, "swap_for": padded})


def _swapped(rows: np.ndarray, job: Job, swaps: int) -> np.ndarray:
    return np.asarray(rows["swaps"] == swaps)


def _bombers(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["bombs_played"] > 0).sum(axis=1))


def _bomber_won(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["winner"] >= 0) & (rows["bombs_played"][np.arange(len(rows)), rows["winner"]] > 0))


def bomb_effect(experiment: Experiment, job: Job) -> Quantity:
    """For the second player."""
    return experiment.read(swapping(job, 1, BOMB), readings.seat_won, 1) - experiment.read(job, readings.seat_won, 1)


class _Swap:
    def __init__(self, experiment: Experiment, job: Job, seat: int, *tiles: int) -> None:
        self.experiment, self.job, self.seat, self.tiles = experiment, job, seat, tiles
        after, before = swapping(job, seat, *tiles), swapping(job, seat, *tiles[:-1]) if tiles[:-1] else job
        self.wins = [experiment.read(each, readings.seat_won, seat) for each in (after, before)]
        self._points = [experiment.read(each, readings.column, "points", seat) for each in (after, before)]
        self._possible = experiment.read(after, _swapped, len(tiles))
        experiment.watch(self.wins[0] - self.wins[1])

    def rows(self) -> list[Row]:
        """None if the pile never had the tile."""
        gain, points = (
            self.experiment.ratio(after - before, self._possible) for after, before in (self.wins, self._points)
        )
        if not gain or not points:
            return []
        keys = {
            "players": self.job.rules.players,
            "strategy": self.job.players[0].name,
            "seat": self.seat,
            "tile": tile_name(self.tiles[0]),
        }
        counted = dataclasses.replace(gain.within(-1, 1), games=self.experiment.total(self._possible))
        return [
            {
                **keys,
                **counted.row(),
                **points.row("points"),
                "position": ordinal(self.seat),
                "reference": 0.0,
                "unit": RATE,
            }
        ]


def _worth_section(lab: Lab, swaps: list[_Swap]) -> Section:
    rows = [row for swap in swaps if len(swap.tiles) == 1 for row in swap.rows()]
    main = [row for row in rows if row["strategy"] == lab.main.name]
    bombs = [row for row in main if row["tile"] == "B"]
    findings = []
    for players in dict.fromkeys(row["players"] for row in bombs):
        seats = [row for row in bombs if row["players"] == players]
        told = seats[min(1, len(seats) - 1)]
        levels = {
            row["strategy"]: estimate_in(row)
            for row in rows
            if all(row[key] == told[key] for key in ("players", "seat", "tile"))
        }
        others = listed([f"{100 * row['estimate']:+.1f} for the {row['position']}" for row in seats if row is not told])
        text = (
            f"With {players} players, a bomb in place of a random number tile gives the {told['position']} player"
            f" {wins(estimate_in(told))} and"
            f" {with_range(estimate_in(told, 'points'), 'points a game', 2, signed=True)}."
        )
        findings.append(
            effect_across_levels(f"{text} The gain in wins is {others}." if others else text, levels, lab.tolerance)
        )
    title = "No bomb was ever in the pile, so none could be valued"
    if bombs:
        told = bombs[min(1, len(bombs) - 1)]
        title = (
            f"A bomb in the opening hand is worth {100 * told['estimate']:+.1f} wins in 100 with"
            f" {told['players']} players"
        )
        beside = [row for row in main if (row["players"], row["seat"]) == (told["players"], told["seat"])]
        findings += [
            Finding(
                f"With {row['players']} players, a monkey gives the {row['position']} player {wins(estimate_in(row))}."
            )
            for row in beside
            if row["tile"] == "M"
        ]
        ranks = sorted((row for row in beside if row["tile"].isdigit()), key=lambda row: row["estimate"])
        ends = [f"{100 * row['estimate']:+.1f} for a {row['tile']}" for row in (*ranks[:1], *ranks[-1:])]
        findings += [Finding(f"For that player, the number tiles run from {ends[0]} to {ends[1]}.")] if ranks else []
    paired = next(swap for swap in swaps if swap.job.players[0].name == lab.main.name)
    return Section(
        "bombs",
        "What is a bomb worth?",
        findings if bombs else [Finding(f"{title}.")],
        rows,
        Chart(
            "columns",
            title,
            "extra wins in 100",
            "$tile",
            "$position player",
            "$players players",
            "tile swapped in (B is a bomb, M a monkey)",
            reference="an average number tile",
            only={"strategy": [lab.main.name]},
        ),
        method=(
            "Each deal is played as dealt,"
            " and again with one random number tile of one hand exchanged for a tile from the"
            f" pile. {pairing_note(paired.experiment.variance_saved(*paired.wins))}"
        ),
        headline=True,
    )


def _second_bomb_section(lab: Lab, swaps: list[_Swap], naive: list[Row]) -> list[Section]:
    bombs = [swap for swap in swaps if swap.seat == 1 and swap.tiles[0] == BOMB]
    labels = {1: "one bomb swapped in", 2: "a second bomb swapped in"}
    rows = [{**row, "measure": labels[len(swap.tiles)]} for swap in bombs for row in swap.rows()]
    seconds = [row for row in rows if (row["measure"], row["strategy"]) == (labels[2], lab.main.name)]
    if not seconds:
        return []
    findings = []
    for told in seconds:
        levels = {
            row["strategy"]: estimate_in(row)
            for row in rows
            if (row["players"], row["measure"]) == (told["players"], labels[2])
        }
        findings.append(
            effect_across_levels(
                f"With {told['players']} players a second bomb adds {wins(estimate_in(told))}.", levels, lab.tolerance
            )
        )
    for row in [row for row in naive if row["strategy"] == lab.main.name][:1]:
        findings.append(
            Finding(
                f"Misleading: with {row['players']} players,"
                f" those who played a bomb won {in_100(estimate_in(row) + 1 / row['players'])},"
                f" against a fair share of {fair_share(row['players'])}. That is not a bomb's worth,"
                " because a winner always plays every tile."
            )
        )
    title = f"A second bomb adds {100 * seconds[0]['estimate']:+.1f} wins in 100 with {seconds[0]['players']} players"
    chart = Chart(
        "rows", title, "extra wins in 100", "$measure", "$strategy", "$players players", reference="no effect"
    )
    method = (
        "The second player's hand is changed. The misleading figure is the win rate of players who played a bomb,"
        " less the fair share."
    )
    return [Section("second-bomb", "What does a second bomb add?", findings, [*rows, *naive], chart, method)]


def study(lab: Lab, seconds: float) -> list[Section]:
    swaps, counts, tables = [], [], lab.tables(usual_players(lab.game))
    for rules in tables:
        for player in lab.levels(rules, search=rules is tables[0]):
            job, whole = lab.alike(rules, player), bool(lab.request.strategies) or player.name == lab.main.name
            experiment = Experiment(5 if player.speed < SEARCH_SPEED else 3 * rules.players if whole else 1)
            kinds = sorted(box(rules), key=lambda kind: (kind != BOMB, kind != MONKEY)) if whole else [BOMB]
            swaps += [
                _Swap(experiment, job, seat, kind)
                for seat in (range(rules.players) if whole else [1])
                for kind in kinds
            ]
            swaps.append(_Swap(experiment, job, 1, BOMB, BOMB))
            counts.append((job, experiment, experiment.read(job, _bomber_won), experiment.read(job, _bombers)))
    lab.play([experiment for _, experiment, _, _ in counts], seconds)
    naive = []
    for job, experiment, won, bombers in counts:
        if rate := experiment.ratio(won, bombers):
            keys = {
                "players": job.rules.players,
                "strategy": job.players[0].name,
                "measure": '"won when played" (misleading)',
            }
            naive.append({**keys, **(rate.within(0, 1) + -1 / job.rules.players).row(), "reference": 0.0, "unit": RATE})
    return [_worth_section(lab, swaps), *_second_bomb_section(lab, swaps, naive)]
