"""A game with more than one sheet of cards."""

from pathlib import Path

import openpyxl
import pytest
from support import invoke, job_for
from tabletop_games import game_from

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.model.rule_files import load_rules

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::playtest.simulator.errors.PlaytestWarning")]
STATE = "goods: Pile; jobs: PerSeat[Pile]"
RULES = "finish(s, [sum(c.worth for c in s.goods), sum(c.pay + c.worth for c in s.jobs[1] if c.sheet == 'jobs')])"
SHEETS = {
    "goods": [["name", "copies", "worth"], ["Wool", 2, 1], ["Salt", 1, 3]],
    "jobs": [["name", "pay"], ["Cart", 9]],
}


def write_csv(name, rows):
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


def write_workbook(name, sheets):
    book = openpyxl.Workbook()
    for tab, rows in sheets.items():
        page = book.create_sheet(tab)
        for row in rows:
            page.append(row)
    book.save(name)


@pytest.fixture(autouse=True)
def _sheets():
    for name, rows in SHEETS.items():
        write_csv(f"{name}.csv", rows)


def game_with(goods="'goods.csv'", jobs="'jobs.csv'", into="jobs"):
    return game_from(STATE, RULES, f"); game.cards({goods}, worth=int); game.cards({jobs}, into='{into}', pay=int")


def cells(rules):
    return {row["name"]: (row["copies"], row["worth"], row["pay"]) for row in rules.deck_rows()}


def test_each_sheet_starts_in_its_pile_and_each_seat_gets_a_whole_set():
    told = replay(job_for(game_with(), "random"))
    assert told.state == {"goods": ["Salt", "Wool", "Wool"], "jobs": [["Cart"], ["Cart"]]}
    assert "Scores: first 5, second 9." in told.events[-1]["text"]


def test_the_tabs_of_a_workbook_are_the_same_as_two_files():
    write_workbook("all.xlsx", SHEETS)
    from_tabs = game_with("'all.xlsx', tab='goods'", "'all.xlsx', tab='jobs'")
    assert from_tabs.deck.default == game_with().deck.default


def test_an_edited_deck_may_be_one_sheet_a_workbook_or_what_init_writes():
    game = game_with()
    write_csv("dearer.csv", [["name", "worth"], ["Wool", 7]])
    with pytest.warns(PlaytestWarning, match="dearer.csv takes the place of goods, and the other cards stay"):
        assert cells(load_rules(game, deck="dearer.csv")) == {"Cart": (1, 0, 9), "Wool": (1, 7, 0)}
    write_workbook("edited.xlsx", {"Goods": SHEETS["goods"], "Jobs": [["name", "pay"], ["Barge", 4]]})
    assert cells(load_rules(game, deck="edited.xlsx")) == {"Barge": (1, 0, 4), "Salt": (1, 3, 0), "Wool": (2, 1, 0)}
    invoke("init", "game.py", "--set", "cart.pay=2", "--out", "starter")
    assert load_rules(game, "starter/rules.toml").deck == load_rules(game, **{"cart.pay": 2}).deck


def test_a_deck_that_could_be_either_sheet_is_refused():
    write_csv("new.csv", [["name", "worth", "pay"], ["Tin", 1, 1]])
    with pytest.raises(InputError, match=r"new\.csv could be any of the sheets goods, jobs"):
        load_rules(game_with(), deck="new.csv")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"into": "job"}, "jobs goes into 'job', which is no pile: did you mean 'jobs'"),
        ({"jobs": "'jobs.csv', tab='Jobs'"}, "jobs.csv is not a workbook"),
        ({"jobs": "'all.xlsx', tab='Work'"}, "all.xlsx has no tab 'Work': its tabs are .*goods, jobs"),
        ({"jobs": "'clash.csv'"}, "'Wool' is in both goods and clash: rename one"),
    ],
)
def test_sheets_that_do_not_go_together(arguments, complaint):
    write_workbook("all.xlsx", SHEETS)
    write_csv("clash.csv", [["name", "pay"], ["Wool", 1]])
    with pytest.raises(InputError, match=complaint):
        game_with(**arguments)


def test_a_line_of_totals_is_left_out_of_a_whole_deck_and_an_empty_sheet_is_refused():
    game, rows = game_with(), [["name", "copies", "worth", "pay", "sheet"], ["Tin", 2, 1, 0, "goods"]]
    write_csv("whole.csv", [*rows, ["Cart", 3, 0, 9, "jobs"], ["Total", 5, "", "", ""]])
    with pytest.warns(PlaytestWarning, match="total"):
        assert cells(load_rules(game, deck="whole.csv")) == {"Cart": (3, 0, 9), "Tin": (2, 1, 0)}
    write_csv("whole.csv", rows)
    with pytest.raises(InputError, match="the sheet jobs has no cards"):
        load_rules(game, deck="whole.csv")
