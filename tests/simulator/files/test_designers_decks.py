"""Decks as designers and their card tools keep them."""

import json
import re
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pytest
import random_sheets

from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import deck_text, load_rules
from playtest.simulator.tokyo.cards import CARDS, Card

pytestmark = pytest.mark.oldest
KIOSK = Card("kiosk", "Kiosk", 3, False, points=1)
HEADER, KIOSK_ROW = ["Name", "Cost", "Type", "Points"], ["Kiosk", 3, "Discard", 1]
PRINTED = {card.id: card for card in CARDS}


def read(path):
    """The cards by id, and the warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        deck = load_rules("tokyo", deck=path).deck
    return {card.id: card for card in deck}, "\n".join(str(warning.message) for warning in caught)


def read_text(*lines, name="deck.csv"):
    Path(name).write_text("\n".join(lines), "utf-8")
    return read(name)


def copies_under(headings, *cells):
    rows = (f"{cell},Card {number:03},3,discard,1" for number, cell in enumerate(cells))
    cards, said = read_text(f"{headings},Name,Cost,Type,Points", *rows)
    return [card.copies for card in cards.values()], said


def workbook(hidden=(), **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        tab.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            tab.append(row)
    book.active = next(at for at, title in enumerate(tabs) if title not in hidden)
    book.save("deck.xlsx")
    return "deck.xlsx"


def workbook_with_formula(column, kind, result, asks_to_calculate):
    """A deck whose one formula has a stored result, which openpyxl cannot write."""
    workbook(Cards=[[*HEADER, "Heal", "Notes"], [*KIOSK_ROW, 0, "none"]])
    with zipfile.ZipFile("deck.xlsx") as source, zipfile.ZipFile("formula.xlsx", "w") as target:
        for name in source.namelist():
            cell = f'<c r="{column}2" t="{kind}"><f>Z9</f><v>{result}</v></c>'
            xml = re.sub(f'<c r="{column}2".*?</c>', cell, source.read(name).decode())
            target.writestr(name, xml if asks_to_calculate else xml.replace('fullCalcOnLoad="1"', ""))
    return "formula.xlsx"


@pytest.mark.parametrize(
    "heading",
    [
        "Qty",
        "QTY.",
        "quantity",
        "Count",
        "#count",
        "Amount",
        "# of cards",
        "Anzahl",
        "Qté",
        "Duplication",
        "#",
        "Number",
        "x",
    ],
)
def test_the_count_is_read_under_any_of_its_names(heading):
    copies, said = copies_under(heading, 8, 0, "x2", "")
    assert copies == [8, 0, 2, 1]
    assert f"'{heading}' as copies" in said


@pytest.mark.parametrize("cells", [(2, 1, 3), (0, 1, 2), ("001", "004"), (101, 107), (1, 2, 4, 5, 6, 9, 10, 12)])
def test_serial_numbers_are_not_counts_and_the_designer_is_told(cells):
    copies, said = copies_under("#", *cells)
    assert copies == [1] * len(cells)
    assert "under '#', name it 'copies'" in said


def test_an_unknown_column_of_numbers_is_pointed_out_when_nothing_gives_the_count():
    assert "under 'In the box', name it 'copies'" in copies_under("In the box", 2, 2)[1]


@pytest.mark.parametrize(
    ("headings", "cells", "complaint"),
    [("Qty,Count", ("1,2", "3,4"), "'Qty' and 'Count' could each be"), ("Number", (4, 7), "copies or serial numbers")],
)
def test_a_count_in_doubt_is_refused(headings, cells, complaint):
    with pytest.raises(InputError, match=complaint):
        copies_under(headings, *cells)


@pytest.mark.parametrize(
    ("headings", "cells", "copies"),
    [("count,copies", ("5,2", "5,0"), [2, 0]), ("#,Qty", ("5,2", "5,0"), [2, 0]), ("Count", ("the stars", ""), [1, 1])],
)
def test_a_column_that_only_sounds_like_the_count_stays_notes(headings, cells, copies):
    found, said = copies_under(headings, *cells)
    assert found == copies
    assert f"taken as notes: {headings.split(',')[0].lower()}." in said


def test_printed_cards_keep_their_behaviour_at_the_sheets_price():
    cards, said = read_text("Name,Cost,Type,Text", "Skyscraper,2,Discard,Four stars", "smoke cloud,4,Keep,Reroll")
    assert cards == {
        "skyscraper": Card("skyscraper", "Skyscraper", 2, False, points=4),
        "smoke_cloud": PRINTED["smoke_cloud"],
    }
    assert re.search("play as printed.*: Skyscraper, smoke cloud", said)


def test_the_printed_deck_can_be_read_from_names_and_prose_alone():
    rows = (
        f"{card.name},{card.cost},{'keep' if card.keep else 'discard'},{card.copies},See the card" for card in CARDS
    )
    assert read_text("Name,Cost,Type,Qty,Effect", *rows)[0] == PRINTED


def test_a_printed_card_is_blanked_by_a_zero_or_an_empty_cell_and_named():
    cards, said = read_text(
        "name,cost,type,points,effects", "Tank,4,discard,0,", "Wings,6,keep,,", "Kiosk,3,discard,1,"
    )
    assert [card.id for card in cards.values() if card.does_nothing] == ["wings", "tank"]
    assert "do nothing: Wings, Tank." in said


def test_a_printed_card_is_as_printed_in_the_columns_that_the_sheet_lacks():
    cards, said = read_text("name,cost,type,points", "Tank,4,discard,5", "Gas Refinery,6,discard,2")
    assert (cards["tank"].points, cards["tank"].damage_self) == (5, 3)
    assert cards["gas_refinery"] == PRINTED["gas_refinery"]
    assert re.search("keep the part of the printed card .*: Tank, Gas Refinery", said)


def test_a_deck_whose_cards_in_play_all_do_nothing_is_refused():
    with pytest.raises(InputError, match=r"every card does nothing \(Dud\)"):
        read_text("name,cost,type,copies,points", "Dud,1,keep,3,", "Kiosk,3,discard,0,1")


@pytest.mark.parametrize("name", ["{} (x2)", "{} (2x)", "{} [X2]", "{}(\u00d72)", "{} (2 copies)", "{} x2", "2x {}"])
def test_a_count_in_a_printed_cards_name(name):
    assert read_text("Name,Cost,Type", f"{name.format('Extra Head')},7,Keep")[0] == {
        "extra_head": PRINTED["extra_head"]
    }


@pytest.mark.filterwarnings("ignore:.*their copies")
def test_a_count_in_a_new_cards_name_needs_brackets_and_gives_way_to_the_column():
    cards, said = read_text(
        "name,cost,type,points,copies", "Kiosk (x3),3,discard,1,", "Score x2,3,discard,1,", "Boost (x2),3,discard,1,5"
    )
    assert {card.name: card.copies for card in cards.values()} == {"Kiosk": 3, "Score x2": 1, "Boost (x2)": 5}
    assert re.search(r"not read as their copies.*: Score x2, Boost \(x2\)", said)
    assert read_text(deck_text(load_rules("tokyo", deck="deck.csv")))[0] == cards


@pytest.mark.parametrize(
    "other",
    [[["Name", "Type", "File"], ["Star", "icon", "a.svg"]], [["Name", "Cost", "Art"], ["Ann", 40, "done"]], [HEADER]],
)
def test_a_side_tab_is_passed_over(other):
    assert read(workbook(Other=other, Cards=[HEADER, KIOSK_ROW]))[0] == {"kiosk": KIOSK}


def test_a_hidden_copy_is_passed_over():
    cards, said = read(workbook(["Old"], Old=[HEADER, ["Kiosk", 9, "Discard", 1]], Cards=[HEADER, KIOSK_ROW]))
    assert cards == {"kiosk": KIOSK}
    assert "the tab 'Cards', and not 'Old'" in said


def test_two_visible_decks_are_refused_by_name():
    with pytest.raises(InputError, match="tabs 'Base', 'Extra'"):
        read(workbook(Base=[HEADER, KIOSK_ROW], Extra=[HEADER, KIOSK_ROW]))


@pytest.mark.parametrize(
    "formula", [("E", "str", "", True), ("E", "n", 0, False), ("B", "n", 3, True), ("F", "n", 0, True)], ids=str
)
def test_a_formula_is_read_as_its_result(formula):
    assert read(workbook_with_formula(*formula))[0] == {"kiosk": KIOSK}


@pytest.mark.parametrize("formula", [("B", "n", 0, True), ("B", "n", "", False), ("A", "n", "", True)], ids=str)
def test_a_formula_that_was_never_calculated_is_refused(formula):
    with pytest.raises(InputError, match=r"line 2: the formula =Z9 has not been calculated: open .* save"):
        read(workbook_with_formula(*formula))


@pytest.mark.parametrize(
    ("header", "keep", "discard"),
    [
        ("Title,Price,Kind,VP", "Permanent", "Instant"),
        ("Card Name,Cost (energy),Card Type,Stars", "Keep", "Discard"),
        ("Name,Kosten,Typ,Punkte", "Behalten", "Abwerfen"),
        ("Nom,Coût,Type,Points", "Garder", "Défausser"),
        ("Nombre,Coste,Tipo,Puntos", "Conservar", "Descartar"),
        ("Nome,Costo,Tipo,Punti", "Tieni", "Scarta"),
    ],
)
def test_plain_synonyms_and_other_languages(header, keep, discard):
    cards, _ = read_text(header, f"Kiosk,3,{discard},1", f"Hat,2,{keep},4")
    assert cards == {"kiosk": KIOSK, "hat": Card("hat", "Hat", 2, True, points=4)}


def test_a_columns_own_name_outranks_a_synonym():
    lines = "Title,Price,Kind", "Title,Price,Category,name,cost,type,points", "The Shop,9,keep,Kiosk,3,discard,1"
    assert read_text(*lines)[0] == {"kiosk": KIOSK}


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["My deck", "Label;Gold;Sort", "Kiosk;3;discard"], "It has Label, Gold, Sort"),
        (["Name,Gold,Type", "Kiosk,3,discard"], "'cost' is missing: .* Name, Gold, Type"),
        (["Name,Cost,Type,Effect", "Kiosk,3,Discard,Score one star"], "goes in a notes column"),
        (
            ["name,cost,type,effects", "Kiosk,3,discard,Score one star"],
            "line 2: 'Score one star' is not .* notes column",
        ),
        (["Name,Cost,Type,Effect", "Kite,3,Keep,wngs"], "did you mean 'wings'"),
    ],
)
def test_a_sheet_that_cannot_be_read_says_what_it_found(lines, complaint):
    with pytest.raises(InputError, match=complaint):
        read_text(*lines)


@pytest.mark.parametrize("wrap", [lambda cards: cards, lambda cards: {"version": 2, "cards": cards}])
def test_a_json_list_of_cards(wrap):
    entries = [
        {"name": "Kiosk", "cost": 3, "type": "discard", "points": 1},
        {"name": "Kite", "cost": 2, "type": "keep", "effects": ["wings=3", "jets"]},
    ]
    cards, _ = read_text(json.dumps(wrap(entries), indent=1), name="deck.json")
    assert cards == {"kiosk": KIOSK, "kite": Card("kite", "Kite", 2, True, effects=(("wings", 3), ("jets", 1)))}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('["Kiosk"]', "is JSON, but"),
        ('[{"name": ', "not valid JSON"),
        ('[{"name": "A", "cost": "x", "type": "keep"}]', "entry 1: cost"),
    ],
)
def test_wrong_json_gets_a_true_message(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_text(text, name="deck.json")


def test_cut_rows_do_not_count_towards_the_limit():
    assert copies_under("copies", *[0] * 291, *[1] * 9)[0] == [1] * 9


def test_a_cut_row_may_be_unfinished():
    assert read_text("qty,name,cost,type,points", "0,Idea,?,,", "1,Kiosk,3,discard,1")[0] == {"kiosk": KIOSK}


def test_too_large_a_deck_is_refused_with_its_true_size():
    with pytest.raises(InputError, match="has 660 cards"):
        copies_under("copies", *[1] * 660)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Злодей", "Деревня"]),
        ("cp1250", ["Złodziej", "Żaba"]),
        ("mac-roman", ["Bäckerei", "Mühle"]),
        ("shift_jis", ["どろぼう", "ドラゴン"]),
        ("cp1252", ["Café", "Défilé"]),
    ],
)
def test_an_older_encoding_is_read_and_named(encoding, names):
    lines = ["Name;Kosten;Typ;Punkte", *(f"{name};3;abwerfen;1" for name in names)]
    Path("deck.csv").write_bytes("\r\n".join(lines).encode(encoding))
    cards, said = read("deck.csv")
    assert {card.name for card in cards.values()} == set(names)
    assert f"If '{names[0]}' is wrong, save it as UTF-8" in said


def edited_workbook(rows, edit):
    book = openpyxl.load_workbook(workbook(Cards=rows))
    edit(book.active)
    book.save("deck.xlsx")
    return read("deck.xlsx")


def test_a_merged_cell_counts_for_every_row_and_a_merged_heading_is_no_card():
    def merge(tab):
        tab.merge_cells("B2:B3")
        tab.merge_cells("A4:D4")

    cards, said = edited_workbook([HEADER, KIOSK_ROW, ["Mall", None, "Discard", 2], ["Expansion"]], merge)
    assert {card.name: card.cost for card in cards.values()} == {"Kiosk": 3, "Mall": 3}
    assert "'Expansion' on line 4" in said


def test_a_hidden_row_is_named():
    rows = [HEADER, KIOSK_ROW, ["Mall", 5, "Discard", 2]]
    cards, said = edited_workbook(rows, lambda tab: setattr(tab.row_dimensions[3], "hidden", True))
    assert "mall" in cards
    assert "hidden, but count like any other: Mall on line 3" in said


def test_the_tabs_that_are_read_and_skipped_are_named():
    said = read(workbook(Cards=[HEADER, KIOSK_ROW], Buildings=[["Name", "Needs"], ["Loom", "cloth"]], Empty=[]))[1]
    assert "reading the tab 'Cards', and not 'Buildings'." in said


def test_a_row_for_each_copy():
    cards, _ = read_text("name,cost,type,points", *["Kiosk,3,discard,1", "Mall,5,discard,2"] * 2, "kiosk,3,discard,1")
    assert {card.name: card.copies for card in cards.values()} == {"Kiosk": 3, "Mall": 2}


def test_numbers_as_a_spreadsheet_leaves_them_and_checkboxes_that_run_on():
    rows = [[*HEADER, "Art done"], ["Kiosk", 1.1 * 50, "Discard", "1,0", True], *[[None] * 4 + [False]] * 3]
    assert read(workbook(Cards=rows))[0] == {"kiosk": Card("kiosk", "Kiosk", 55, False, points=1)}


def test_what_playtest_writes_is_text_even_to_a_spreadsheet_that_splits_at_semicolons():
    cards, _ = read_text("name,cost,type,points", '"a;=2+2",3,discard,1')
    written = deck_text(load_rules("tokyo", deck="deck.csv"))
    assert ";=" not in written
    assert '"a;\'=2+2"' in written
    assert read_text(written)[0] == cards


@pytest.mark.parametrize("trial", [random_sheets.sheets, random_sheets.logs, random_sheets.card_words])
@pytest.mark.slow
def test_random_files_read_as_the_plain_ones_do_and_damaged_ones_get_a_sentence(trial):
    assert random_sheets.faults(trial, range(60)) == []
