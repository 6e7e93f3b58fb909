"""Cards in a designer's own words: a scene for each kind, and how they are read. D holds the City, as a rule."""

import json
from pathlib import Path

import openpyxl
import pytest
from support import ROOT, document, job_for, rows_of, written
from tokyo_scenes import scene

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.model.rule_files import deck_text, load_rules

HEADER = "name,cost,type,when,if,do\n"
FURTHER = """Mimic,8,keep,,,
Regeneration,4,keep,,,
Death From Above,5,discard,,,
Thorns,3,keep,hit,,attacker takes 1
Spite,3,keep,hit,,rivals take 1
Vulture,3,keep,rival falls,,heal 2 and rivals take 1
Run-up,3,keep,yield,,+1 die and +2 smashes
Third Arm,3,keep,roll,outside Tokyo,+1 die
Coupon,3,keep,buy another,,gain 1 energy
Rent,3,keep,turn start,energy >= 1,lose 1 energy and score 2
Gamble,0,discard,buy,most points,take 3 and rivals lose 2 energy
Fit,3,keep,roll,no smashes,take 10
Sucker Punch,3,keep,roll,no smashes,+2 smashes and score 1 and discard this
Big Punch,3,keep,attack,3 smashes,+2 smashes and discard this
Jab,3,keep,roll,,+1 smash
Snack,3,keep,roll,,heal 1
Fury,3,keep,roll,hearts <= 4,+1 smash and score 1
Calm,3,keep,roll,0 smashes,score 3
Filler,9,discard,buy,,score 1
"""


@pytest.fixture(autouse=True)
def _deck():
    Path("deck.csv").write_text((ROOT / "examples" / "own-cards.csv").read_text("utf-8") + FURTHER)


def played(before, dice, choices=(), **options):
    monsters = before if "place=city" in before else f"{before}; D place=city"
    with pytest.warns(PlaytestWarning, match="play as printed"):
        return scene(monsters, dice, choices, deck="deck.csv", **options)


@pytest.mark.parametrize(
    ("before", "dice", "choices", "after"),
    [
        ("D cards=tactical_retreat", "smash", ["leave: yield"], "D energy=2 place=outside"),
        ("D cards=tactical_retreat", "smash", [], "D energy=0"),
        ("A cards=cornered_beast hearts=9", "smash", [], "D hearts=8"),
        ("A cards=cornered_beast hearts=9; B hearts=9", "smash", [], "D hearts=9"),
        ("A cards=cornered_beast hearts=9", "1", [], "D hearts=10"),
        ("A cards=grand_entrance", "smash", ["leave: yield"], "A points=2 hearts=10; B hearts=9; D hearts=8"),
        ("A cards=grand_entrance energy=5", "", ["market: Death"], "A points=4; B hearts=9; D hearts=9"),
        ("A cards=sun_bather hearts=4", "", [], "A hearts=5"),
        ("A cards=sun_bather hearts=5", "", [], "A hearts=5"),
        ("A cards=sun_bather hearts=4 place=city", "", [], "A hearts=4"),
        ("A cards=sun_bather,regeneration hearts=4", "", [], "A hearts=6"),
        ("A cards=lucky_twos", "2 2 2 2", [], "A points=5"),
        ("A cards=lucky_twos", "2 2 3 3 3", [], "A points=3"),
        ("D cards=last_gasp hearts=4", "smash smash", [], "D hearts=5 cards="),
        ("D cards=last_gasp hearts=4", "smash", [], "D hearts=3 cards=last_gasp"),
        ("D cards=last_gasp hearts=2", "smash smash", [], "D hearts=0"),
        ("A energy=4; B points=3", "", ["market: Tax"], "A energy=1 cards=; B points=2; C points=0"),
        ("A cards=mimic mimic=lucky_twos; B cards=lucky_twos", "2 2 2", [], "A points=4; B points=0"),
        ("A cards=mimic,lucky_twos mimic=lucky_twos", "2 2 2", [], "A points=6"),
        (
            "D cards=mimic mimic=last_gasp hearts=3; B cards=last_gasp",
            "smash",
            [],
            "D hearts=5 cards=; B cards=last_gasp",
        ),
        ("A cards=coupon energy=4", "", ["market: Tax"], "A energy=2"),
        ("A cards=rent energy=1", "||||", [], "A energy=0 points=2"),
        ("A points=1; B energy=3", "", ["market: Gamble"], "A hearts=7; B energy=1"),
        ("B energy=3", "", ["market: Gamble"], "A hearts=10; B energy=3"),
        ("A cards=fit", "energy", [], "A hearts=0 energy=0"),
        ("A cards=sucker_punch", "1", [], "A points=1 cards=; D hearts=8"),
        ("A cards=sucker_punch", "smash", [], "A points=0 cards=sucker_punch; D hearts=9"),
        ("A cards=big_punch,jab", "smash smash", [], "A cards=big_punch,jab; D hearts=7"),
        ("A cards=big_punch,jab", "smash smash smash", [], "A cards=jab; D hearts=4"),
        ("A cards=snack,fury hearts=4", "1", [], "A hearts=5 points=1; D hearts=9"),
        ("A cards=calm", "1", [], "A points=3"),
        ("A cards=calm", "smash", [], "A points=0"),
        # The attack, D's answer, and then A's, which finds that D's has had its turn in this chain.
        ("A cards=thorns; D cards=spite", "smash", [], "A hearts=9; B hearts=9; D hearts=8"),
        ("A cards=vulture hearts=5; B hearts=1; D hearts=1", "smash", [], "A hearts=9; B hearts=0; C hearts=9"),
        ("A hearts=1; D cards=thorns", "smash", [], "A hearts=0; D hearts=9 place=city"),
    ],
)
def test_a_scene(before, dice, choices, after):
    played(before, dice, choices, market="tax_the_leader death_from_above gamble").check(after)


