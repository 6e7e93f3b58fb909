"""The studies of a designer's game, held to figures that follow from the rules of games/stall.py.

Its bot buys two Gems, which net 6 points each. Its next choice is a Coin, which nets 1.
"""

import dataclasses
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import document, invoke, rows_of
from tabletop_games import loaded, write_game

from playtest import reports
from playtest.reports.decks.card_record import CardRecord
from playtest.reports.decks.offers import Valuation, with_cards_from
from playtest.reports.decks.prices.sheet import priced_sheet
from playtest.reports.measure.cards import DeckRoles
from playtest.reports.measure.readings import WHOLE_WIN
from playtest.reports.statistics.sample import Sample
from playtest.reports.tabletop.deck_survey import _staples
from playtest.reports.tabletop.plans.words import aid_text
from playtest.simulator.batch.runner import Runner
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import BotCheck
from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import learned_trainer, load_player
from playtest.strategies.tabletop.plans.examples import examples_of
from playtest.strategies.tabletop.plans.following import following
from playtest.strategies.tabletop.plans.imitation import imitation_of, questions_in
from playtest.strategies.tabletop.plans.lines import Condition, Line, Plan, gauges_of
from playtest.strategies.tabletop.plans.racing import Track, improved
from playtest.strategies.tabletop.stages import with_settings
from playtest.strategies.tabletop.trainer import TwinTrainer
from playtest.strategies.tabletop.weights import Twins

pytestmark = pytest.mark.slow
GAMES = Path(__file__).parent / "games"
STALL, BOT = str(GAMES / "stall.py"), str(GAMES / "stall_bot.py")
POINT = 1 / 40


def study(name, games=20_000, **asked):
    return reports.study(STALL, name, strategies=BOT, games=games, seed=1, **asked)


def assert_covers(row, expected, name=""):
    low, high = (row[f"{name}_{end}" if name else end] for end in ("low", "high"))
    assert low <= expected <= high and high - low < 0.06


def test_chosen_cards_are_forbidden_dealt_ones_are_swapped_and_power_is_apart_from_price():
    frame = study("cards")
    table = frame.set_index("name")
    assert table["trial"].to_dict() == dict.fromkeys(table.index, "forbid") | {"Sun": "swap", "Cloud": "swap"}
    assert table["deck"]["Gem"] == "stall_goods" and table["deck"]["Sun"] == "stall_omens"
    assert_covers(table.loc["Gem"], 2 * (6 - 1) * POINT)
    assert table["estimate"][["Coin", "Key", "Castle"]].tolist() == [0, 0, 0]
    assert (table["verdict"]["Gem"], table["verdict"]["Castle"]) == ("too cheap", "too dear")
    # The first to draw the Sun is 8 ahead, and not level. The second is 8 ahead, and not a third of that.
    assert_covers(table.loc["Sun"], (8 + 16 / 3) / 2 * POINT)
    assert table["estimate"]["Sun"] + 3 * table["estimate"]["Cloud"] == pytest.approx(0, abs=0.005)
    for card, points in (("Castle", 9), ("Gem", 7), ("Coin", 2)):
        assert_covers(table.loc[card], points * POINT, "power")
    assert pd.isna(table["power"]["Sun"])


@pytest.mark.parametrize(
    ("worths", "too_cheap"),
    [((12, 11, 13, 12, 30), [30]), ((12, 11, 13, 12, 14), []), ((1, 0, 2, 12, 30), [12, 30])],
    ids=["one above the rest", "all alike", "most worth little"],
)
def test_where_every_card_is_worth_taking_only_one_far_above_the_middle_is_too_cheap(worths, too_cheap):
    rules, games = load_rules(loaded(STALL)), 100_000
    cards = [card for card in rules.deck if card.name not in ("Sun", "Cloud")]
    parts = [round(worth / 100 * WHOLE_WIN) for worth in worths]
    records = {
        card: CardRecord(games, games, games * each, games * each**2, games, games)
        for card, each in zip(cards, parts, strict=True)
    }
    valuation = Valuation(rules, "bot", [card.id for card in cards], 0.02, roles=DeckRoles(price="cost"))
    verdicts = valuation.verdicts(records)
    assert [worth for card, worth in zip(cards, worths, strict=True) if verdicts[card] == "too cheap"] == too_cheap


