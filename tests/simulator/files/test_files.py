"""Files as people really save them."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest
from pypdf import PdfReader
from support import invoke, job_for
from tokyo_scenes import scene

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import deck_text, load_rules

CLEAN = load_rules("tokyo", **{"jets.cost": 2})
ROWS = [
    *csv.reader(io.StringIO(deck_text(CLEAN))),
    ["café", "Café", "3", "discard", "1", "2", *["0"] * 6, *[""] * 4, "1"],
]
NAMES = ["=1+1", "$x_1$", "[red]", "#import"]


def text(rows=ROWS, delimiter=","):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return output.getvalue()


def deck_of(content):
    Path("deck.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_rules("tokyo", deck="deck.csv").deck


@pytest.mark.filterwarnings("ignore:.*taken as notes")
@pytest.mark.parametrize(
    "content",
    [
        pytest.param(text(delimiter=";"), id="semicolons"),
        pytest.param(text(delimiter="\t"), id="tabs"),
        pytest.param(text().replace(",6,", ",6.00E+00,"), id="exponents"),
        pytest.param(
            text([[f"{cell},0" if cell.isdigit() else cell for cell in row] for row in ROWS], ";"), id="decimal commas"
        ),
        *(
            pytest.param(text().encode(encoding), id=encoding)
            for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")
        ),
        pytest.param(text().replace("\n", "\r\n"), id="CRLF"),
        pytest.param(text().replace("\n", "\n,,,\n\n"), id="blank rows"),
        pytest.param("My deck, version 3\n\n" + text(), id="a title"),
        pytest.param(text([[*row, "artist"] for row in ROWS]), id="an extra column"),
        pytest.param(text([[cell.upper() for cell in row] for row in ROWS[:-1]] + ROWS[-1:]), id="upper case"),
        pytest.param(text([ROWS[0], *ROWS[:0:-1]]), id="sorted"),
        pytest.param(text([row[::-1] for row in ROWS]), id="columns moved"),
    ],
)
@pytest.mark.oldest
def test_a_deck_reads_the_same_however_it_was_saved(content):
    assert deck_of(content) == deck_of(text())
    assert deck_of(content)[:-1] == CLEAN.deck


def test_a_workbook_reads_the_same():
    book = openpyxl.Workbook()
    for row in [["My deck"], [], *ROWS]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save("deck.xlsx")
    assert load_rules("tokyo", deck="deck.xlsx").deck == deck_of(text())


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("name,cost,type\nA,x,keep", "deck.csv, line 2: cost must be a whole number"),
        ("name;cost;type\nA;2,5;keep", "line 2: cost must be a whole number"),
        ("name,cost,type\nA,1,kep", "line 2: .*did you mean 'keep'"),
        ("name,cost,type,effects\nA,1,keep,wngs", "line 2: .*did you mean 'wings'"),
        ("name,cost,type,ponts\nA,1,keep,2", "line 1: .*did you mean 'points'"),
        ("name,cost,type\nA,1,keep\na,2,keep", "line 3: 'a' is also on line 2"),
        ("name,cost,type,effects\nA,1,discard,wings", "only works on a kept one"),
        ("name,cost,type,copies\nA,1,keep,99\nB,1,keep,99\nC,1,keep,99", "limit of 256"),
        ("name,cost,type,format\nA,1,keep,2", "upgrade"),
        ("hello", "no header row"),
        ("x" * 2_000_001, "limit of 2 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_deck_names_the_file_line_cause_and_nearest_word(content, complaint):
    with pytest.raises(InputError, match=complaint):
        deck_of(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.oldest
def test_a_rules_file_from_notepad(encoding):
    Path("rules.toml").write_bytes("# règles\r\nWrap = True\r\npassing = \u201cforced\u201d\r\n".encode(encoding))
    assert load_rules("monkey", "rules.toml") == load_rules("monkey", wrap=True, passing="forced")


@pytest.mark.parametrize("word", ["yes", "True", "TRUE", "on"])
def test_ways_to_say_yes(word):
    assert load_rules("monkey", wrap=word)["wrap"] is True


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("\nbomb = 6", "rules.toml, line 2: .*did you mean 'bombs'"),
        ("bombs = 2\nbombs = 3", "line 2: this key is set twice"),
        ("draw = 1.5", "line 1: draw must be a whole number"),
        ("[targets]\nmax_gap = 2", "line 2: .*did you mean 'max_seat_gap'"),
        ("[targets]\nbombs = 2", "move it above"),
        ("[extras]\nbombs = 2", "no option 'extras.bombs'"),
        ('game = "tokyo"', "for the game 'tokyo'"),
        ("format = 2", "upgrade"),
    ],
)
def test_a_wrong_rules_file(content, complaint):
    Path("rules.toml").write_text(content)
    with pytest.raises(InputError, match=complaint):
        load_rules("monkey", "rules.toml")


def test_a_rules_file_finds_its_deck_from_any_folder_and_set_wins():
    invoke("init", "tokyo", "--out", "game", "--set", "jets.cost=2", "--set", "hearts=8")
    assert load_rules("tokyo", "game/rules.toml", hearts=10) == CLEAN


def test_a_new_card_combines_existing_effects():

    deck_of("name,cost,type,points,effects\nWar Paint,2,keep,1,spiked_tail=2 alpha_monster\n")
    played = scene("A energy=2; B place=city", "||smash", ["market: War Paint"], deck="deck.csv", players=2)
    played.check("A points=2; B hearts=7")


def test_a_removed_card_is_gone():
    job = job_for("tokyo", "random", **{f"{card.id}.copies": 0 for card in CLEAN.deck if card.id != "heal"})
    events = [event for game in range(20) for event in replay(job, game).events]
    assert {event["card"] for event in events if event["event"] == "buy"} == {"heal"}
    assert "Jets" not in invoke(
        "replay", "tokyo", "--set", "jets.copies=0", "--set", "start_energy=500", "-s", "random", "--seed", 1
    )


def test_a_cards_name_stays_text_everywhere():
    deck_of(text([["name", "cost", "type", "points", "copies"], *([name, 1, "discard", 2, 3] for name in NAMES)]))
    shown = invoke("study", "tokyo", "cards", "--deck", "deck.csv", "-s", "balanced", "-n", 300, "--out", "out")
    chart_page = PdfReader("out/report.pdf").pages[0].extract_text()
    for place in (shown, chart_page, invoke("show", "tokyo", "--deck", "deck.csv")):
        assert all(name in place for name in NAMES)
    assert all(f"{name} (1)" in chart_page for name in NAMES)
    invoke("init", "tokyo", "--deck", "deck.csv", "--out", "again")
    for file in (*Path("out").glob("*.csv"), Path("again/deck.csv")):
        assert not any(cell.startswith("=") for row in csv.reader(file.read_text("utf-8").splitlines()) for cell in row)
    assert {card.name for card in load_rules("tokyo", "again/rules.toml").deck} == set(NAMES)