def test_dice_and_smashes_wait_for_the_next_roll_only():
    result = played("B cards=run_up place=city; C cards=third_arm", "smash||||1|1", ["leave: yield"])
    assert result.dice_due == [6, 7, 7, 6, 6, 6]
    result.check("A hearts=8")


def test_a_replay_and_show_name_the_card_and_its_rule():
    told = [event["text"].strip() for event in played("A cards=cornered_beast hearts=9", "smash").events]
    assert "uses Cornered Beast (when you attack, if fewest hearts: +1 smash)" in told
    shown = document("show", "tokyo", "--deck", ROOT / "examples" / "own-cards.csv")
    texts = {card["id"]: card["text"] for card in shown["cards"]}
    assert texts["sun_bather"] == "as your turn ends, if hearts <= 4 and outside Tokyo: heal 1"
    assert "rival falls" in shown["words"][0]["words"]


def cards_of(text):
    Path("one.csv").write_text(text, "utf-8")
    return load_rules("tokyo", deck="one.csv").deck


def test_words_may_be_written_in_many_ways_and_are_written_back():
    plain = cards_of(f"{HEADER}A,1,keep,turn end,hearts <= 4 and in Tokyo,+2 smashes and score 1")
    loose = 'Name,Cost,Type,WHEN,If,Do\nA,1,keep,End of Turn,"in tokyo, Hearts<5",Score 1 point & 2 more smash.'
    assert cards_of(loose) == cards_of(loose.replace("<5", " \u2264 4")) == plain
    with pytest.warns(PlaytestWarning):
        rules = load_rules("tokyo", deck="deck.csv")
    assert cards_of(deck_text(rules)) == rules.deck


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ("keep,yeild,,score 1", "line 2: column 'when': 'yeild'.*did you mean 'yield'.*turn start, roll"),
        ("keep,hit,in Paris,score 1", "column 'if': 'in Paris'.*outside Tokyo"),
        ("keep,hit,,score 1 and steal 2", "column 'do': 'steal 2'.*gain N energy"),
        ("keep,hit,,score N", "column 'do': 'score N'"),
        ("keep,hit,,score -1", "column 'do'"),
        ("keep,hit,,score 1.5", "whole number"),
        ("keep,hit,,#NAME?", "write 1 more smash"),
        ("keep,roll,3 hearts,score 1", "'3 heart dice' or 'hearts >= 3'"),
        ("keep,turn end,1 rival,score 1", "'rivals = 1' or 'rivals >= 1'"),
        ("keep,roll,in Tokyo and outside Tokyo,score 1", "can never be true"),
        ("keep,attack,no smashes,score 1", "could never act, since an attack has at least one smash"),
        ("keep,hit,hearts = 0,score 1", "could never act, since a monster with no hearts"),
        ("keep,hit,damage = 0,score 1", "could never act"),
        ("keep,yield,in Tokyo,score 1", "could never act"),
        ("keep,enter,not in Tokyo,score 1", "could never act, since a monster that has entered is in Tokyo"),
        ("keep,roll,points = 0 and most points,score 1", "could never act"),
        ("keep,roll,not most points,score 1", r"'not most points' is not understood\. The words"),
        ("keep,turn end,3 twos,score 1", "tests the dice"),
        ("keep,roll,,attacker takes 1", "use hit or yield"),
        ("discard,hit,,score 1", "make it keep"),
        ("keep,,,score 1", "does not say when"),
        ("keep,hit,,", "nothing under 'do'"),
    ],
)
def test_a_wrong_word_gets_its_cell_and_the_words_that_fit(cells, complaint):
    with pytest.raises(InputError, match=complaint):
        cards_of(f"{HEADER}A,1,{cells}")


def test_a_workbook_names_the_cell():
    book = openpyxl.Workbook()
    for row in (["My deck"], HEADER.strip().split(","), ["A", 1, "keep", "hit", None, "+1 smosh"]):
        book.active.append(row)
    book.save("deck.xlsx")
    with pytest.raises(InputError, match=r"cell F3\): '\+1 smosh'.*did you mean '\+N smashes'"):
        load_rules("tokyo", deck="deck.xlsx")