def test_a_card_that_is_named_alone_gets_the_verdict_that_it_has_among_its_deck():
    """Each round offers one kind of card, and all four kinds are worth the same."""
    Path("shop.csv").write_text("name,copies,cost\n" + "".join(f"{name},2,{n + 1}\n" for n, name in enumerate("ABCD")))
    turn = """
        card = choose(s, me, "buy", [c for c in s.shop if c.cost == (s.turn + 1) // 2], may_pass=True)
        if card:
            move(card, s.owned[me])
        if s.turn == 8:
            finish(s, [len(pile) for pile in s.owned])
    """
    game = write_game("shop: Pile; owned: PerSeat[Pile]", turn, "players=2); game.cards('shop.csv', cost=int")
    whole, alone = (
        reports.study(game, "cards", strategies="random", games=4000, seed=1, cards=cards) for cards in ([], ["A"])
    )
    assert whole["estimate"].min() > 0.1 and "too cheap" not in set(whole["verdict"])
    assert alone[["name", "verdict"]].values.tolist() == [["A", whole.set_index("name")["verdict"]["A"]]]
    assert "a player who may not take A loses" in alone.attrs["findings"][0]


def test_a_second_look_leaves_a_cards_share_of_the_games_as_it_was():
    rules = load_rules(loaded(STALL))
    ids, none = [card.id for card in rules.deck if card.name not in ("Sun", "Cloud")], np.zeros((4, len(rules.deck)))

    def shown_in_half_of(deals):
        market = np.zeros((5, len(rules.deck)))
        market[0] = deals // 2
        return Sample({"deals": np.array(deals), "early": none, "late": none, "market": market})

    pooled = with_cards_from(shown_in_half_of(1000), shown_in_half_of(1500), rules, ids[:2], is_pooled=True)
    assert [each.shown_in for each in Valuation(rules, "bot", ids, 0.02).values(pooled.tally)] == [0.5] * len(ids)


def test_new_prices_for_dealt_cards_say_nothing_of_buying():
    invoke("init", "--new-game", "village")
    frame = reports.study("village.py", "cards", players=2, strategies="random", games=6000, seed=1)
    (tried,) = (text for text in frame.attrs["findings"] if "tried" in text)
    assert "beyond an average card" in tried and "bought" not in tried


def test_the_studies_give_the_same_figures_on_any_number_of_threads():
    for name in ("cards", "choices"):
        one, two = (study(name, 600, threads=threads) for threads in (1, 2))
        assert one.equals(two)


def test_a_card_that_the_bot_ignores_is_not_called_bad_if_it_is_as_good_as_its_favourite():
    table = study("cards", 3000, settings={"coin.points": 7}).set_index("name")
    assert sorted(table["verdict"][["Gem", "Coin"]]) == ["about right", "seldom taken"]
    assert table["verdict"]["Key"] == "too dear"


def test_a_table_that_meets_every_card_still_learns_what_each_is_worth():
    """Each point of rank is one chance in 40 for the table, and the ranks run from 1 to 6."""
    turn = """
        s.deck.move_all_to(s.seen)
        choose(s, me, "go on")
        if roll(s, 40) <= sum(card.rank for card in s.seen):
            win(s)
        lose(s)
    """
    game = write_game("deck: Hidden[Pile]; seen: Pile", turn, "cooperative=True", cards=True, set_up="s.deck.shuffle()")
    table = reports.study(game, "cards", strategies="random", games=100_000, seed=1).set_index("name")
    for rank in range(1, 7):
        assert_covers(table.loc[f"C{rank}"], (rank - 3.5) * POINT)


