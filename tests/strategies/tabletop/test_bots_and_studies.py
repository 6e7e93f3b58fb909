"""What a game gets for nothing. Training is cut short here: benchmarks/any_game.py has the full figures."""

import dataclasses
import re
from pathlib import Path

import pytest
from support import assert_rate, document, invoke, job_for, rows_of
from tabletop_games import EXAMPLES, game_from, loaded, write_game

from playtest import reports
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import learned_trainer, load_player
from playtest.strategies.tabletop.weights import Twins, untrained

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure"),
    pytest.mark.usefixtures("short_training"),
]
HARBOUR, FLOOD, KUHN, NOUGHTS = (EXAMPLES[name] for name in ("harbour", "flood", "kuhn", "noughts"))


def wins_against(game, one, other, games):
    job = job_for(game, one, other, fixed_seats=False)
    rows = rows_of(job, games)
    return job.orders[rows["seating"], rows["winner"]][rows["winner"] >= 0] == 0


GUESSING = """
    if s.rules.secret in ("card", "unshuffled"):
        right = choose(s, 1, "guess", range(1, 7)) == s.hand[0].top.rank
    elif s.rules.secret == "held":
        card = choose(s, 0, "lay", s.hand[0])
        right = choose(s, 1, "guess", range(1, 7)) == card.rank
    elif s.rules.secret == "die":
        right = choose(s, 1, "guess", range(1, 7)) == s.cup[0][0]
    elif s.rules.secret == "number":
        s.plan[0] = choose(s, 0, "plan", range(1, 7), secret=True)
        right = choose(s, 1, "guess", range(1, 7)) == s.plan[0]
    elif s.rules.secret == "pick":
        picks = choose_together(s, "pick", range(1, 7))
        right = picks[0] == picks[1]
    elif s.rules.secret == "future":
        right = choose(s, 1, "guess", range(1, 7)) == roll(s)
    else:
        reveal(s, s.hand[0], to=1)
        right = choose(s, 1, "guess", range(1, 7)) == s.hand[0].top.rank
    win(s, int(right))
"""


def test_no_bot_guesses_a_secret_more_often_than_chance_but_each_uses_what_it_is_shown():
    secrets = ["card", "held", "die", "number", "pick", "future", "unshuffled"]
    state = "deck: Hidden[Pile]; hand: Private[Pile]; cup: Private[Dice[1]]; plan: Private[int]"
    set_up = (
        "None if s.rules.secret == 'unshuffled' else s.deck.shuffle(); s.cup[0].roll();"
        " move(s.deck.random_card(), s.hand[0]); move(s.deck.random_card(), s.hand[0])"
    )
    game = game_from(
        state, GUESSING, f"options={{'secret': option('shown', words={secrets})}}", cards=True, set_up=set_up
    )
    for bot in ("search:budget=20", "master"):
        home = job_for(game, "random", bot)
        assert (rows_of(home, 200)["winner"] == 1).all()
        for secret in secrets:
            job = dataclasses.replace(home, rules=home.rules.nudged({"secret": secret}))
            assert_rate(rows_of(job, 2000)["winner"] == 1, 1 / 6)


def test_the_master_learns_the_best_of_its_picks_when_all_pick_together():
    rules = "picks = choose_together(s, 'pick', range(1, 7)); finish(s, [int(pick == 4) for pick in picks])"
    assert_rate(wins_against(game_from("n: int", rules), "master", "random", 2000), 5 / 6 + 1 / 12)


def test_a_search_imagines_only_what_can_be():
    """The decks are the odd and the even cards, and the hidden number is the option's."""
    state = "deck: Hidden[Pile]; odds: Hidden[Pile]; hand: Private[Pile]; n: Hidden[int]"
    set_up = (
        "[move(card, s.odds) for card in s.deck if card.sort == 'odd']; s.deck.shuffle(); s.odds.shuffle();"
        " s.deck.draw_to(s.hand[0]); s.odds.draw_to(s.hand[0]); s.n = s.rules.n"
    )
    rules = """
        bet = choose(s, 0, "bet", ["even", "three", "safe"])
        if bet == "safe": win(s, int(roll(s) > 1))
        win(s, 0 if (s.odds.top.sort == "even" if bet == "even" else s.n == 3) else 1)
    """
    game = game_from(state, rules, "options={'n': 3}", cards=True, set_up=set_up)
    assert (rows_of(job_for(game, "search"), 100)["winner"] == 0).all()
    assert_rate(rows_of(job_for(game, "search:budget=400", n=8), 600)["winner"] == 0, 1 / 6)


