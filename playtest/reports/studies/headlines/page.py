"""The page on what a change moves."""

from collections.abc import Sequence

from playtest.reports.findings.badges import CASUAL, casual_beside
from playtest.reports.findings.prose import listed
from playtest.reports.findings.sections import RATE, Chart, Finding, Section
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.figures import leading_figure
from playtest.reports.measure.shifts import Shift, Shifts
from playtest.reports.statistics.intervals import round_up, sure_to_show
from playtest.reports.statistics.rows import grouped, where
from playtest.reports.studies.headlines.judge import shift_claim, worth_telling
from playtest.reports.studies.headlines.words import not_measured, pairing_note, shift_finding, shift_row

_TOLD = 6


def _what_could_be_missed(rates: Sequence[Shift], comparisons: int) -> list[Finding]:
    by_topic = grouped(sorted(rates, key=lambda each: each.topic), lambda each: each.topic)
    margins = {topic: max(each.estimate.margin for each in own) for topic, own in by_topic.items()}
    sizes = [
        f"{min(round_up(100 * sure_to_show(margin, comparisons)), 100):g} in 100 {topic}"
        for topic, margin in margins.items()
        if margin
    ]
    return [Finding(f"A change of less than {', or '.join(sizes)} could have been missed.")] if sizes else []


def _for_casual(shifts: Sequence[Shift], bots: Bots) -> str:
    if not (casual := casual_beside(shifts, bots.main.name)):
        return ""
    found = f"the surest is in {casual[0].label}" if casual[0].moved else "no change is shown"
    return f" That is for {bots.title(bots.main.name)} play; for {CASUAL} play, {found}."


def shifts_section(name: str, question: str, shifts: Shifts, bots: Bots, opening: str = "") -> Section:
    main = bots.main.name
    own, moved = where(shifts.rows, strategy=main), worth_telling(shifts.rows, main)
    findings = [shift_finding(each, shift_claim(each, shifts.rows), bots.titles) for each in moved[:_TOLD]]
    if further := [f"{each.label} with {each.players} players" for each in moved[_TOLD:]]:
        findings.append(Finding(f"These moved too: {listed(further)}."))
    if not any(each.estimate.margin for each in own):
        title = "Nothing moves: every difference is exactly zero"
    elif all(each.is_slight for each in own):
        title = "No figure that was measured moves by enough to matter"
    else:
        title = f"The surest change is in {moved[0].label}" if moved else "No figure is yet shown to move"
    findings += _what_could_be_missed(where(own, unit=RATE), shifts.comparisons)
    saved = [each.variance_saved for each in where(own, figure=leading_figure(bots.game))]
    answer = Finding(f"{opening} {title}.{_for_casual(shifts.rows, bots)}".strip())
    return Section(
        name,
        question,
        [answer, *findings, *not_measured(shifts.lacking)],
        [shift_row(each) for each in sorted(shifts.rows, key=lambda each: each.strategy != main)],
        Chart(
            "rows", title, "", "$label", "$players players", "$axis", reference="no change", only={"strategy": [main]}
        ),
        method=f"Both rule sets meet the same deals and dice, with {bots.title(main)} play. {pairing_note(saved)}",
    )
