"""The page on how long a game is, and how it ends."""

from collections.abc import Sequence
from typing import Any

from playtest.reports.findings.badges import Wording, stated
from playtest.reports.findings.prose import cell, counted, listed, with_players, with_range
from playtest.reports.findings.scores import bars_by_players
from playtest.reports.findings.sections import PLAIN, Chart, Finding, Row, Score, Section, commands, rows_where
from playtest.reports.findings.story import steps_of
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.measure.yardsticks import place_among, yardsticks_for
from playtest.reports.statistics.claims import Claim
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import leading_players
from playtest.reports.studies.headlines.words import figure_row
from playtest.reports.studies.pace.measure import NO_WINNER, Pace
from playtest.reports.studies.placing import place_text
from playtest.simulator.model.declaration import Game
from playtest.strategies.roster import roster_of

_RARE = (0.01, 0.001)  # a rate below each needs another decimal
_NOTABLY_UNFINISHED = 0.0005
_NEARLY_ALL = 0.995
_SELDOM_ENDING = 1  # in 100 games
_ENDINGS = {
    "won": "in a win",
    "shared": "in a shared win",
    "lost": "in a loss",
    "drawn": "in a draw",
    "last one left": "with one player left",
    "went out": "when a player goes out",
    "blocked": "with nobody able to play",
    "unfinished": "at the limit on turns",
    "no survivor": "with no survivor",
}


def _minutes(minutes: float) -> str:
    return counted(minutes, "minutes") if minutes >= 1 else counted(60 * minutes, "seconds")


def _figures(pace: Pace, players: int, strategy: str) -> dict[str, float]:
    return {row.figure: row.estimate.value for row in where(pace.rows, players=players, strategy=strategy)}


def _range_findings(pace: Pace, bots: Bots) -> list[Finding]:
    """Give the range over all the player counts. It stands apart, since the answer's badge is for one count only."""
    typical = [row for row in where(pace.rows, figure="median_minutes") if row.strategy in bots.shown]
    minutes = [row.estimate.value for row in typical]
    if not pace.counts[1:] or len(set(map(_minutes, minutes))) < 2:
        return []
    span = f"{_minutes(min(minutes))} to {_minutes(max(minutes))}".replace("minutes to", "to")
    levels = listed([bots.title(name) for name in bots.shown if where(typical, strategy=name)])
    return [Finding(f"In {levels} play {with_players({row.players for row in typical})}, a typical game takes {span}.")]


def _answer(request: Request, pace: Pace, claim: Claim | None) -> Finding:
    game, bots = request.game, request.bots
    at, opening, cut = _figures(pace, pace.focus, bots.main.name), f"In {bots.play} {with_players([pace.focus])},", ""
    if at["unfinished"] >= _NOTABLY_UNFINISHED:
        cut = f" {100 * at['unfinished']:.1f} games in 100 were cut short, and are left out."
    if not claim:
        return Finding(f"{opening} too few games finished to give a typical length.{cut}")
    typical = _minutes(at["median_minutes"])
    if game.printed_minutes:
        box = "the {} to {} minutes on the box".format(*game.printed_minutes)
        wording = Wording(f"is longer than {box}", f"is shorter than {box}", f"lasts {box}", f"may last {box}")
        evidence = f": about {typical},"
    else:
        wording, evidence = Wording("", "", f"lasts about {typical}", f"lasts very roughly {typical}"), ","
    turn = "a turn"
    if game.length_unit == "turns":  # the count shows what the rules take a turn to be
        noun = "whole round" if game.turn_is_a_round else "turn"
        turn = f"each of its {counted(at['median'], f'{noun}s')}" if at["median"] > 1 else f"its one {noun}"
    evidence += f" if {turn} takes {counted(pace.seconds_per_turn, 'seconds', None)}."
    evidence += cut
    unit = f"minutes {with_players([pace.focus])}" if pace.counts[1:] else "minutes"
    subject = f"{opening} a typical game"
    return stated(claim, subject, wording, evidence, titles=bots.titles, factor=1, unit=unit)


def _no_winner_text(pace: Pace, bots: Bots) -> str:
    stuck = max(where(pace.rows, figure="no_winner"), key=lambda row: (row.estimate.low, row.estimate.value))
    if not stuck.estimate.value:
        return "Every game played had a winner."
    rate = with_range(stuck.estimate * 100, "in 100", 1 + sum(stuck.estimate.value < each for each in _RARE))
    return f"Some games have no winner: {rate} with {stuck.players} players and {bots.title(stuck.strategy)} play."


