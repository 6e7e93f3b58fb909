"""The pages on what a bomb is worth."""

from collections.abc import Mapping, Sequence

from playtest.reports.findings.badges import CASUAL, EFFECT, stated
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
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.monkey.bombs.judge import BombClaims
from playtest.reports.monkey.bombs.measure import TOLD_SEAT, TileValue, TileValues
from playtest.reports.statistics.claims import Claim, Position
from playtest.reports.statistics.intervals import apart, estimate_in, spread_of
from playtest.reports.statistics.rows import where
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


def _bomb_finding(players: int, claim: Claim, bots: Bots) -> Finding:
    evidence = f": it gives the {ordinal(TOLD_SEAT)} player {wins(claim.estimate)}."
    subject = f"With {players} players, a bomb in place of a number tile"
    return stated(claim, subject, EFFECT, evidence, title=bots.title)


def _other_tiles(rows: Sequence[Row]) -> list[Finding]:
    """Compare the tiles of one seat."""
    bomb, monkey = (row_where(rows, tile=tile) for tile in "BM")
    lead = apart(estimate_in(monkey), estimate_in(bomb)).sign if bomb and monkey else 0
    texts = [f"A monkey is worth {'more' if lead > 0 else 'less'} than a bomb."] if lead else []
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
    own = rows_where(rows, strategy=bots.main.name)
    bombs = [{**row, "label": f"a bomb, {row['position']} player"} for row in rows_where(own, tile="B")]
    told = f"{ordinal(TOLD_SEAT)} player"
    casual = [] if bots.main.name == CASUAL else rows_where(rows, strategy=CASUAL, tile="B", seat=TOLD_SEAT)
    others = [{**row, "label": f"a bomb, {told}, with {CASUAL} play"} for row in casual]
    others += [{**row, "label": f"a monkey, {told}"} for row in rows_where(own, tile="M", seat=TOLD_SEAT)]
    return listing_by_players([*bombs, *others], "$label", "extra wins in 100")


def _score(claim: Claim, rows: Sequence[Row], bots: Bots) -> Score:
    bombs = rows_where(rows, tile="B", seat=TOLD_SEAT)
    told = rows_where(bombs, strategy=bots.main.name)
    verdict, tone = _VERDICTS[claim.side]
    text = f"With {told[0]['players']} players, a bomb in the opening hand is worth about"
    worth = 100 * told[0]["estimate"]
    text += f" {counted(abs(worth), 'more wins' if worth >= 0 else 'fewer wins')} in 100 than a number tile."
    bars = bars_by_players(bombs, bots.main.name, [row["players"] for row in told])
    return Score("Bombs", verdict, tone, text, "Extra wins in 100 from a bomb", bars, level=bots.title(bots.main.name))


def _worth_section(rows: list[Row], bots: Bots, claims: Mapping[int, Claim], saved: float) -> Section:
    own, question = rows_where(rows, strategy=bots.main.name), "What is a bomb worth?"
    bombs = rows_where(own, tile="B", seat=TOLD_SEAT)
    if not bombs:
        return Section(
            "bombs",
            question,
            [Finding("No bomb could be swapped into a hand, so none was valued.")],
            rows,
            headline=True,
        )
    first, *later = (_bomb_finding(count, claim, bots) for count, claim in claims.items())
    players = bombs[0]["players"]
    chart = Chart(
        "bars",
        f"What each tile adds to the {ordinal(TOLD_SEAT)} player's opening hand, with {players} players",
        "extra wins in 100",
        "$tile",
        label_axis="B is a bomb, and M a monkey",
        reference="an average number tile",
        only={"strategy": [bots.main.name], "players": [players], "seat": [TOLD_SEAT]},
    )
    method = (
        "Each deal is played as dealt, and again with one random number tile of one hand exchanged for a tile from the"
        f" pile. {pairing_note([saved])}"
    )
    return Section(
        "bombs",
        question,
        [first, *_other_tiles(rows_where(own, players=players, seat=TOLD_SEAT))],
        rows,
        chart,
        method,
        _ADVICE[claims[players].side],
        headline=True,
        listing=_worth_listing(rows, bots),
        details=later,
        score=_score(claims[players], rows, bots),
    )


def _second_bomb_section(rows: list[Row], bots: Bots, claims: Mapping[int, Claim]) -> list[Section]:
    if not claims:
        return []
    main = bots.main.name
    first, *details = (
        stated(claim, f"With {count} players a second bomb", EFFECT, title=bots.title)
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
