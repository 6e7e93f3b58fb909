"""How many bombs belong in the box, and whether it matters when they are played."""

import contextlib

from playtest.reports.catalogue import usual_players
from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Chart, Finding, Section, across_levels, effect_across_levels
from playtest.reports.grids import charted_figures, grid, measure_grid, range_finding
from playtest.reports.lab import Lab
from playtest.reports.prose import in_100, wins
from playtest.reports.stats import combined, estimate_in, verdict
from playtest.simulator.errors import InputError
from playtest.simulator.rules import Rules
from playtest.strategies.monkey.planner import Bombs

_MOST_BOMBS = 8
_HABITS = {
    Bombs.AT_ONCE: "at once",
    Bombs.FINISH: "saved for the finish",
    Bombs.BLOCK: "only to stop a near-winner",
    Bombs.JUDGED: "case by case",
}
_HABIT_LEVELS = ("casual", "planner", "expert:budget=50")


def _box_section(lab: Lab, rules: Rules, seconds: float) -> Section:
    points = []
    for count in range(_MOST_BOMBS + 1):
        with contextlib.suppress(InputError):  # too few tiles left to deal
            points += [
                ({**point, "setting": f"{count} bomb{'s' * (count != 1)}"}, changed)
                for point, changed in grid(rules, {"bombs": [count]})
            ]
    rows = measure_grid(lab, points, lab.levels(rules, search=False), seconds)
    main = [row for row in rows if row["strategy"] == lab.main.name]
    figures = [figure for figure in charted_figures(main) if figure not in ("seat_gap", "bomb")]
    lengths = [row for row in main if row["figure"] == "length"]
    title = (
        f"Going from {lengths[0]['setting']} to {lengths[-1]['bombs']} takes a game from"
        f" {lengths[0]['estimate']:.1f} rounds to {lengths[-1]['estimate']:.1f}"
    )
    ends = {row["strategy"]: row for row in rows if row["figure"] == "length"}
    starts = {row["strategy"]: row for row in reversed(rows) if row["figure"] == "length"}
    changes = {level: combined([estimate_in(ends[level]), estimate_in(starts[level]) * -1]) for level in ends}
    answers = {level: {1: "longer", -1: "shorter", 0: None}[change.sign] for level, change in changes.items()}
    return Section(
        "bomb-count",
        "How many bombs belong in the box?",
        [
            across_levels(f"{title}.", answers),
            *(range_finding(main, figure) for figure in figures if figure != "length"),
        ],
        rows,
        Chart(
            "curves",
            title,
            "",
            "$bombs",
            "$strategy",
            "$label",
            "bombs in a set",
            reference="fair share",
            only={"figure": figures},
        ),
        method=f"Games of {rules.players} players. The bots were not retuned for each number of bombs.",
    )


def _habit_section(lab: Lab, rules: Rules, seconds: float) -> Section:
    named = [player.name for player in lab.request.strategies if player.name in ("casual", "planner", "expert")]
    plans = []
    for level in named or _HABIT_LEVELS:
        players = {
            habit: lab.player(f"{level}{',' if ':' in level else ':'}bombs={habit.name.lower()}") for habit in _HABITS
        }
        experiment = Experiment(lab.share_of_time(players[Bombs.JUDGED]))
        jobs = {habit: lab.one_among(rules, player, lab.player(level)) for habit, player in players.items()}
        plans.append(
            (
                level.partition(":")[0],
                experiment,
                {
                    habit: experiment.watch(experiment.win_share(job, job.players[0].name))
                    for habit, job in jobs.items()
                },
            )
        )
    with lab.asking(strategies=lab.request.strategies if named else ()):
        lab.play([plan[1] for plan in plans], seconds)
    rows = [
        {
            "players": rules.players,
            "strategy": level,
            "habit": habit.name.lower(),
            "label": _HABITS[habit],
            **experiment.rate(share).row(),
            "reference": 1 / rules.players,
            "unit": RATE,
        }
        for level, experiment, shares in plans
        for habit, share in shares.items()
    ]
    level, experiment, shares = next((plan for plan in plans if plan[0] == lab.main.name), plans[len(plans) // 2])
    simple = sorted(
        (habit for habit in shares if habit != Bombs.JUDGED), key=lambda habit: -experiment.mean(shares[habit]).value
    )
    best = max(shares, key=lambda habit: experiment.mean(shares[habit]).value)
    gaps = {name: each.mean(rates[best] - rates[simple[-1]], len(shares)) for name, each, rates in plans}
    matters = {"unfair": "is a real decision", "fair": "matters little", "undecided": "may matter"}[
        verdict(gaps[level], lab.tolerance)
    ]
    lead = experiment.mean(shares[simple[0]] - shares[simple[1]], len(simple))
    tie = "" if lead.sign else f", tied with '{_HABITS[simple[1]]}'"
    title = f"When to play a bomb {matters}"
    text = f"{title}: '{_HABITS[best]}' beats '{_HABITS[simple[-1]]}' by {in_100(gaps[level], 'wins')}."
    return Section(
        "bomb-habits",
        "When should a bomb be played?",
        [
            effect_across_levels(text, gaps, lab.tolerance),
            Finding(f"The best simple habit is '{_HABITS[simple[0]]}'{tie}."),
            Finding(
                "Judging each bomb case by case is worth"
                f" {wins(experiment.mean(shares[Bombs.JUDGED] - shares[simple[0]]))} beyond that."
            ),
        ],
        rows,
        Chart("rows", title, "wins in 100 games", "$label", "$strategy", reference="fair share"),
        method=(
            f"In games of {rules.players}, one player follows the habit and the others judge case by case."
            " Everyone always plays a bomb that wins the game."
        ),
    )


def study(lab: Lab, seconds: float) -> list[Section]:
    rules = lab.tables(usual_players(lab.game))[0]
    with lab.portion(0, 0.5):
        box = _box_section(lab, rules, seconds / 2)
    with lab.portion(0.5, 1):
        return [box, _habit_section(lab, rules, seconds / 2)]
