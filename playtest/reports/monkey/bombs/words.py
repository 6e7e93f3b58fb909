"""The pages on what a bomb is worth."""

from collections.abc import Mapping, Sequence

from playtest.reports.findings.badges import CASUAL, EFFECT, jointly, stated
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import in_100, listed, number, wins, with_players
from playtest.reports.findings.sections import (
    BAD,
    GOOD,
    PLAIN,
    RATE,
    Bar,
    Chart,
    Finding,
    Row,
    Score,
    Section,
    row_where,
    rows_where,
)
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.monkey.bombs.judge import BombClaims
from playtest.reports.monkey.bombs.measure import TOLD_SEAT, TileValue, TileValues
from playtest.reports.statistics.claims import Claim, Position
from playtest.reports.statistics.intervals import apart, estimate_in, spread_of
from playtest.reports.statistics.rows import grouped, where
from playtest.reports.statistics.standings import fair_share
from playtest.reports.studies.headlines.words import pairing_note
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.monkey.state import BOMB
from playtest.simulator.monkey.words import tile_name

_ONE, _SECOND, _NAIVE = "one bomb swapped in", "a second bomb swapped in", '"won when played" (misleading)'


_VERDICTS = {
    Position.ABOVE: ("Worth having", GOOD),
    Position.BELOW: ("A burden", BAD),
    Position.INSIDE: ("Hardly matter", BAD),
    Position.UNCLEAR: ("Not clear yet", PLAIN),
}
_ADVICE = {
    Position.ABOVE: "Leave bombs as they are: players will be glad to see one.",
    Position.BELOW: "Make bombs easier to play, or take them out.",
    Position.INSIDE: "Make bombs stronger, or take them out and save a rule.",
    Position.UNCLEAR: "Play more games before you change the bombs.",
}


def _seats_text(seats: Sequence[int | str]) -> str:
    return f"the {listed([ordinal(int(seat)) for seat in seats])} player{'s' if seats[1:] else ''}"


def _bomb_finding(players: int, claims: Mapping[int, Claim], bots: Bots) -> Finding:
    by_verdict = grouped(claims, lambda seat: EFFECT.of(claims[seat]))
    verdicts = [f"{verdict} for {_seats_text(seats)}" for verdict, seats in by_verdict.items()]
    if len(by_verdict) == 1:
        verdicts = [f"{EFFECT.of(next(iter(claims.values())))} in every seat"]
    figures = [
        f"{number(100 * claim.estimate.value, signed=True)} for the {ordinal(seat)}" for seat, claim in claims.items()
    ]
    figures[0] = figures[0].replace(" for ", " wins in 100 for ") + " player"
    margin = number(100 * max(claim.estimate.margin for claim in claims.values()))
    text = f"In {bots.play} {with_players([players])}, a bomb in the opening hand {'; it '.join(verdicts)}."
    text += f" In place of a number tile it is worth {listed(figures)} (each \u00b1{margin})."
    parts = {str(seat): claim for seat, claim in claims.items()}
    return jointly(text, parts, bots.titles, lambda seats: f"for {_seats_text(seats)}")


def _shared_side(claims: Mapping[int, Claim]) -> Position:
    """A verdict on bombs as a whole must be true in every seat."""
    sides = {claim.side for claim in claims.values()}
    return sides.pop() if len(sides) == 1 else Position.UNCLEAR


def _other_tiles(rows: Sequence[Row]) -> list[Finding]:
    """Compare the tiles of one seat."""
    bomb, monkey = (row_where(rows, tile=tile) for tile in "BM")
    lead = apart(estimate_in(monkey), estimate_in(bomb)).sign if bomb and monkey else 0
    texts = []
    if lead and monkey:
        worth = f"{wins(estimate_in(monkey))} for the {monkey['position']} player"
        texts.append(f"A monkey, the wild tile, is worth {'more' if lead > 0 else 'less'} than a bomb: {worth}.")
    numbers = {row["tile"]: estimate_in(row) for row in rows if row["tile"].isdigit()}
    if len(numbers) > 1:
        spread = spread_of(numbers)
        ends = [
            f"{number(100 * numbers[tiles[0]].value, signed=True)} for rank {tiles[0]}"
            + (f" (too close to tell from {listed(sorted(tiles[1:], key=int))})" if tiles[1:] else "")
            for tiles in (spread.lowest, spread.highest)
        ]
        clear = f"For that player, the number tiles run from {ends[0]} to {ends[1]}."
        texts.append(clear if spread.clear else "No number tile is shown to be better than another.")
    return [Finding(text) for text in texts]


