"""The page on how long a game is, and how it ends."""

from collections.abc import Mapping, Sequence
from typing import Any

from playtest.reports.findings.badges import Wording, stated
from playtest.reports.findings.prose import cell, counted, counts_text, listed, with_range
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


def _minutes(minutes: float) -> str:
    return counted(minutes, "minutes") if minutes >= 1 else counted(60 * minutes, "seconds")


def _figures(pace: Pace, players: int, strategy: str) -> dict[str, float]:
    return {row.figure: row.estimate.value for row in where(pace.rows, players=players, strategy=strategy)}


def _length_finding(request: Request, pace: Pace, players: int, claim: Claim | None) -> Finding:
    game, at, cut = request.game, _figures(pace, players, request.bots.main.name), ""
    if at["unfinished"] >= _NOTABLY_UNFINISHED:
        cut = f" {100 * at['unfinished']:.1f} in 100 were cut short, and are left out."
    if not claim:
        return Finding(f"With {players} players, too few games finished to give a typical length.{cut}")
    typical, evidence = _minutes(at["median_minutes"]), f": {counted(at['median'], game.length_unit)}"
    if game.printed_minutes:
        box = "the {} to {} minutes on the box".format(*game.printed_minutes)
        wording = Wording(f"is longer than {box}", f"is shorter than {box}", f"lasts {box}", f"may last {box}")
        evidence += f", or about {typical}"
    else:
        wording = Wording("", "", f"lasts about {typical}", f"lasts very roughly {typical}")
    evidence += f" at {counted(pace.seconds_per_turn, 'seconds', None)} a turn.{cut}"
    subject = f"With {players} players a typical game"
    return stated(claim, subject, wording, evidence, title=request.bots.title, quantity="In minutes, it", factor=1)


def _no_winner_text(pace: Pace, bots: Bots) -> str:
    stuck = max(where(pace.rows, figure="no_winner"), key=lambda row: (row.estimate.low, row.estimate.value))
    if not stuck.estimate.value:
        return "Every game played had a winner."
    rate = with_range(stuck.estimate * 100, "in 100", 1 + sum(stuck.estimate.value < each for each in _RARE))
    return f"Some games have no winner: {rate} with {stuck.players} players and {bots.title(stuck.strategy)} play."


def _drama_findings(request: Request, pace: Pace) -> list[Finding]:
    game, at, texts = request.game, _figures(pace, pace.focus, request.bots.main.name), []
    endings = {name.replace("_", " "): 100 * at[f"ended_{name}"] for name in game.endings.values()}
    shares = [f"{name} ({share:.0f})" for name, share in endings.items() if share >= 0.5]
    if len(shares) > 1:
        texts.append(f"How 100 games of {pace.focus} players end: {listed(shares)}.")
    if "real_choice" in at:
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
    return [Finding(f"That is {text}.")] if text else []


def _span(typical: Sequence[Row]) -> str:
    minutes = [row["estimate"] for row in typical]
    return " to ".join(dict.fromkeys(map(_minutes, (min(minutes), max(minutes))))).replace("minutes to", "to")


def _listing(game: Game, own: Sequence[Row]) -> list[list[str]]:
    columns = {
        "median": f"{game.length_unit} in a typical game",
        "median_minutes": "its minutes",
        "90th_percentile_minutes": "minutes within which 9 in 10 end",
        "comeback": "games in 100 that the halfway leader loses",
        "sat_out": "turns that an eliminated player watches",
    }
    if roster_of(game).learned:  # the page on tension then says it, from better evidence
        del columns["comeback"]
    cells = {(row["players"], row["figure"]): cell(row, places=int(row["figure"] != "median")) for row in own}
    shown = [figure for figure in columns if rows_where(own, figure=figure)]
    counts = dict.fromkeys(row["players"] for row in own)
    lines = [[str(count), *(cells.get((count, figure), "") for figure in shown)] for count in counts]
    return [["players", *(columns[figure] for figure in shown)], *lines] if shown else []


def _score(rows: Sequence[Row], request: Request, seconds_per_turn: float) -> Score:
    bots, typical = request.bots, rows_where(rows, figure="median_minutes")
    counts = leading_players(request.game, [row["players"] for row in rows_where(typical, strategy=bots.main.name)])
    if not (shown := [row for row in typical if row["strategy"] in bots.shown and row["players"] in counts]):
        return Score("Length", "Not known", PLAIN, "Too few games finished to give a typical length.")
    text = f"That is with {counts_text(counts)} players, at {counted(seconds_per_turn, 'seconds', None)} a turn."
    text += " The box says {} to {}.".format(*box) if (box := request.game.printed_minutes) else ""
    bars = bars_by_players(typical, bots.main.name, counts)
    return Score(
        "Length", _span(shown), PLAIN, text, "Minutes in a typical game", bars, level=bots.title(bots.main.name)
    )


def page(request: Request, pace: Pace, claims: Mapping[int, Claim | None]) -> Section:
    bots, main = request.bots, request.bots.main.name
    rows = bots.titled([figure_row(row) for row in pace.rows])
    answer, *details = (_length_finding(request, pace, count, claim) for count, claim in claims.items())
    to_watch, purposes = {}, {}
    for label, each in pace.extremes.items():
        flags = ("-p", each.players, "-s", each.strategy, "--seed", request.seed, "--game", each.number)
        if command := request.command("replay", *flags):
            to_watch[label] = command
            purposes[f"Watch {'a' if label == NO_WINNER else 'the'} {label} of {each.players} players"] = command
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
    shown: dict[str, list[Any]] = {"figure": [charted], "strategy": bots.shown}
    return Section(
        "pace",
        "How long is a game, and how does it end?",
        [answer, *_place_findings(request, pace), *_drama_findings(request, pace)],
        rows,
        Chart("bars", title, "", "$players", "$level", label_axis="players", only=shown),
        method="A typical game is the median of those that finished: half are shorter.",
        advice=advice,
        headline=True,
        data={"replay": to_watch},
        listing=_listing(request.game, rows_where(rows, strategy=main)),
        details=details,
        commands=commands(purposes),
        score=_score(rows, request, pace.seconds_per_turn),
        replays=replays,
    )
