"""Random decks, logs and card rules, dressed as people save them, and damaged.

Each trial takes a seed, and returns what went wrong. A dressed file must read as the plain one does, and a damaged one
may be refused, but only with a sentence.
"""

import csv
import dataclasses
import io
import json
import random
import warnings
from pathlib import Path

import openpyxl

from playtest.reports.decks.prices.sheet import priced_sheet
from playtest.reports.playing.logs import LoggedGame, read_log
from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import deck_text, load_rules
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.rule_checks import check_rule
from playtest.simulator.tokyo.rule_words import VOCABULARY, read_rule, rule_cells

TOKYO = load_rules("tokyo")
NAMES = [
    "Kiosk",
    "Café",
    "Злодей",
    "龍",
    "Total War",
    "a;=2+2",
    "=Sum",
    'The "Inn"',
    "Mill, old",
    "-1",
    "Mean Street",
    "B|C",
]
DEBRIS = [
    *(
        "",
        " ",
        "0",
        "-0",
        "1e999",
        "1e-999",
        "9" * 50,
        "1.000",
        "1,000",
        ".",
        ",",
        "x",
        "x0",
        "\u00b2",
        "\u0663",
        "\u00bd",
    ),
    *(
        "nan",
        "inf",
        "#REF!",
        "TRUE",
        "FALSE",
        '"',
        "'",
        "\n",
        "\x1b[0m",
        "Total",
        "Mean",
        "sum",
        "25:61",
        "1:2:3",
        "1h",
    ),
    *(
        "name",
        "cost",
        "copies",
        "id",
        "#",
        "player 1 win",
        "winner",
        "game",
        "players",
        "and",
        "not",
        "<=",
        "N",
        "(x999)",
    ),
]


def _spelled(luck, number):
    return luck.choice(["{}", "{}", "{}.0", "{},00", "+{}", " {} ", "{}.00E+00", "'{}"]).format(number)


def _saved(luck, rows, kinds=("csv", "csv", "xlsx", "json")):
    """The name of a file that holds the rows, of which the first is the header."""
    kind = luck.choice(kinds)
    if kind == "json":
        Path("sheet.json").write_text(json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]))
        return "sheet.json"
    rows = [row for each in rows for row in ([each, [""] * len(each)] if luck.random() < 0.1 else [each])]
    rows = [["My sheet"], [], *rows] if luck.random() < 0.3 else rows
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for number, row in enumerate(rows, start=1):
            for column, cell in enumerate(row, start=1):
                if isinstance(cell, str) and cell:
                    book.active.cell(number, column, cell.replace("\x1b", "")).data_type = "s"
                elif cell != "":
                    book.active.cell(number, column, cell)
        book.save("sheet.xlsx")
        return "sheet.xlsx"
    ending, quoting = luck.choice(["\n", "\r\n", "\r"]), luck.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text := io.StringIO(), delimiter=luck.choice(",;\t"), lineterminator=ending, quoting=quoting).writerows(
        rows
    )
    Path("sheet.csv").write_bytes(text.getvalue().encode(luck.choice(["utf-8", "utf-8-sig", "utf-16"])))
    return "sheet.csv"


def _dressed(luck, rows):
    order = luck.sample(range(len(rows[0])), len(rows[0]))
    cells = [[_spelled(luck, c) if type(c) is int and luck.random() < 0.3 else c for c in row] for row in rows]
    return [[row[at] for at in order] for row in cells]


def _damaged(luck, rows):
    rows = [list(row) for row in rows]
    for _ in range(luck.randint(1, 4)):
        row = luck.choice(rows)
        at = luck.randrange(len(row))
        row[at] = luck.choice([luck.choice(DEBRIS), f"{row[at]}{luck.choice(DEBRIS)}"])
    name = _saved(luck, rows)
    if luck.random() < 0.3:
        content = bytearray(Path(name).read_bytes())
        at = luck.randrange(len(content))
        content[at : at + luck.randrange(20)] = luck.randbytes(luck.randrange(4))
        Path(name).write_bytes(content)
    return name


def _deck(luck):
    """Some cards, and a sheet of them."""
    cards = [
        Card("", name, luck.randint(1, 9), luck.random() < 0.5, copies=luck.randint(1, 4), points=luck.randint(1, 5))
        for name in luck.sample(NAMES, luck.randint(1, 6))
    ]
    rows = [[card.name, card.cost, "keep" if card.keep else "Discard", card.points, card.copies] for card in cards]
    header = [
        "name",
        luck.choice(["cost", "Price"]),
        "Type",
        luck.choice(["points", "VP"]),
        luck.choice(["copies", "Qty"]),
    ]
    if luck.random() < 0.2:  # a row for each copy
        header, rows = header[:-1], [row[:-1] for row in rows for _ in range(row[-1])]
        luck.shuffle(rows)
    if luck.random() < 0.4:
        sums = [
            sum(row[at] for row in rows) if at not in (0, 2) and luck.random() < 0.7 else ""
            for at in range(len(header))
        ]
        rows.append([luck.choice(["Total", "Subtotal:", "Summe", "TOTAAL", "Итого"]), *sums[1:]])
    if luck.random() < 0.3:  # checkboxes that run on below the cards
        rows = [*([*row, luck.random() < 0.5] for row in rows), *[[""] * len(header) + [False]] * 3]
        header = [*header, "art done"]
    return cards, [header, *rows]