def test_a_drafted_card_is_valued_as_a_first_pick_and_not_for_being_dealt():
    """Only first picks score. Ranks run from 1 to 6, and each player is dealt three of the six cards.

    A card's two companions average (21 - rank) / 5. What the other player scores does not depend on this pick.
    """
    turn = """
        for seat, card in enumerate(choose_together(s, "pick", s.hand)):
            move(card, s.kept[seat])
        s.hand = s.hand[1:] + s.hand[:1]
        if not s.hand[0]:
            win(s, 0 if roll(s, 40) <= 20 + s.kept[0][0].rank - s.kept[1][0].rank else 1)
    """
    state, set_up = (
        "deck: Hidden[Pile]; hand: Private[Pile]; kept: PerSeat[Pile]",
        "s.deck.shuffle(); deal(s.deck, s.hand, 3)",
    )
    game = write_game(state, turn, cards=True, set_up=set_up)
    table = reports.study(game, "cards", strategies="random", games=100_000, seed=1).set_index("name")
    for rank in range(1, 7):
        assert_covers(table.loc[f"C{rank}"], 2 / 3 * (rank - (21 - rank) / 5) * POINT)
    assert (table["verdict"]["C6"], table["verdict"]["C1"]) == ("stronger than average", "weaker than average")


def test_a_card_that_gives_nothing_is_found_even_if_the_bot_takes_it():
    """This bot buys at random, and a free Coin gives no points where the middle card gives 7 or more."""
    settings = {"coin.points": 0, "key.points": 7, "chest.points": 7}
    table = reports.study(STALL, "cards", strategies="random", settings=settings, games=20_000, seed=1)
    assert list(table["name"][table["verdict"] == "of no use to the bot"]) == ["Coin"]


def test_a_bots_favourite_is_not_called_too_cheap_if_another_card_would_do_as_well():
    Path("gems.py").write_text(
        "from playtest.tabletop import PASS, word\n"
        "GEM = word('Gem')\n"
        "def choose(view, choices, bot):\n"
        "    for index in range(len(choices) - 1):\n"
        "        if view.cards[choices[index]].name == GEM:\n"
        "            return index\n"
        "    return len(choices) - 1\n"
    )
    table = reports.study(STALL, "cards", strategies="gems.py", settings={"coin.points": 7}, games=3000, seed=1)
    assert table.set_index("name").loc["Gem", ["estimate", "verdict"]].tolist() == [0, "about right"]


def test_reprice_raises_a_bargain_until_the_next_choice_is_nearly_as_good_and_keeps_the_sheet():
    """A copy may be worth 5 wins in 100, which is 2 points more than a Coin. So a Gem should cost 4, or at most 5."""
    flags = "-s", BOT, "-n", 4000, "--seed", 1, "--set", "castle.copies=0", "--set", "key.copies=0"
    result = document("reprice", STALL, *flags, "--set", "chest.copies=0", "--out", "new.csv")
    new = pd.read_csv("new.csv", index_col="name")
    assert new["cost"]["Gem"] in (4, 5) and new["note"]["Gem"] == "shiny"
    assert {row["card"] for row in result["table"]} == {"gem", "coin"}
    assert any(text.startswith("The best buy is then") for text in result["findings"])


def test_a_price_column_is_named_or_refused():
    with pytest.raises(InputError, match=r"The price cannot be 'pints'.*did you mean 'points'"):
        reports.reprice(STALL, column="pints")
    with pytest.raises(InputError, match="no cards with prices"):
        reports.reprice("pig")


@pytest.mark.filterwarnings("ignore:.*takes the place of")
def test_prices_go_back_into_the_tab_of_a_workbook_that_they_came_from():
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "notes", "keep me"
    for name in ("stall_goods", "stall_omens"):
        tab = book.create_sheet(name)
        for line in (GAMES / f"{name}.csv").read_text().splitlines():
            tab.append([int(cell) if cell.isdecimal() else cell for cell in line.split(",")])
    book.save("deck.xlsx")
    rules = load_rules(loaded(STALL), deck="deck.xlsx")
    Path("new.xlsx").write_bytes(priced_sheet(rules, None).content({"gem": 3}))
    new = openpyxl.load_workbook("new.xlsx")
    assert (new["notes"]["A1"].value, new["stall_goods"]["C2"].value, new["stall_omens"]["C2"].value) == (
        "keep me",
        3,
        8,
    )
    assert load_rules(loaded(STALL), deck="new.xlsx").deck == rules.changed({"gem.cost": 3}).deck


