"""Faults that are planted in a deck must be found by the cards study, combos, reprice and compare."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader
from support import document, job_for

from playtest import reports
from playtest.reports.commands.arguments import Asked
from playtest.reports.decks.card_record import CardRecord
from playtest.reports.decks.card_table import card_table
from playtest.reports.decks.comparison.judge import card_measures
from playtest.reports.decks.offers import Offers, with_unclear_played_on
from playtest.reports.decks.prices.finder import AtPrice
from playtest.reports.decks.prices.search import PriceSearch
from playtest.reports.decks.prices.sheet import priced_sheet
from playtest.reports.measure.bench import Bench
from playtest.reports.measure.sizing import Size
from playtest.simulator.batch.runner import Runner
from playtest.simulator.errors import InputError
from playtest.simulator.model.registry import find_game
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.tokyo.cards import CARDS

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::playtest.simulator.errors.PlaytestWarning")]
FAST = ["-s", "balanced", "--seed", 1]
DECK = """name,cost,type,copies,points,when,if,do
Kiosk,4,discard,30,2,,,
Bargain,2,discard,2,4,,,
Folly,16,discard,2,4,,,
Blank,3,discard,2,,,,
Doom,3,discard,2,,buy,,take 20
"""
PAIR = """Scratch,3,keep,1,,turn start,,take 1 and heal 1
Martyr,3,keep,1,,hit,damage = 1 and outside Tokyo and hearts >= 9,score 5
"""


def test_the_master_finds_half_price_double_price_a_blank_and_a_trap():
    settings = {"skyscraper.cost": 3, "apartment_building.cost": 12, "heal.heal": 0, "tank.damage_self": 30}
    cards = [key.partition(".")[0] for key in settings]
    words = [
        word for key, value in settings.items() for word in ("--set", f"{key}={value}", "--card", key.partition(".")[0])
    ]
    words += ["--set", "wings.copies=0"]  # with which the trap could be survived
    result = document("study", "tokyo", "cards", *words, "-s", "master", "-n", 2500, "--seed", 1, "--out", "out")
    verdicts = {row["card"]: row["verdict"] for row in result["table"]}
    assert [verdicts[card] for card in cards] == ["too cheap", "too dear", "does nothing", "not worth having"]
    assert {row["players"] for row in result["table"]} == {4}
    assert {row["players"] for row in result["tables"]["cards-by-players"]} == {2, 4}


def test_every_card_has_its_line_in_the_pdf():
    document("study", "tokyo", "cards", *FAST, "-n", 300, "--out", "out")
    text = " ".join(word for page in PdfReader("out/report.pdf").pages for word in page.extract_text().split())
    assert [card.name for card in CARDS if f"{card.name} {card.cost} " not in text] == []


@pytest.mark.parametrize("bot", ["balanced", "master"])
@pytest.mark.usefixtures("shipped_networks")
def test_a_free_optional_bonus_never_scores_below_a_blank(bot):
    Path("deck.csv").write_text(f"{DECK}Nothing,0,keep,9,,,,\nBonus,0,keep,9,,yield,,gain 2 energy and heal 1\n")
    asked = {"deck": "deck.csv", "players": 2, "strategies": bot, "games": 600, "seed": 1}
    table = reports.study("tokyo", "cards", cards=["nothing", "bonus"], **asked).set_index("card")
    assert table["estimate"]["bonus"] > table["estimate"]["nothing"]


def test_a_pair_that_is_broken_only_together_is_found_and_replayed():
    Path("deck.csv").write_text(DECK + PAIR)
    result = document("study", "tokyo", "combos", "--deck", "deck.csv", "-p", 2, *FAST, "-n", 1500)
    top = result["table"][0]
    assert ({top["card"], top["partner"]}, top["verdict"]) == ({"scratch", "martyr"}, "stronger together")
    assert top["low"] > 0.1 > max(top["card_alone"], top["partner_alone"]) / 2
    told = document(*shlex.split(top["replay"])[1:])
    assert told["winner"] == 0
    assert {event["card"] for event in told["events"] if event["event"] == "rule"} >= {"scratch", "martyr"}
    for feat, event in (("points", "points"), ("purchases", "buy")):
        wildest = next(row for row in result["tables"]["extremes"] if row["feat"] == feat)
        events = document(*shlex.split(wildest["replay"])[1:])["events"]
        first, *turn = events[max(at for at, each in enumerate(events) if each["event"] == "turn") :]
        done = [each.get("amount", 1) for each in turn if (each["event"], each["seat"]) == (event, first["seat"])]
        assert sum(done) == wildest["estimate"]


def test_a_loop_is_found():
    Path("deck.csv").write_text(f"{DECK.splitlines()[0]}\nSpring,0,keep,9,,buy,,gain 1 energy and discard this\n")
    words = ["--deck", "deck.csv", "-p", 2, "-s", "balanced:buy=cheapest", "-n", 20, "--seed", 1]
    (endless, *_) = (
        row for row in document("study", "tokyo", "combos", *words)["tables"]["extremes"] if row["feat"] == "endless"
    )
    assert document(*shlex.split(endless["replay"])[1:])["ending"] == "unfinished"


def test_a_deck_of_blanks_raises_no_pair():
    Path("deck.csv").write_text(
        "name,cost,type,heal\nOne,99,discard,1\n" + "".join(f"Blank {n},0,keep,0\n" for n in range(9))
    )
    for seed in range(5):
        table = reports.study("tokyo", "combos", deck="deck.csv", strategies="random", games=300, seed=seed)
        assert "stronger together" not in set(table["verdict"])


def test_reprice_mends_what_it_can_names_the_rest_and_then_leaves_it_alone():
    Path("deck.csv").write_text(DECK)
    words = ["reprice", "tokyo", *FAST, "-n", 6000]
    result = document(*words, "--deck", "deck.csv", "--out", "new.csv")
    prices = {row["card"]: row["new_cost"] for row in result["table"]}
    assert 2 < prices["bargain"] < 16
    assert 2 < prices["folly"] < 16
    assert (prices["blank"], prices["doom"], set(result["unmendable"]) >= {"blank", "doom"}) == (3, 3, True)
    assert result["mispriced"]["after"] < result["mispriced"]["before"]
    assert {card.id: card.cost for card in load_rules("tokyo", deck="new.csv").deck} == prices
    again = document(*words, "--deck", "new.csv", "--seed", 2, "--out", "again.xlsx")["table"]
    assert max(abs(row["new_cost"] - row["cost"]) for row in again) <= 1
    with pytest.raises(InputError, match=r"deck\.csv already exists"):
        document(*words, "--deck", "deck.csv", "--out", "deck.csv")
    assert Path("deck.csv").read_text() == DECK


@pytest.mark.parametrize(
    ("cost", "cheapest", "dearest", "price", "is_trouble"),
    [
        (5, 3, 6, 5, False),
        (1, 4, 6, 4, False),
        (2, 3, 9, 3, False),
        (8, 0, 3, 3, False),
        (40, 2, 7, 7, False),
        (2, 5, 4, 4, True),
        (4, 0, -1, 4, True),
    ],
)
def test_a_price_moves_to_the_nearest_that_works(cost, cheapest, dearest, price, is_trouble):
    search = PriceSearch(cost, cost, 99, 0.02, 12)
    for _ in range(12):
        picks, gain = 0 if search.price > dearest else 5000, 200 if search.price < cheapest else 10
        record = CardRecord(10_000, picks, picks * gain, picks * gain**2, 10_000, picks)
        search.learn([AtPrice(search.price, record, "")])
    assert (search.result, bool(search.trouble)) == (price, is_trouble)


def test_a_game_without_prices_is_refused():
    with pytest.raises(InputError, match="no cards with prices"):
        document("reprice", "monkey")


def test_compare_says_which_deck_is_better_either_way_round():
    Path("good.csv").write_text("".join(DECK.splitlines(True)[:2]) + "Shop,6,discard,9,3,,,\n")
    Path("bad.csv").write_text(DECK + PAIR)
    verdicts = [
        document("compare", "tokyo", *decks, "-p", 2, *FAST, "-n", 3000)["deck_verdict"]
        for decks in (("good.csv", "bad.csv"), ("bad.csv", "good.csv"))
    ]
    for figure in ("dead_cards", "broken_pairs"):
        assert [each[figure] for each in verdicts] == ["worse", "better"]
    assert set(verdicts[0]) == {"dead_cards", "must_buys", "variety", "broken_pairs", "seats", "length", "skill"}


def test_a_renamed_card_leaves_the_deck_the_same():
    Path("old.csv").write_text(DECK)
    Path("new.csv").write_text(DECK.replace("Bargain", "BARGAIN"))
    verdicts = document("compare", "tokyo", "old.csv", "new.csv", "-p", 2, *FAST, "-n", 3000)["deck_verdict"]
    assert set(verdicts.values()) == {"the same"}


def test_the_change_in_variety_covers_the_truth():
    luck, deck = np.random.default_rng(1), job_for("tokyo", "random").rules.deck[:20]
    shares = [np.full(20, 1 / 20), np.arange(1, 21) / 210]
    truth, covered = 1 / (shares[1] ** 2).sum() - 20, 0
    for _ in range(1000):
        counts = (luck.multinomial(400, each).tolist() for each in shares)
        sides = [{card: CardRecord(bought_by_winner=n) for card, n in zip(deck, each, strict=True)} for each in counts]
        change = card_measures(sides, (), 0.02)["variety"].change
        covered += change.low <= truth <= change.high
    assert covered >= 930


def test_a_sheet_that_is_edited_during_the_play_does_not_get_the_old_cards_prices():
    Path("deck.csv").write_text("name,cost,type,points\nKiosk,3,discard,1\n")
    sheet = priced_sheet(load_rules("tokyo", deck="deck.csv"), None)
    Path("deck.csv").write_text("name,cost,type,points\nKiosk,3,discard,9\n")
    assert sheet.content({"kiosk": 2}).decode().splitlines() == ["name,cost,type,points", "Kiosk,2,discard,1"]


def test_only_cards_that_are_not_clear_yet_get_further_games():
    Path("deck.csv").write_text("name,cost,type,copies,points\nJackpot,1,discard,9,20\nKiosk,3,discard,9,2\n")
    request = Asked(2, ["balanced"], deck="deck.csv").request(find_game("tokyo"))
    offers = Offers(request, request.rules, request.bots.main, {"jackpot", "kiosk"}, looks=2)
    with Runner(1) as runner:
        play = Bench(runner).play
        (first,) = play([offers], Size(1, games=60)).samples
        pooled = with_unclear_played_on(request, Size(0.3), play, offers.valuation, first)
    before, after = ({row["card"]: row for row in card_table(offers.measured(sample))} for sample in (first, pooled))
    assert (before["jackpot"]["verdict"], before["kiosk"]["verdict"]) == ("too cheap", "not clear yet")
    assert after["jackpot"]["games"] == before["jackpot"]["games"] <= 60 < 1000 < after["kiosk"]["games"]
    assert after["kiosk"]["verdict"] != "not clear yet"
