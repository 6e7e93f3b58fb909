"""How long is a game, how does it end, and is everyone still in it?"""

from collections.abc import Sequence
from typing import Any

from playtest.reports.findings.claims import Band, Claim, Wording, by_level
from playtest.reports.findings.prose import cell, counted, counts_text, listed, with_range
from playtest.reports.findings.scores import bars_by_players
from playtest.reports.findings.sections import PLAIN, Chart, Finding, Row, Score, Section, commands, rows_where
from playtest.reports.findings.story import steps_of
from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import alike
from playtest.reports.measure.lengths import NO_WINNER, Lengths
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.studies.catalogue import leading_players, usual_players
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.replay import replay
from playtest.simulator.model.declaration import Game
from playtest.strategies.loading.recipes import appraiser_for

_SIMILAR = 0.25
_RARE = (0.01, 0.001)  # a rate below each needs another decimal
_NOTABLY_UNFINISHED = 0.0005
_MOST_TURNS_TOLD = 200


def _minutes(minutes: float) -> str:
    return counted(minutes, "minutes") if minutes >= 1 else counted(60 * minutes, "seconds")


def _length_finding(game: Game, rows: Sequence[Row], bots: Bots, seconds_per_turn: float) -> Finding:
    """Of one player count."""
    main = bots.main.name
    at, players = {row["figure"]: row["estimate"] for row in rows_where(rows, strategy=main)}, rows[0]["players"]
    cut = f" {100 * at['unfinished']:.1f} in 100 were cut short, and are left out." * (
        at["unfinished"] >= _NOTABLY_UNFINISHED
    )
    if "median" not in at:
        return Finding(f"With {players} players, too few games finished to give a typical length.{cut}")
    typical = _minutes(at["median_minutes"])
    evidence = f": {counted(at['median'], game.length_unit)}"
    if game.printed_minutes:
        band, box = Band(*game.printed_minutes), "the {} to {} minutes on the box".format(*game.printed_minutes)
        wording = Wording(f"is longer than {box}", f"is shorter than {box}", f"lasts {box}", f"may last {box}")
        evidence += f", or about {typical}"
    else:
        band = Band.around(_SIMILAR * at["median_minutes"], at["median_minutes"])
        wording = Wording("", "", f"lasts about {typical}", f"lasts very roughly {typical}")
    evidence += f" at {counted(seconds_per_turn, 'seconds', None)} a turn."
    levels = by_level(rows_where(rows, figure="median_minutes"))
    subject = f"With {players} players a typical game"
    return Claim(subject, wording, levels, main, band, evidence + cut, "minutes", "In minutes, it").finding(bots.title)


def _drama_findings(game: Game, rows: Sequence[Row], told: Sequence[Row]) -> list[Finding]:
    at = {row["figure"]: estimate_in(row) for row in told}
    endings = {name.replace("_", " "): 100 * at[f"ended_{name}"].value for name in game.endings.values()}
    shares = [f"{name} ({share:.0f})" for name, share in endings.items() if share >= 0.5]
    texts = [f"How 100 games of {told[0]['players']} players end: {listed(shares)}."] * (len(shares) > 1)
    if "real_choice" in at:
        texts.append(f"There is {game.real_choice} on {100 * at['real_choice'].value:.0f} turns in 100.")
    if game.objective.is_cooperative:  # where a game with no winner is just a lost one
        return [Finding(text) for text in texts]
    stuck = max(rows_where(rows, figure="no_winner"), key=lambda row: (row["low"], row["estimate"]))
    if stuck["estimate"]:
        rate = with_range(estimate_in(stuck) * 100, "in 100", 1 + sum(stuck["estimate"] < each for each in _RARE))
        texts.append(f"Some games have no winner: {rate} with {stuck['players']} players and {stuck['level']} play.")
    return [Finding(text) for text in texts] + [Finding("Every game played had a winner.")] * (not stuck["estimate"])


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


def _told(job: Job, title: str, number: int) -> dict[str, Any]:
    story = replay(job, number, turns=_MOST_TURNS_TOLD, appraiser=appraiser_for(job.rules, job.players))
    return {"title": title, "steps": steps_of(story)}


def _to_watch(request: Request, results: Results, experiments: Sequence[Lengths]) -> tuple[dict[str, str], list[str]]:
    """Each kind of extreme game's command, from the last experiment that has one; and the same with their purposes."""
    replays, purposes = {}, {}
    for each in experiments:
        count, name = each.job.rules.players, each.job.players[0].name
        for label, number in each.extremes(results[each]).items():
            replays[label] = request.command(
                "replay", "-p", count, "-s", name, "--seed", request.seed, "--game", number
            )
            purposes[label] = f"Watch {'a' if label == NO_WINNER else 'the'} {label} of {count} players"
    watch = commands({purposes[label]: command for label, command in replays.items()})
    return {label: command for label, command in replays.items() if command}, watch


def study(request: Request, size: Size, play: Play) -> list[Section]:
    game, bots, main = request.game, request.bots, request.bots.main.name
    timed = request.options.get("seconds_per_turn")
    seconds_per_turn = timed or game.seconds_per_turn
    rule_sets = {rules.players: rules for rules in request.rule_sets(game.player_counts)}
    focus = game.default_players if game.default_players in rule_sets else min(rule_sets)
    experiments = [
        Lengths(alike(rules, player, request.seed, following=True), bots.weight(player), seconds_per_turn)
        for count, rules in rule_sets.items()
        for player in bots.levels(rules, search=count in (focus, usual_players(game)[0]))
    ]
    results = play(experiments, size)
    experiments.sort(key=lambda each: (each.job.players[0].name == main, each.job.rules.players == focus))
    rows, quoted, (replays, watch) = (
        bots.titled(results.rows()),
        experiments[-1],
        _to_watch(request, results, experiments),
    )
    told = (focus, *[count for count in rule_sets if count != focus][-1:])
    answer, *details = (
        _length_finding(game, rows_where(rows, players=count), bots, seconds_per_turn) for count in told
    )
    games = {"An ordinary game": 0, **{f"The {label}": n for label, n in quoted.extremes(results[quoted]).items()}}
    charted = "median_minutes" if rows_where(rows, figure="median_minutes", strategy=main) else "no_winner"
    title = "How long a typical game takes" if charted == "median_minutes" else "Games with no winner"
    shown: dict[str, list[Any]] = {"figure": [charted], "strategy": bots.shown}
    return [
        Section(
            "pace",
            "How long is a game, and how does it end?",
            [answer, *_drama_findings(game, rows, rows_where(rows, players=focus, strategy=main))],
            rows,
            Chart("bars", title, "", "$players", "$level", label_axis="players", only=shown),
            method="A typical game is the median of those that finished: half are shorter.",
            advice=(
                "Print these times on the box, with a few minutes more for a first game."
                if timed
                else "The seconds for a turn are a guess. Time a few real games before you print a length on the box."
            ),
            headline=True,
            data={"replay": replays},
            listing=_listing(game, rows_where(rows, strategy=main)),
            details=details,
            commands=watch,
            score=_score(rows, request, seconds_per_turn),
            replays=[_told(quoted.job, f"{label}, with {focus} players", number) for label, number in games.items()],
        )
    ]
