"""Charts and pages that hold any deck: many cards, long names and other scripts."""

import io
import os
import re
import warnings
from concurrent.futures import wait
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from pypdf import PdfReader
from support import PIG, invoke

from playtest.reports.findings.sections import Chart, Finding, Score, Section
from playtest.reports.output import document
from playtest.reports.output.charts import PAGE, PHONE, draw, in_pages, themed
from playtest.reports.output.folder import read_manifest
from playtest.reports.output.manifest import restored
from playtest.reports.output.painter import Painter
from playtest.reports.output.rendering import render
from playtest.reports.output.result import Part, Result
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.model.rule_files import load_rules

FACTS = {"strategies": [], "rules": {}, "rulings": [], "games": 1, "changes": "", "notes": [], "credit": ""}
FACTS |= {"remarks": [], "doubt": ""}
MANY = [f"Card {number:03}" for number in range(256)]
LONG = [("Godzilla eats the city " * 9)[:200], "W" * 200]


def chart_of(names):
    rows = [{"name": name, "estimate": at, "low": at - 1, "high": at + 1} for at, name in enumerate(names)]
    return Chart("rows", f"{names[-1]} is best", "wins", "$name (3)"), rows


def rendered(names):
    """The PDF's pages, and the PNG."""
    chart, rows = chart_of(names)
    section, files = Section("cards", "Which cards?", [Finding(f"Buy {names[-1]}.")], rows, chart), {}
    render(Result("Cards", "playtest", 1, "1", [Part("game", "Game", FACTS, [section])], True), files.__setitem__)
    return PdfReader(io.BytesIO(files["report.pdf"])).pages, files["game-cards.png"]


def test_a_command_stays_on_one_line_of_the_pdf():
    command = "playtest replay tokyo --rules my-rules.toml --deck my-deck.csv -p 4 -s balanced --seed 1 --game 24762"
    section, files = Section("pace", "How long?", [Finding(f"To watch the longest game: {command}")]), {}
    render(Result("Pace", "playtest", 1, "1", [Part("game", "Game", FACTS, [section])], True), files.__setitem__)
    assert command in PdfReader(io.BytesIO(files["report.pdf"])).pages[0].extract_text()


def install_font(letter, monkeypatch):
    """The system's only font has one letter, a solid square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 800), (800, 800), (800, 0)):
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "square"])
    builder.setupCharacterMap({ord(letter): "square"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (900, 0), "square": (900, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular", "psName": "Squares"})
    builder.setupOS2()
    builder.setupPost()
    builder.save("squares.ttf")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(Path("squares.ttf").resolve())])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))


@pytest.mark.oldest
@pytest.mark.slow
def test_a_full_deck_is_charted_over_several_pages_with_none_left_blank():
    *pages, _ = rendered(MANY)[0]
    shown = [re.findall(r"(Card \d+) \(3\)", page.extract_text()) for page in pages]
    assert [name for names in shown for name in names] == MANY
    assert all(0 < len(names) <= 110 for names in shown)


def test_the_pages_of_a_chart_share_a_scale():
    with themed():
        pages = in_pages(draw(*chart_of(MANY)), *chart_of(MANY))
    ((low, high),) = {axes.get_xlim() for page in pages for axes in page.axes}
    assert len(pages) > 1
    assert low < -1 and high > 256


@pytest.mark.parametrize("others", [2, 40])
@pytest.mark.parametrize("canvas", [PAGE, PHONE], ids=["page", "phone"])
def test_long_names_are_shown_whole_inside_the_chart_and_apart(others, canvas):
    names = MANY[:others] + LONG
    with themed():
        figure = draw(*chart_of(names), canvas)
        figure.draw_without_rendering()
        labels = [label for axes in figure.axes for label in axes.get_yticklabels()]
        boxes = [text.get_window_extent() for text in (*labels, *figure.texts)]
    assert ["".join(label.get_text().split()) for label in labels] == [f"{name}(3)".replace(" ", "") for name in names]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_a_long_name_is_read_and_wraps_in_the_pdfs_sentences():
    Path("deck.csv").write_text(f"name,cost,type,points\n{LONG[1]},3,discard,1", "utf-8")
    text = rendered([load_rules("tokyo", deck="deck.csv").deck[0].name])[0][0].extract_text()
    lines = text.partition("Buy")[2].partition(".")[0].splitlines()
    assert sum(line.count("W") for line in lines) == 200
    assert max(line.count("W") for line in lines) < 60


def test_a_system_font_is_used_for_letters_that_only_it_holds(monkeypatch):
    install_font("\U000f0001", monkeypatch)
    with warnings.catch_warnings(action="error", category=PlaytestWarning):
        pages, png = rendered(["Egg \U000f0001"])
    assert any("Squares" in font["/BaseFont"] for font in pages[0]["/Resources"]["/Font"].values())
    with pytest.warns(PlaytestWarning):
        assert png != rendered(["Egg \U000f0002"])[1]


def test_letters_that_no_font_holds_get_one_warning_that_names_the_text(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(PlaytestWarning) as caught:
        rendered(["Молния", "Egg\U000f0003"])
    (message,) = (str(warning.message) for warning in caught)
    assert "letters of Egg\U000f0003, so" in message


def test_the_systems_fonts_are_not_searched_when_the_reports_own_will_do(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: pytest.fail("searched"))
    assert "Café Молния (3)" in rendered(["Café Молния"])[0][0].extract_text()


@pytest.mark.parametrize(("tone", "words"), [("bad", "We confirmed no change"), ("good", "Nothing is shown to need")])
def test_a_scorecard_with_a_fault_and_no_fix_does_not_say_that_all_is_well(tone, words):
    score, files = Score("Seats", "So", tone), {}
    sections = [Section(name, "Fair?", [Finding("So.")], headline=True, score=score) for name in "ab"]
    render(Result("Report", "playtest", 1, "1", [Part("game", "Game", FACTS, sections)], True), files.__setitem__)
    assert words in PdfReader(io.BytesIO(files["report.pdf"])).pages[0].extract_text()


@pytest.mark.parametrize("fate", ["lives", "dies"])
@pytest.mark.oldest
@pytest.mark.slow
def test_a_chart_from_the_second_process_is_the_one_that_this_one_draws(fate, monkeypatch):
    invoke("study", PIG, "first-player", "-n", 200, "--seed", 1, "--out", "out")
    result = restored(Path("out"), read_manifest(Path("out")))
    (stem, section), *_ = result.charted.items()
    if fate == "lives":
        monkeypatch.setattr("playtest.reports.output.pictures.pictures_of", None)
    with Painter() as painter:
        if fate == "dies":
            painter._helper.submit(os._exit, 1)
        painter.begin(result)
        wait(painter._ordered.values())
        assert painter.painting(stem, section, True).png == Path("out", f"{stem}.png").read_bytes()


def test_a_short_column_keeps_room_for_its_words_beside_a_very_long_one():
    shares = document._table([["when asked", "advice"], ["scrap", "Take the first card that you can. " * 20]])["shares"]
    letters = shares[0] / sum(shares) * document._LETTERS_ON_A_PAGE
    assert letters >= len("asked") + document._CELL_PADDING