def test_a_bot_of_ones_own_sees_its_own_cards_and_no_others():
    Path("bot.py").write_text(
        "from playtest.tabletop import PASS, word\n"
        "PLAY = word('play')\n"
        "def choose(view, choices, bot):\n"
        "    own, rival = view.hand[view.seat], view.hand[1 - view.seat]\n"
        "    assert own.seen == own.count > 0 and rival.seen == view.deck.seen == 0 < rival.count\n"
        "    best = 0\n"
        "    for index in range(len(choices) if view.question == PLAY else 0):\n"
        "        if choices[index] != PASS:\n"
        "            card = view.cards[choices[index]]\n"
        "            assert card.cost <= view.coins[view.seat]\n"
        "            best = index if card.fame > view.cards[choices[best]].fame else best\n"
        "    return best\n"
    )
    assert wins_against(loaded(HARBOUR), "bot.py", "random", 1000).mean() > 0.7


def test_the_ladder_is_in_order():
    game = loaded(HARBOUR)
    for better, worse in (("search:budget=10", "random"), ("casual", "random"), ("master", "casual")):
        assert wins_against(game, better, worse, 1000).mean() > 0.56


def test_a_planted_card_tops_the_study_and_twins_are_worth_the_same():
    rows = Path(HARBOUR).with_suffix(".csv").read_text() + "Gold Mine,2,0,9,trade,4\nChapel Too,4,3,3,,\n"
    Path("deck.csv").write_text(rows)
    table = reports.study(HARBOUR, "cards", deck="deck.csv", strategies="search:budget=6", games=400, seed=1)
    assert (table["name"][0], table["verdict"][0], table["worst_rank"][0]) == ("Gold Mine", "stronger than average", 1)
    one, twin = (table.set_index("name").loc[name] for name in ("Chapel", "Chapel Too"))
    assert one["low"] < twin["high"] and twin["low"] < one["high"]


def test_in_a_deck_of_one_card_under_many_names_none_is_worth_anything():
    Path("deck.csv").write_text("name,copies,cost,fame,effect,amount\nA,9,1,2,trade,1\nB,9,1,2,trade,1\n")
    table = reports.study(HARBOUR, "cards", deck="deck.csv", strategies="random", games=20_000, seed=1)
    assert all(row.low <= 0 <= row.high < 0.02 for row in table.itertuples()) and len(table) == 2


def test_the_master_learns_noughts_and_crosses_and_plays_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr("playtest.strategies.tabletop.stages.SCALE", 0.1)
    game = loaded(NOUGHTS)
    job = Job(job_for(game).rules, (load_player(game, "master"), load_player(game, "random")), 1, fixed_seats=True)
    one, two = (rows_of(job, 3000, threads) for threads in (1, 2))
    assert (one == two).all()
    assert (one["winner"] == 1).mean() < 0.01  # random play loses 29 in 100


def test_a_cooperative_report_speaks_of_the_table_and_not_of_seats():
    result = document("report", FLOOD, "-p", "2,3", "-s", "search:budget=8", "-s", "random", "-n", 300, "--seed", 1)
    said = " ".join([*result["findings"], *result["advice"]])
    assert "the table wins" in result["findings"][0]
    assert not any(word in said for word in ("seat", "first player", "no winner", "fair"))
    assert list(result["tables"])[:2] == ["win-rate", "cards"]
    rates = {(row["players"], row["strategy"]): row["estimate"] for row in result["table"]}
    plain = rows_of(job_for(loaded(FLOOD), "random", players=2), 300)
    assert rates[2, "random"] == (plain["winner"] >= 0).mean() < rates[2, "search:budget=8"]


def test_the_workbench_on_a_cooperative_game():
    table = reports.sweep(FLOOD, {"wall": [0, 60]}, strategies="random", games=200, seed=1).set_index(
        ["figure", "wall"]
    )
    assert table.loc["table_wins", "estimate"].tolist() == [pytest.approx(0, abs=0.02), 1]
    assert "the table" in invoke("run", FLOOD, "-s", "random", "-n", 100)
    with pytest.raises(InputError, match="played together: use sweep"):
        reports.balance(FLOOD)


