"""A deck is written back with its costs changed, and all else as it was."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support import invoke

from playtest.reports.decks.prices.sheet import priced_sheet
from playtest.simulator.model.rule_files import load_rules

pytestmark = pytest.mark.filterwarnings("ignore::playtest.simulator.errors.PlaytestWarning")
PRICES = {"café": 12, "kiosk": 3}
CSV = "My deck\n\nText;Name;Price;Type;VP;Qty\n"
CSV += '"7; ""big""\nand 7";Café; "{}";discard;7;1\n7;Kiosk;3,0;discard;1;7\n;Cut;7;keep;;0'


def rewritten(name, out=None):
    return priced_sheet(load_rules("tokyo", deck=name), out and Path(out)).content(PRICES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_csv_keeps_every_other_byte(encoding, line_end):
    encoding = "mac-roman" if (encoding, line_end) == ("cp1252", "\r") else encoding  # only a Mac ends lines so
    before, after = (CSV.format(cost).replace("\n", line_end).encode(encoding) for cost in (7, 12))
    Path("deck.csv").write_bytes(before)
    assert rewritten("deck.csv") == after


def test_json_keeps_its_other_keys():
    cards = [{"name": "Café", "cost": 7, "type": "discard", "points": 2, "art": "a.png"}]
    Path("deck.json").write_text(json.dumps({"version": 3, "cards": cards}))
    assert json.loads(rewritten("deck.json")) == {"version": 3, "cards": [{**cards[0], "cost": 12}]}


def workbook(cost_cells=None):
    """With a tab of notes, a bold cost and a picture. The cost cells may be replaced, as Excel would store formulas."""
    book = openpyxl.Workbook()
    book.active.append(["Remember the milk"])
    tab = book.create_sheet("Cards & more")
    for row in (["name", "cost", "type", "points"], ["Café", 7, "discard", 6], ["Kiosk", 3, "discard", 2]):
        tab.append(row)
    tab["B2"].font = openpyxl.styles.Font(bold=True)
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile("deck.xlsx", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for number, cell in (cost_cells or {}).items() if name.endswith("sheet2.xml") else ():
                content = content.replace(f"<v>{number}</v>".encode(), f"{cell}<v>{number}</v>".encode())
            new.writestr(name, content)
        new.writestr("xl/media/art.png", b"a picture")


def test_a_workbook_keeps_its_tabs_styles_and_pictures():
    workbook()
    Path("new.xlsx").write_bytes(rewritten("deck.xlsx"))
    notes, cards = openpyxl.load_workbook("new.xlsx").worksheets
    assert (notes["A1"].value, cards["B2"].value, cards["B2"].font.bold, cards["B3"].value) == (
        "Remember the milk",
        12,
        True,
        3,
    )
    with zipfile.ZipFile("deck.xlsx") as old, zipfile.ZipFile("new.xlsx") as new:
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed <= {"xl/worksheets/sheet2.xml", "xl/workbook.xml"}


def test_a_formula_gives_way_to_its_price_and_those_that_shared_it_keep_theirs():
    workbook({7: '<f t="shared" ref="B2:B3" si="0">D2+1</f>', 3: '<f t="shared" si="0"/>'})
    Path("new.xlsx").write_bytes(rewritten("deck.xlsx"))
    assert [cell.value for cell in openpyxl.load_workbook("new.xlsx").worksheets[1]["B"]] == ["cost", 12, "=D3+1"]
    assert {card.id: card.cost for card in load_rules("tokyo", deck="new.xlsx").deck} == PRICES


@pytest.mark.parametrize(("source", "out"), [("deck.xlsx", "new.csv"), ("deck.csv", "new.xlsx")])
def test_another_kind_of_file_gets_the_same_cards(source, out):
    workbook()
    Path("deck.csv").write_text("name,cost,type,points,note\nCafé,7,discard,6,=1+1\nKiosk,3,discard,2,007\n", "utf-8")
    Path(out).write_bytes(rewritten(source, out))
    assert {card.id: card.cost for card in load_rules("tokyo", deck=out).deck} == PRICES
    if out.endswith(".xlsx"):
        notes = openpyxl.load_workbook(out).active["E"]
        assert [(cell.value, cell.data_type) for cell in notes[1:]] == [("=1+1", "s"), ("007", "s")]


def with_formulas(formulas, edit=lambda tab: None):
    """Café costs 7 and Kiosk 3. openpyxl cannot store a formula's result, so formulas are put in by their cells."""
    book = openpyxl.Workbook()
    for row in (["name", "cost", "type", "points"], ["Café", 7, "discard", 6], ["Kiosk", 3, "discard", 2]):
        book.active.append(row)
    edit(book.active)
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile("deck.xlsx", "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            for cell, formula in formulas.items():
                xml = xml.replace(f'<c r="{cell}" t="n">', f'<c r="{cell}" t="n">{formula}')
            new.writestr(name, xml)


@pytest.mark.parametrize(
    "formulas",
    [
        {"B3": "<f>B2-4</f>"},
        {"B3": "<f>D3+1</f>", "D3": "<f>SUM($B$2:B2)-5</f>"},
        {"B2": '<f t="array" ref="B2:B3">D2:D3+1</f>'},
        {"B3": "<f>dearest-4</f>"},
    ],
    ids=["chained", "through another column", "an array", "by a name"],
)
@pytest.mark.oldest
def test_no_formula_is_left_that_would_make_it_another_deck_when_recalculated(formulas):
    with_formulas(formulas)
    Path("new.xlsx").write_bytes(rewritten("deck.xlsx"))
    rows = list(openpyxl.load_workbook("new.xlsx").active.values)
    assert rows[1:] == [("Café", 12, "discard", 6), ("Kiosk", 3, "discard", 2)]


def test_a_total_keeps_its_formula_and_shows_the_new_sum():
    with_formulas({"B4": "<f>SUM(B2:B3)</f>"}, lambda tab: tab.append(["Total", 10]))
    Path("new.xlsx").write_bytes(rewritten("deck.xlsx"))
    shown = [openpyxl.load_workbook("new.xlsx", data_only=results).active["B4"].value for results in (False, True)]
    assert shown == ["=SUM(B2:B3)", 15]


def test_a_merged_cost_is_split():
    with_formulas({}, lambda tab: tab.merge_cells("B2:B3"))
    Path("new.xlsx").write_bytes(priced_sheet(load_rules("tokyo", deck="deck.xlsx"), None).content({"café": 12}))
    assert [cell.value for cell in openpyxl.load_workbook("new.xlsx").active["B"]] == ["cost", 12, 7]


@pytest.mark.parametrize("name", ["deck.xlsx", "deck.csv"])
def test_cards_that_were_changed_by_a_flag_are_written_as_they_were_priced(name):
    workbook()
    Path("deck.csv").write_text("name,cost,type,points\nCafé,7,discard,6\nKiosk,3,discard,2\n", "utf-8")
    changes = {"kiosk.points": 5, "kiosk.heal": 1, "café.do": "gain 1 energy", "café.cost": 9}
    rules = load_rules("tokyo", deck=name, **changes)
    sheet = priced_sheet(rules, None)
    Path(sheet.name).write_bytes(sheet.content({"kiosk": 4}))
    assert load_rules("tokyo", deck=sheet.name).deck == rules.changed({"kiosk.cost": 4}).deck
    assert sheet.caveats({"kiosk": 4}) == []


def test_the_manifest_does_not_hold_the_workbook_and_a_lost_one_comes_back():
    workbook()
    words = ["reprice", "tokyo", "--deck", "deck.xlsx", "-s", "balanced", "-n", 200, "--seed", 1, "--out", "out"]
    invoke(*words)
    first = Path("out/repriced.xlsx").read_bytes()
    (section,) = json.loads(Path("out/manifest.json").read_text())["games"][0]["sections"]
    assert (section["attachments"], section["attached"]) == ({}, ["repriced.xlsx"])
    Path("out/repriced.xlsx").unlink()
    invoke(*words)
    assert Path("out/repriced.xlsx").read_bytes() == first
