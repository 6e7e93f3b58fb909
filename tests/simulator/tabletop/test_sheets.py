"""The cells and the lines of a designer's own sheet."""

from pathlib import Path

import pytest

from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import number_of
from playtest.simulator.tabletop.writing.deck import Columns
from playtest.simulator.tabletop.writing.sheets import CardSheet

pytestmark = pytest.mark.filterwarnings("ignore::playtest.simulator.errors.PlaytestWarning")
CARDS = ["name,copies,cost,fame", "Chapel,4,3,3", "Inn,6,2,1"]


def read(*lines, **columns):
    Path("cards.csv").write_text("\n".join(lines), "utf-8")
    deck = CardSheet.read(Path("cards.csv"), "", "", Columns.declared(columns or {"cost": int, "fame": int})).cards
    return {card.name: (card.copies, *card.cells) for card in deck}


@pytest.mark.parametrize(
    "line",
    [
        "Totaal,10,,",
        "Subtotal,10,5,4",
        "Summe:,10,24,18",
        ",10,5,4",
        "Total cards,10,,",
        "Average,5,2.5,2",
        "Sum,10,5,4",
    ],
)
def test_a_line_of_totals_is_no_card(line):
    assert read(*CARDS, line) == {"Chapel": (4, 3, 3), "Inn": (6, 2, 1)}


def test_subtotals_and_a_total_above_the_cards():
    lines = [CARDS[0], "Total,13,,", *CARDS[1:], "Subtotal,10,,", "Mill,1,1,1", "Well,2,1,1", "Subtotal,3,,"]
    assert list(read(*lines)) == ["Chapel", "Inn", "Mill", "Well"]


@pytest.mark.parametrize("name", ["Mean", "Sum", "Total War", "Count"])
def test_a_card_may_have_such_a_name(name):
    assert read(*CARDS[:2], f"{name},6,2,1")[name] == (6, 2, 1)


@pytest.mark.parametrize("line", ["Count Dracula,5,2,", "All In,5,,2", "Total War,5,3,", "Mean Dog,1,,"])
def test_a_card_with_such_a_word_in_its_name_and_a_blank_cell_is_a_card(line):
    assert len(read(*CARDS, line)) == 3


@pytest.mark.parametrize("line", ["Mean Dog,5,,", "Count Dracula,2,,", "Total / average,10,,2"])
def test_such_a_card_is_refused_and_not_left_out_if_it_matches_a_mean_or_a_count(line):
    with pytest.raises(InputError, match="could be a card, or could sum up"):
        read(*CARDS, line)


def test_ranks_that_happen_to_add_up_are_cards():
    assert len(read("name,rank", "Jack,1", "Queen,2", "King,3", rank=int)) == 3


@pytest.mark.parametrize("line", ["Total,9,,", "Mean,7,,", "Altogether,10,,"])
def test_a_line_whose_name_and_numbers_disagree_is_refused_unless_it_has_an_id(line):
    with pytest.raises(InputError, match=r"line 4: .* If it is a card, give it an id"):
        read(*CARDS, line)
    assert len(read(f"{CARDS[0]},id", *CARDS[1:], f"{line},third")) == 3


@pytest.mark.parametrize(
    ("cell", "value"), [("\u22121", -1), ("55.00000000000001", 55), ("1 000", 1000), ("2E+01", 20)]
)
def test_a_whole_number(cell, value):
    assert read("name,vp", f"Barn,{cell}", vp=int) == {"Barn": (1, value)}


@pytest.mark.parametrize(("cell", "complaint"), [("X", "If it varies, write 0"), ("1.000", "could be 1 or 1000")])
def test_a_cell_that_is_no_one_number_says_what_to_do(cell, complaint):
    with pytest.raises(InputError, match=f"line 2: vp .*{complaint}"):
        read("name,vp", f"Fair,{cell}", vp=int)


@pytest.mark.parametrize("text", ["", "1.2.3", "1,23,4", "2\u00b2", "nan", "1e", "--1", "."])
def test_what_is_no_number(text):
    assert number_of(text) is None


def test_checkboxes_in_any_language_and_below_the_cards():
    assert read("name,rare", "A,WAHR", "B,FALSCH", "C,x", ",FALSCH", rare=bool) == {
        "A": (1, True),
        "B": (1, False),
        "C": (1, True),
    }