def test_teams_are_judged_as_teams():
    """The teams take turns to toss a coin until one gets heads, so the first has 2 chances in 3."""
    path = write_game("", "if roll(s, 2) == 2: win(s, me)", "players=4, teams=2")
    seats = reports.study(path, "first-player", strategies="random", games=20_000, seed=1)
    assert seats["estimate"].tolist() == pytest.approx([2 / 3, 1 / 3], abs=0.012)
    assert "going first is an advantage with 4 players. The first team wins" in seats.attrs["findings"][0]
    assert "where 50 would be fair" in seats.attrs["findings"][0]
    mixed = document("run", path, "-s", "random", "-s", "search", "-n", 10)["teams"]
    assert [team["strategies"] for team in mixed] == [["random"], ["search"]]
    teams = document("run", path, "-s", "random", "-n", 20_000, "--seed", 1)["teams"]
    assert [team["seats"] for team in teams] == [[0, 2], [1, 3]]
    assert [team["win_rate"] for team in teams] == pytest.approx(seats["estimate"].tolist(), abs=1e-12)


def test_balance_gives_pig_a_head_start():
    found = reports.balance(EXAMPLES["pig"], strategies="random", players=2, tolerance=1.5, games=40_000, seed=1).attrs
    assert found["verdict"] == "fair"
    assert re.fullmatch(r"At the start, every player but the first adds \d+ to their score\.", found["sentence"])


def test_a_person_plays_and_is_shown_only_their_own_card(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: print("ASKED") or "yes")
    before, _, after = invoke("play", KUHN, "-s", "random", "--seat", 1, "--seed", 1, "--quick").partition("ASKED")
    assert sum(card in before for card in ("Jack", "Queen", "King")) == 1
    assert "hand: 1 face down" in before and "1) yes" in before
    assert "chips" in after and "The best bot would have made" in after


def test_a_number_is_typed_as_it_stands_and_a_rivals_unseen_dice_are_not_told(monkeypatch):
    rules = "s.cup[me].roll(); choose(s, me, 'keep', s.cup[me])\nif me: s.n = choose(s, me, 'bid', [3, 1, 2]); tie(s)"
    with pytest.warns(UserWarning, match="print"):  # which spares the compiling
        write_game("cup: Private[Dice[2, 1]]; n: int", f"{rules}; print()")
        monkeypatch.setattr("builtins.input", lambda prompt: "1")
        told = invoke("play", "game.py", "-s", "random", "--seat", 2, "--quick")
    assert "[first] cup: 2 unseen; keep: in secret" in told
    assert "[second] bid: 1" in told


def test_a_new_game_works_as_it_is_written():
    files = document("init", "--new-game", "Sea Battle", "--out", "mine")["files"]
    assert [Path(file).name for file in files] == ["sea_battle.py", "sea_battle.csv"]
    assert document("show", files[0])["cards"][0]["text"] == "cost 2, income 1"
    with pytest.raises(InputError, match="already exists"):
        invoke("init", "--new-game", "sea battle", "--out", "mine")
    for name in ('a"; import os', "../up", "random", "nul", ""):
        with pytest.raises(InputError, match=r"cannot name|would hide"):
            invoke("init", "--new-game", name)


def test_a_state_with_more_cells_than_a_network_has_rows_is_played_by_every_bot():
    fields = "; ".join(f"sea{n}: PerSeat[Grid[20, 20]]; ships{n}: Private[Grid[20, 20]]" for n in range(2))
    game = game_from(fields, "s.sea1[me][5] = 1\nwin(s, me if choose(s, me, 'win') else 1)", "players=8")
    trainer = learned_trainer(game)
    for player in (
        load_player(game, "search"),
        trainer.playing(Twins((dataclasses.replace(untrained(1), look_ahead=1, takes_best=True),), {})),
    ):
        assert (rows_of(Job(load_rules(game), (player,) * 8, 1), 4)["winner"] == 0).all()


def test_a_game_with_no_number_to_boost_gets_its_head_start_on_the_final_score():
    path = write_game("", "finish(s, [(roll(s) + 2, 0), (roll(s), 0)])")
    found = reports.balance(path, strategies="random", games=20_000, seed=1).attrs
    assert found["verdict"] == "fair"
    assert found["sentence"] == "At the end, the second player scores 2 extra points."