def test_columns_of_notes_with_such_names_are_still_notes():
    with pytest.warns(PlaytestWarning, match="taken as notes"):
        (card,) = cards_of("name,cost,type,points,when,doc,if\nA,1,discard,2,March 2024,see folder,it rains")
    assert card.points == 2


@pytest.mark.parametrize(
    ("effect", "when", "tests", "deeds"),
    [
        ("gourmet", "roll", "3 ones", "score 2"),
        ("urbavore", "attack", "in Tokyo", "+1 smash"),
        ("eater_of_the_dead", "rival falls", "", "score 3"),
    ],
)
def test_a_printed_effect_plays_as_the_same_rule_in_a_designers_words(effect, when, tests, deeds):
    def games(**cells):
        settings = {f"jets.{column}": cell for column, cell in cells.items()}
        return rows_of(job_for("tokyo", "random", start_cards="jets", **settings), 2000)[["winner", "length", "points"]]

    assert (games(effects=effect) == games(effects="", when=when, do=deeds, **{"if": tests})).all()
    assert (games(effects=effect) != games(effects="")).any()


@pytest.mark.parametrize("bot", ["balanced", "expert", "master"])
@pytest.mark.parametrize(("deeds", "is_bought"), [("score 2", True), ("take 3", False)])
def test_bots_buy_a_boon_and_leave_a_curse(bot, deeds, is_bought):
    job = job_for("tokyo", bot, **{"jets.effects": "", "jets.cost": 2, "jets.when": "turn start", "jets.do": deeds})
    position = written({"market": ["jets", "mimic", "energize"], "monsters": [{"energy": 2}], "dice": [["1"]]})
    assert ("jets" in replay(job, 0, position, turns=1).state["monsters"][0]["cards"]) == is_bought


def test_the_master_may_switch_its_mimic_after_a_card_has_felled_its_last_rival():
    job = job_for("tokyo", "master", players=2, **{"jets.when": "turn start", "jets.do": "rivals take 1"})
    position = written({"monsters": [{"cards": ["jets", "mimic"], "energy": 1}, {"hearts": 1}]})
    assert replay(job, 0, position).winner == 0


def test_the_master_rolls_for_its_own_card():
    job = job_for("tokyo", "master", **{"jets.when": "roll", "jets.if": "3 ones", "jets.do": "rivals take 9"})
    position = written({"monsters": [{"cards": ["jets"]}, *[{"hearts": 9}] * 3]})
    # Six dice thrown once show three 1s 6 times in 100, and 50 times when they are chased.
    assert sum(replay(job, game, position, turns=1).winner == 0 for game in range(60)) > 20


@pytest.mark.parametrize(
    "given",
    ["jets,extra head", "[Jets, 'extra_head']".replace("'", '"'), "jets+Extra Head", [["jets", "extra_head"], []]],
)
def test_start_cards_go_to_the_first_monster(given):
    state = replay(job_for("tokyo", "brawler", start_cards=given), 0, turns=1).state
    assert [monster["cards"] for monster in state["monsters"]] == [["jets", "extra_head"], [], [], []]


def test_start_cards_by_seat_act_at_once_and_are_stored():
    document("init", "tokyo", "--set", "start_cards=[[], [skyscraper]]", "--overwrite")
    assert load_rules("tokyo", "rules.toml")["start_cards"] == ((), ("skyscraper",))
    told = document("replay", "tokyo", "--rules", "rules.toml", "--turns", 1)
    assert told["state"]["monsters"][1]["points"] == 4
    assert "the second monster starts with Skyscraper" in json.dumps(told["events"])


@pytest.mark.parametrize(
    ("given", "complaint"), [("jest", "did you mean 'jets'"), ("jets,jets", "raise its copies"), ([1], "must name")]
)
def test_start_cards_must_be_in_the_deck(given, complaint):
    with pytest.raises(InputError, match=complaint):
        load_rules("tokyo", start_cards=given)


def test_a_buy_list_buys_only_its_cards_and_a_slip_is_refused():
    source = 'from playtest.simulator.tokyo import buy_list\n\nmarket = buy_list("Jets", "{}")\n'
    Path("list.py").write_text(source.format("tank"))
    job = job_for("tokyo", "list.py", start_energy=20)
    bought = {event["card"] for game in range(60) for event in replay(job, game).events if event["event"] == "buy"}
    assert bought == {"jets", "tank"}
    Path("slip.py").write_text(source.format("Tnak"))
    with pytest.raises(InputError, match=r"slip\.py: the deck has no card 'Tnak': did you mean 'tank'"):
        job_for("tokyo", "slip.py")


def test_not_in_tokyo_is_outside_it():
    assert cards_of(f"{HEADER}A,1,keep,hit,not in Tokyo,score 1") == cards_of(
        f"{HEADER}A,1,keep,hit,outside Tokyo,score 1"
    )