def _cards_in(name, **changes):
    deck = load_rules("tokyo", deck=name, **changes).deck
    return {dataclasses.replace(card, id="") for card in deck}


def sheets(seed):
    luck = random.Random(seed)
    cards, rows = _deck(luck)
    name = _saved(luck, _dressed(luck, rows))
    if _cards_in(name) != set(cards):
        return f"{rows} was read as {_cards_in(name)}"
    rules = load_rules("tokyo", deck=name)
    Path("again.csv").write_text(deck_text(rules), "utf-8")
    if _cards_in("again.csv") != set(cards):
        return f"{cards} did not outlast being written"
    column, value = luck.choice([("cost", 11), ("points", 9), ("heal", 2)])
    rules = rules.changed({f"{luck.choice(rules.deck).id}.{column}": value})
    prices, sheet = {card.id: luck.randint(0, 12) for card in rules.deck[::2]}, priced_sheet(rules, None)
    Path(sheet.name).write_bytes(sheet.content(prices))
    priced = {dataclasses.replace(card, id="", cost=prices.get(card.id, card.cost)) for card in rules.deck}
    if _cards_in(sheet.name) != priced or sheet.caveats(prices):
        return f"{rows} in {name} was repriced as {_cards_in(sheet.name)}: {sheet.caveats(prices)}"
    return _only_refused(lambda: priced_sheet(load_rules("tokyo", deck=_damaged(luck, rows)), None))


def logs(seed):
    luck, games, rows = random.Random(seed), [], []
    for _ in range(luck.randint(1, 8)):
        players, minutes, turns = luck.randint(2, 6), luck.randint(5, 130), luck.choice([None, luck.randint(5, 60)])
        winner = luck.randint(1, players)
        games.append(LoggedGame((None,) * players, winner - 1, turns, None, minutes))
        hours, rest = divmod(minutes, 60)
        time = luck.choice([minutes, f"{minutes} min", f"{hours}h {rest}m", f"{hours}:{rest:02}:00", f"~{minutes}"])
        seat = luck.choice([winner, f"P{winner}", f"Player {winner}"])
        rows.append(
            ["3 May", luck.choice([players, f"{players}p"]), seat, turns or luck.choice(["", "?", "n/a"]), time]
        )
    if luck.random() < 0.3:
        rows.insert(luck.randrange(len(rows)), ["4 May", 3, "abandoned", "", ""])
    if luck.random() < 0.3:
        rows.append(["Total", "", "", "", sum(game.minutes for game in games)])
    rows = [
        ["date", "players", luck.choice(["winner", "Winning seat"]), "turns", luck.choice(["time", "minutes"])],
        *rows,
    ]
    read = read_log(Path(_saved(luck, _dressed(luck, rows))), TOKYO, ())
    if read != games:
        return f"{rows} was read as {read}"
    return _only_refused(lambda: read_log(Path(_damaged(luck, rows)), TOKYO, ()))


def card_words(seed):
    luck = random.Random(seed)
    phrases = [luck.sample(VOCABULARY[column], luck.randint(*counts)) for column, counts in _PHRASES.items()]
    cells = [" and ".join(each.replace("N", str(luck.randint(1, 6))) for each in column) for column in phrases]
    try:
        rule = read_rule(*cells)
    except InputError as error:
        return None if "can never be true" in str(error) else f"{cells} was refused: {error}"
    joint, case = luck.choice([" and ", ", ", "; ", " & ", " AND "]), luck.choice([str.upper, str.lower, str.title])
    typed = [case(cell).replace(case(" and "), joint).replace(" ", luck.choice([" ", "  "])) for cell in cells]
    if not rule == read_rule(*typed) == read_rule(*rule_cells(rule).values()):
        return f"{cells}, {typed} and {rule_cells(rule)} are not one rule"
    words = [[*cell.split(), *luck.sample(DEBRIS, 2)] for cell in cells]
    damaged = [
        luck.choice([cell, " ".join(luck.sample(own, len(own) - 1))]) for cell, own in zip(cells, words, strict=True)
    ]
    return _only_refused(lambda: check_rule(read_rule(*damaged), "A card", True))


_PHRASES = {"when": (1, 1), "if": (0, 3), "do": (1, 3)}


def _only_refused(read):
    """Any exception but a refusal goes on to the caller."""
    try:
        read()
    except InputError as error:
        return None if str(error).rstrip()[-1] in ".?" else f"'{error}' is no sentence"
    return None


def faults(trial, seeds):
    with warnings.catch_warnings(action="ignore"):
        return [f"seed {seed}: {fault}" for seed in seeds if (fault := trial(seed))]