def test_a_pair_that_scores_together_tops_the_combos():
    """Each of the two scores 1 alone, and together they score 16 more."""
    best = study("combos", 4000).iloc[0]
    assert ({best["name"], best["partner_name"]}, best["verdict"]) == ({"Key", "Chest"}, "stronger together")
    assert_covers(best, 18 * POINT, "together")
    assert_covers(best, POINT, "card_alone")


def test_choices_are_counted_and_what_they_are_worth_is_measured():
    frame = study("choices")
    table = frame.set_index("option")
    assert table["offered"].tolist() == [2] * 5 and "Castle" not in table.index
    assert table.loc["Gem", ["taken", "taken_early", "taken_by_winners", "verdict"]].tolist() == [1, 1, 1, "automatic"]
    assert set(table.drop("Gem")["verdict"]) == {"dead"}
    assert_covers(table.loc["Gem"], 2 * (6 - 1) * POINT)
    # At random a pick nets 7 in 5 on average, and 2 pairs of picks in 25 make the Key and the Chest.
    (decision,) = frame.attrs["tables"]["decisions"]
    assert_covers(decision, (2 * (6 - 7 / 5) - 16 * 2 / 25) * POINT)


def test_recorded_numbers_and_named_endings_are_studied_compared_and_checked():
    frame = study("figures")
    table = frame.set_index(["figure", "group"])
    assert table.loc["score_at_the_end", "everyone"][["least", "most"]].tolist() == [12, 20]
    assert table["estimate"]["score_at_the_end", "everyone"] == pytest.approx(14, abs=0.05)
    # The Sun comes to a given player in one game of four, and that player then wins 28 in 40.
    assert table["estimate"]["score_at_the_end", "winners"] == pytest.approx(12 + 8 * 0.5 * 28 / 40, abs=0.1)
    assert_covers(table.loc["because_the_roll_is_low", "everyone"], 0.5)
    assert "No game ended because pigs fly." in frame.attrs["findings"]
    targets = "because_the_roll_is_low = [45, 55]\nbecause_pigs_fly = [1, 9]"
    Path("rules.toml").write_text(f'game = "stall"\n[targets]\n{targets}\n')
    invoke("check", STALL, "--rules", "rules.toml", "-s", BOT, "-n", 4000, "--seed", 1, "--out", "checked")
    assert pd.read_csv(next(Path("checked").glob("*check.csv")))["result"].tolist() == ["met", "missed"]
    swept = reports.sweep(STALL, {"sun.luck": [0, 8]}, strategies=BOT, games=100, seed=1)
    assert "because_the_roll_is_high" in set(swept["figure"])


def questions_of(teacher, rules):
    with Runner(1) as runner:
        return questions_in(examples_of(teacher, rules, 1, 0.05, runner), rules, 0)


def test_a_plan_is_followed_as_written_and_can_be_found_again_by_watching():
    rules = load_rules(loaded(STALL))
    (question,) = questions_of(load_player(rules.game, "random"), rules)
    named = {each.label: each for each in question.preferences}
    late = Condition(gauges_of(rules)[0], 3, 1)
    plan = Plan((Line(named["Key"], most=1), Line(named["Gem"]), Line(named["Chest"], condition=late)))
    assert aid_text(plan) == "Buy: Key, at most once in a game; else Gem; else Chest if the turn is 3 or more."

    def lowest_score(lines):
        rows = rows_of(Job(rules, (following(Plan(lines), rules),) * 2, 1), 50)
        return rows["recorded"]["numbers"][:, :2].min()

    assert lowest_score(plan.lines) == 6
    assert lowest_score((plan.lines[2], *plan.lines[:2])) == 16
    assert lowest_score((Line(named["the card with the highest number for 'points'"]),)) == 12
    assert lowest_score(()) == 0
    assert lowest_score(imitation_of(questions_of(following(plan, rules), rules)).lines) == 6


def test_racing_mends_a_poor_plan():
    rules = load_rules(loaded(STALL))
    questions = questions_of(load_player(rules.game, "random"), rules)
    named = {each.label: each for each in questions[0].preferences}
    poor = Plan((Line(named["Coin"]), Line(named["Gem"])))
    with Runner(1) as runner:
        plan = improved(
            poor, questions, Track(rules, following(poor, rules, "rival"), runner), 1, 0.5, lambda share: None
        )
    assert rows_of(Job(rules, (following(plan, rules),) * 2, 1), 50)["recorded"]["numbers"][:, :2].min() >= 12


@pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure")
@pytest.mark.usefixtures("short_training", "bot_check")
def test_a_plan_checks_each_twin_alone():
    """The higher of two picks from 1 to 3 wins. Picking at random wins 1 in 6 against a 3, and 5 in 6 against a 1."""
    turn = """
        picks = choose_together(s, "pick", [[1, 2, 3], [1, 2, 3]])
        finish(s, [-pick if s.rules.reverse else pick for pick in picks])
    """
    game = write_game("", turn, 'options={"reverse": option(False, "the lower pick wins")}')
    rules, reversed_rules = (load_rules(game, reverse=each) for each in (False, True))
    trainer = learned_trainer(rules.game)
    good, lost = (
        with_settings(trainer.network_for(each), takes_best=True).weights[0] for each in (rules, reversed_rules)
    )
    mixed = dataclasses.replace(trainer, given=Twins((good, lost), {"bases": [trainer.basis_key(rules)]}), _ready={})
    found = mixed.examine(rules, [following(Plan(()), rules, "no plan")], 0.02, 1)
    (gain,) = (each for each in found.rivals if each.name == "no plan")
    assert gain.low < 5 / 6 - 1 / 2 < gain.high < 0.4


@pytest.mark.usefixtures("short_training", "bot_check")
@pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure")
@pytest.mark.parametrize("name", ["cards", "plans", "skill"])
@pytest.mark.parametrize(
    "ask",
    [lambda name: reports.study(STALL, name, games=200, seed=1), lambda name: invoke("study", STALL, name, "-n", 200)],
)
def test_once_the_master_has_trained_on_no_game_is_played_from_the_beaten_network(monkeypatch, name, ask):
    rules, played, successors = load_rules(STALL), [], []
    beaten, playing = learned_trainer(rules.game).network_for(rules), TwinTrainer.space_with

    def check(trainer, network, rules, *others):
        played.clear()
        return BotCheck(2, 0.02, ()), load_player(rules.game, "random")

    def trained_against(trainer, *others):
        successors.append(trainer.untrained(1))
        return successors[-1]

    def space_with(trainer, network, *others):
        played.append(network.digest)
        return playing(trainer, network, *others)

    for method, stand_in in {"_check": check, "_trained_against": trained_against, "space_with": space_with}.items():
        monkeypatch.setattr(TwinTrainer, method, stand_in)
    ask(name)
    assert successors[0].digest in played and beaten.digest not in played
    assert learned_trainer(rules.game).network_for(rules).digest == beaten.digest  # for the next command


def test_a_staple_is_taken_several_times_by_most_players():
    """In 100 games for two, a card must be taken by 100 players: over 2.25 times each, or 1.25 if it is the dearest."""
    rules = load_rules(STALL)
    roles = DeckRoles(unpriced=frozenset({"sun", "cloud"}), decks={"sun": "omens", "cloud": "omens"})

    def staples(**takers_and_copies):
        pairs = [takers_and_copies.get(card.id, (0, 0)) for card in rules.deck]
        tally = {"deals": 100, "takers": [each[0] for each in pairs], "taken": [each[1] for each in pairs]}
        return _staples(tally, rules, roles)

    assert staples(coin=(200, 500), gem=(200, 400), castle=(200, 400)) == {"coin", "castle"}
    assert staples(coin=(99, 500), castle=(200, 240)) == set()


@pytest.mark.usefixtures("short_training", "bot_check")
@pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure")
def test_a_report_has_every_question_and_the_plan_checks_the_master():
    shutil.copytree(GAMES, "games")
    result = document("report", "games/stall.py", "-n", 200, "--seed", 1)
    assert {"cards", "plans", "choices", "figures", "tension", "skill-scale"} <= result["tables"].keys()
    assert "plan" in {rival["name"] for rival in result["bot_check"]["rivals"]}
    assert {"plan", "against", "estimate", "low", "high"} <= result["tables"]["plans"][0].keys()
    tips = reports.study("games/stall.py", "tips", games=200, seed=1)
    assert tips["plan"][0] == result["tables"]["plans"][0]["plan"]