def _worth_listing(rows: Sequence[Row], bots: Bots) -> list[list[str]]:
    shown = [row for name in bots.shown for row in bots.titled(rows_where(rows, strategy=name, tile="B"))]
    return listing_by_players(shown, "$position player, $level play", "seat")


def _score(players: int, claims: Mapping[int, Claim], bots: Bots) -> Score:
    verdict, tone = _VERDICTS[_shared_side(claims)]
    if verdict == _VERDICTS[Position.UNCLEAR][0] and any(each.side == Position.ABOVE for each in claims.values()):
        verdict = "Help some seats"
    bars = []
    for seat, claim in claims.items():
        casual = claim.levels.get(CASUAL) if claim.quoted != CASUAL else None
        bars.append(Bar(f"{ordinal(seat)} player", 100 * claim.estimate.value, 100 * casual.value if casual else None))
    caption = f"Extra wins in 100 from a bomb, with {players} players"
    return Score("Bombs", verdict, tone, caption, bars, level=bots.title(bots.main.name))


def _worth_section(rows: list[Row], bots: Bots, claims: Mapping[int, Mapping[int, Claim]], saved: float) -> Section:
    own, question = rows_where(rows, strategy=bots.main.name), "What is a bomb worth?"
    if not claims:
        text = "No bomb could be swapped into a hand, so none was valued."
        return Section("bombs", question, [Finding(text)], rows, headline=True)
    first, *later = (_bomb_finding(count, each, bots) for count, each in claims.items())
    players = next(iter(claims))
    chart = Chart(
        "bars",
        "What a bomb in the opening hand adds, for each seat",
        "extra wins in 100",
        "$position",
        "$level play",
        "$players players",
        only={"strategy": bots.shown, "tile": ["B"]},
    )
    method = (
        "Each deal is played as dealt, and again with one random number tile of one hand exchanged for a tile from the"
        f" pile. {pairing_note([saved])}"
    )
    return Section(
        "bombs",
        question,
        [first, *_other_tiles(rows_where(own, players=players, seat=TOLD_SEAT))],
        bots.titled(rows),
        chart,
        method,
        _ADVICE[_shared_side(claims[players])],
        headline=True,
        listing=_worth_listing(rows, bots),
        caption="Extra wins in 100 from a bomb in place of a number tile",
        details=later,
        score=_score(players, claims[players], bots),
    )


def _second_bomb_section(rows: list[Row], bots: Bots, claims: Mapping[int, Claim]) -> list[Section]:
    if not claims:
        return []
    main = bots.main.name
    first, *details = (
        stated(
            claim,
            f"With {count} players, a second bomb for the {ordinal(TOLD_SEAT)} player",
            EFFECT,
            titles=bots.titles,
        )
        for count, claim in claims.items()
    )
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
    title, templates = "One bomb, two, and a misleading figure", ("$measure", "$level play", "$players players")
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


def _row(value: TileValue) -> Row:
    row = {"players": value.players, "strategy": value.strategy, "seat": value.seat, "tile": tile_name(value.tiles[0])}
    row |= {"position": ordinal(value.seat), **value.estimate.row(), **value.points.row("points")}
    return {**row, "reference": 0.0, "unit": RATE}


def pages(request: Request, found: TileValues, claims: BombClaims) -> list[Section]:
    singles = [_row(each) for each in found.rows if len(each.tiles) == 1]
    told = [each for each in where(found.rows, seat=TOLD_SEAT) if each.tiles[0] == BOMB]
    bombs = [{**_row(each), "measure": _SECOND if each.tiles[1:] else _ONE} for each in told]
    for (players, strategy), rate in found.won_when_played.items():
        row = {"players": players, "strategy": strategy, **(rate + -fair_share(1.0, players)).row(), "measure": _NAIVE}
        bombs.append({**row, "reference": 0.0, "unit": RATE})
    worth = _worth_section(singles, request.bots, claims.first, found.variance_saved)
    return [worth, *_second_bomb_section(bombs, request.bots, claims.second)]