def _drama_findings(request: Request, pace: Pace) -> list[Finding]:
    game, at, texts = request.game, _figures(pace, pace.focus, request.bots.main.name), []
    endings = {name.replace("_", " "): 100 * at[f"ended_{name}"] for name in game.endings.values()}
    shares = [
        f"{share:.0f} {_ENDINGS.get(name, f'by {name}')}" for name, share in endings.items() if share >= _SELDOM_ENDING
    ]
    if len(shares) > 1:
        shares[0] = shares[0].replace(" ", " end ", 1)
        texts.append(f"Of 100 games with {pace.focus} players, about {listed(shares)}.")
    if at.get("real_choice", 1) < _NEARLY_ALL:
        texts.append(f"There is {game.real_choice} on {100 * at['real_choice']:.0f} turns in 100.")
    if not game.objective.is_cooperative:  # there, a game with no winner is just a lost one
        texts.append(_no_winner_text(pace, request.bots))
    return [Finding(text) for text in texts]


def _place_findings(request: Request, pace: Pace) -> list[Finding]:
    typical = where(pace.rows, players=pace.focus, strategy=request.bots.main.name, figure="median_minutes")
    if not typical:
        return []
    place = place_among([typical[0].estimate], yardsticks_for(request.game), lambda each: [each.minutes])
    text = place_text(place, "longer than {}", "shorter than {}", "about as long as {}")
    return [Finding(f"Among our example games, it is {text}.")] if text else []


def _listing(game: Game, own: Sequence[Row]) -> list[list[str]]:
    columns = {
        "median_minutes": "a typical game, in minutes",
        "90th_percentile_minutes": "a long game, in minutes",
        "median": f"a typical game, in {game.length_unit}",
        "comeback": "games in 100 that the halfway leader loses",
        "sat_out": "turns that a player who is out must watch",
    }
    if roster_of(game).learned:  # the page on tension then says it, from better evidence
        del columns["comeback"]
    cells = {(row["players"], row["figure"]): cell(row, places=int(row["figure"] != "median")) for row in own}
    shown = [figure for figure in columns if rows_where(own, figure=figure)]
    counts = dict.fromkeys(row["players"] for row in own)
    lines = [[counted(count, "players"), *(cells.get((count, figure), "") for figure in shown)] for count in counts]
    return [["players", *(columns[figure] for figure in shown)], *lines] if shown else []


def _score(pace: Pace, rows: Sequence[Row], request: Request) -> Score:
    bots, typical = request.bots, rows_where(rows, figure="median_minutes")
    if not (own := rows_where(typical, strategy=bots.main.name)):
        return Score("Length", "Not known", PLAIN)
    counts = [row["players"] for row in own]
    bars = bars_by_players(typical, bots.main.name, [counts[0], *leading_players(request.game, counts)[:3], counts[-1]])
    minutes = _figures(pace, pace.focus, bots.main.name).get("median_minutes")
    label = f"About {_minutes(minutes)}" if minutes is not None else "Not known"
    label += f" {with_players([pace.focus])}" if pace.counts[1:] else ""
    return Score("Length", label, PLAIN, "Minutes in a typical game", bars, level=bots.title(bots.main.name))


def page(request: Request, pace: Pace, claim: Claim | None) -> Section:
    bots, main = request.bots, request.bots.main.name
    rows = bots.titled([figure_row(row) for row in pace.rows])
    to_watch, purposes = {}, {}
    for label, each in pace.extremes.items():
        flags = ("-p", each.players, "-s", each.strategy, "--seed", request.seed, "--game", each.number)
        if command := request.command("replay", *flags):
            to_watch[label] = command
            purposes[f"Watch {'a' if label == NO_WINNER else 'the'} {label}, with {each.players} players"] = command
    replays = []
    for label, story in pace.replays.items():
        name = f"The {label}" if label else "An ordinary game"
        replays.append({"title": f"{name}, with {pace.focus} players", "steps": steps_of(story)})
    if where(pace.rows, figure="median_minutes", strategy=main):
        charted, title = "median_minutes", "How long a typical game takes"
    else:
        charted, title = "no_winner", "Games with no winner"
    if request.options.get("seconds_per_turn"):
        advice = "Print these times on the box, with a few minutes more for a first game."
    else:
        advice = "The seconds for a turn are a guess. Time a few real games before you print a length on the box."
    terms = {"A typical game": "Half of the games are shorter.", "A long game": "Only 1 game in 10 is longer."}
    if request.game.turn_is_a_round:
        terms["A turn"] = "In this game everyone acts in each turn, so it is a whole round."
    shown: dict[str, list[Any]] = {"figure": [charted], "strategy": bots.shown}
    return Section(
        "pace",
        "How long is a game, and how does it end?",
        [
            _answer(request, pace, claim),
            *_range_findings(pace, bots),
            *_place_findings(request, pace),
            *_drama_findings(request, pace),
        ],
        rows,
        Chart("bars", title, "", "$players", "$level play", label_axis="players", only=shown),
        method="Lengths are those of the games that finished.",
        advice=advice,
        headline=True,
        data={"replay": to_watch},
        listing=_listing(request.game, rows_where(rows, strategy=main)),
        terms=terms,
        commands=commands(purposes),
        score=_score(pace, rows, request),
        replays=replays,
    )
