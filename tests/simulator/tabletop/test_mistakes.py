"""A mistake is refused as the game loads, with the author's line and in the author's terms."""

from pathlib import Path

import pytest
from support import job_for, process, rows_of
from tabletop_games import game_from, write_game

from playtest.simulator.errors import InputError, PlaytestError, PlaytestWarning, StrategyError
from playtest.simulator.model.registry import find_game

pytestmark = pytest.mark.filterwarnings("error::playtest.simulator.errors.PlaytestWarning")
STATE = "deck: Hidden[Pile]; hand: Private[Pile]; shown: Pile; score: PerSeat[int]; n: int; plan: Private[int]"
DEALT = {"cards": True, "set_up": "s.deck.shuffle(); deal(s.deck, s.hand, 2)"}
ENDING = "\nif s.turn == 4: win(s, me)"


def with_line(line, state=STATE):
    return game_from(state, line + ENDING, **DEALT)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("s.scor[me] += 1", "the State has no 'scor': did you mean 'score'"),
        ("score[me] += 1", r"nothing is named 'score': write s\.score"),
        ("s.score += 1", "one score for each seat: say whose"),
        ("s.hand.shuffle()", r"say whose, as in s\.hand\[me\]"),
        ("s.deck.shufle()", "a pile has no 'shufle': did you mean 'shuffle'"),
        ("s.n = s.hand[me].top.rnak", "a card has no 'rnak': did you mean 'rank'"),
        ("s.n = s.hand[me].top.sort == 'Odd'", "this is never 'Odd': did you mean 'odd'"),
        ("s.n = s.hand[me].top == 'C1'", "a card is never equal to a word"),
        ("s.hand[me].top.rank = 3", "a card cannot be changed"),
        ("s.n = s.rules.hnad", "s.rules has no 'hnad'"),
        ("s.shown = s.deck", "shown cannot be replaced as a whole"),
        ("choose(s, me, s.hand[me])", "a few words for the question must come before the options"),
        ("roll()", r"roll\(s, sides\) is called wrongly"),
        ("s.n = random.randint(1, 6)", "take all luck from roll"),
        ("SEEN.append(me)", "keep what changes in the State"),
    ],
)
def test_one_that_random_play_would_never_reach(line, complaint):
    with pytest.raises(InputError, match=f"game.py, line 10: .*({complaint})"):
        game_from(STATE, f"if s.turn == 99:\n    {line}{ENDING}", before="import random; SEEN = []", **DEALT)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("s.shown.add(s.hand[me].top)", "line 9: that card is still in a pile, so it would be doubled"),
        ("s.n = s.turn / 2", "line 9: n holds a whole number, not 0.5: divide with //"),
        ("s.deck.draw()", "line 7: a card that was drawn is now lost"),
        ("s.deck.remove(s.hand[me].top)", "line 9: that card is not in this pile"),
        ("move(s.shown.top, s.deck)", "line 9: there is no card here"),
        ("choose(s, me, 'take', s.shown)", "line 9: there is nothing to choose from"),
        ("s.score[me + 2] = 1", "line 9: there is nothing at that position"),
        ("win(s)", r"line 9: say which seat wins"),
        ("knock_out(s, 1); win(s, 1)", "line 9: that seat has been knocked out"),
        ("knock_out(s, 1); choose(s, 1, 'go')", "line 9: that seat has been knocked out"),
        ("knock_out(s, 1); choose_some(s, 1, 'take', [1, 2])", "line 9: that seat has been knocked out"),
        ("finish(s, [1])", "line 9: finish needs one score for each seat"),
        ("s.n = 1 // me", r"line 9: ZeroDivisionError.*turn 1 of a random game of 2"),
        ("while True: n = 0", "line 9: this loop never ends"),
        ("while True: s.deck.shuffle()", "line 9: this loop never ends"),
        ("for n in (todo := [0]): todo.append(n)", "line 9: this loop never ends"),
        ("for n in range(10**12): pass", "line 9: this loop never ends"),
        ("s.n = sum(range(s.turn * 10**12))", "line 9: this loop never ends"),
        ("choose(s, me, 'take', range(10**12))", "line 9: this loop never ends"),
        ("n = [0]\nwhile True: n = n + n", "line 10: one turn makes lists of over"),
        ("n = [0] * 10**10", "line 9: one turn makes lists of over"),
        ("n = 3\nwhile True: n *= n", "line 10: this number is too large"),
        ("finish(s, [s.turn * 2**61 * 8, 0])", "line 9: this number is too large"),
        ("s.score.index(9)", "line 9: that is not in the list"),
    ],
)
@pytest.mark.oldest
def test_one_that_random_play_meets(line, complaint):
    with pytest.raises(InputError, match=f"game.py, {complaint}"):
        with_line(line)


@pytest.mark.parametrize("part", ["auditing.leaks._sight", "running.piles.chance_below"], ids=["the audit", "a verb"])
def test_a_fault_of_playtests_own_is_not_put_on_the_authors_line(monkeypatch, part):
    monkeypatch.setattr(f"playtest.simulator.tabletop.{part}", None)
    with pytest.raises(PlaytestError, match=r"playtest failed at .* through a fault of its own") as caught:
        with_line("s.n += 1")
    assert "game.py" not in str(caught.value)


def test_a_game_that_never_ends():
    with pytest.raises(InputError, match=r"game.py, line 7: the game does not end.*max_turns"):
        game_from("n: int", "s.n += 1", "options={'max_turns': 50}")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("choose(s, me, 'steal', s.hand[1 - me])", "line 9: the player is offered a card that they cannot see"),
        ("choose(s, me, 'guess', range(1 + s.deck.top.rank))", "line 9: the options of the .* player depend on what"),
        ("s.n = s.deck.top.rank", "line 9: n is public, but depends on what the .* player cannot see"),
        ("s.score[me] = sum(card.rank for card in s.hand[me])", "line 9: score is public, but depends"),
    ],
)
def test_a_leak_is_refused(line, complaint):
    with pytest.raises(InputError, match=f"game.py, {complaint}"):
        with_line(line)


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("s.n = s.deck.top.rank", STATE.replace("n: int", "n: Announced[int]")),
        ("reveal(s, s.deck.top); s.n = s.deck.top.rank", STATE),
        ("card = s.deck.draw(); s.n = card.rank; s.deck.put_under(card)", STATE),
        ("s.plan[me] = s.deck.top.rank", STATE),
        ("reveal(s, s.hand[1 - me], to=me); choose(s, me, 'steal', s.hand[1 - me])", STATE),
        ("card = choose(s, me, 'play', s.hand[me]); s.hand[me].remove(card); s.score[me] += card.rank", STATE),
        ("card = s.hand[me].top; choose(s, 1 - me, 'doubt'); move(card, s.shown); s.n = card.rank", STATE),
    ],
)
@pytest.mark.slow
def test_what_the_rules_openly_show_is_no_leak(line, state):
    assert with_line(line, state).compiles


@pytest.mark.parametrize(
    "lines",
    [
        "held = s.hand[me].top.rank; choose(s, 1 - me, 'doubt'); s.plan[me] = held",
        "held = choose(s, me, 'bid', [1, 2, 3], secret=True); choose(s, 1 - me, 'doubt'); s.plan[me] = held",
        "s.plan[me] = s.deck.top.rank * choose(s, me, 'guess', [1, 2])",
        "held = s.deck.top.rank; choose(s, me, 'go'); reveal(s, s.deck.top); s.n = held; s.deck.shuffle()",
        "s.deck.move_all_to(s.shown); marked = choose(s, me, 'mark', s.shown, secret=True); "
        "s.plan[me] = marked == choose(s, 1 - me, 'guess', s.shown)",
    ],
    ids=["a variable", "a secret bid", "half an expression", "shown later", "a mark on a face-up card"],
)
def test_a_secret_that_the_rules_hold_while_a_player_chooses_is_refused(lines):
    with pytest.raises(InputError, match=r"line 9: while the .* player chooses, the rules are holding"):
        with_line(lines)


def test_a_leak_from_dice_that_were_rolled_in_the_same_turn():
    with pytest.raises(InputError, match="line 9: n is public"):
        game_from("cup: Private[Dice[2]]; n: int", "s.cup[me].roll(); s.n += min(s.cup[me])" + ENDING)


@pytest.mark.parametrize(
    ("turn", "set_up", "line"),
    [
        ("pass", "s.deck.shuffle(); s.n = s.deck.top.rank", 13),
        ("s.plan[me] = choose(s, me, 'bid', [1, 2, 3], secret=True); s.n = s.plan[me]", "pass", 9),
    ],
    ids=["a card that is read in the set-up", "a secret answer"],
)
def test_a_leak_that_shows_only_when_the_whole_game_is_played_again(turn, set_up, line):
    with pytest.warns(PlaytestWarning, match=f"line {line}: n is public, but depends on what the .* player cannot see"):
        game_from(STATE, turn + ENDING, cards=True, set_up=set_up)


def test_a_total_that_bots_cannot_see_gets_a_warning():
    with pytest.warns(PlaytestWarning, match="line 11: stake changes between a player's choices"):
        with_line("stake = 0\nwhile choose(s, me, 'roll'):\n    stake += roll(s)\ns.score[me] += stake")


def test_rules_that_remember_outside_the_state_are_refused():
    with pytest.raises(InputError, match="played twice, came out differently"):
        game_from("n: int", "s.n = next(COUNT)" + ENDING, before="import itertools; COUNT = itertools.count()")


@pytest.mark.parametrize(
    ("state", "arguments", "complaint"),
    [
        ("n: float", "", "line 6: n: a field cannot be float"),
        ("n: bytes", "", "line 6: n: a field cannot be bytes"),
        ("n = 3", "", "line 6: give n a type"),
        ("turn: int", "", "line 6: the State cannot have a field named turn"),
        ("n: int = 'x'", "", "line 6: n holds a whole number"),
        ("board: Grid[0, 3]", "", "line 6: board: write Grid"),
        ("deck: Pile", "", "there are piles but no cards"),
        ("n: int", "players=(2, 9)", "line 3: players must be"),
        ("n: int", "players=(1, 3)", "line 3: .*cooperative"),
        ("n: int", "teams=[0, 0, 1]", "line 3: with 2 players, some team would have nobody"),
        ("n: int", "players=4, teams=[(0, 2), (1, 3)]", "line 3: teams must be their number, or each seat's team"),
        ("n: int", "players=4, teams=[[0, 2], [1, 3]]", "line 3: teams must be their number, or each seat's team"),
        ("n: int", "players=[2, 4, 6]", "line 3: players cannot skip a count"),
        ("n: int", "options={'mode': option('easy', readings='hard')}", "line 3: the option mode needs .* as lists"),
        ("n: int", "options={'goal': option(5, readings=6)}", "line 3: the option goal needs .* as lists"),
        ("n: int", "payouts='chips'", "line 3: .*most_paid"),
        ("n: int", "options={'rate': 0.5}", "line 3: the option rate must be"),
    ],
)
def test_a_declaration_that_cannot_work(state, arguments, complaint):
    with pytest.raises(InputError, match=f"game.py[,:] {complaint}"):
        game_from(state, "win(s, me)", arguments)


@pytest.mark.parametrize(
    ("sheet", "complaint"),
    [
        ("name,rank\nA,1\n", "the column 'sort' is missing"),
        ("name,rank,sort\nA,one,odd\n", "line 2: rank must be a whole number"),
        ("name,rank,sort\nA,1,od\n", "line 2: sort cannot be 'od': did you mean 'odd'"),
        ("name,rank,sort\nA,1,odd\na,2,even\n", "line 3: 'a' is also on line 2"),
        ("name,rank,sort,copies\nA,1,odd,1950\nB,2,even,51\n", "2,001 cards, over the limit of 2,000"),
    ],
)
def test_a_sheet_that_cannot_be_read(sheet, complaint):
    write_game(STATE, ENDING, **DEALT)
    Path("cards.csv").write_text(sheet)
    with pytest.raises(InputError, match=f"cards.csv.*{complaint}"):
        find_game("game.py")


def test_the_command_line_gives_one_sentence_and_no_traceback():
    done = process("run", write_game("n: int", "s.m = 1"))
    assert done.returncode == 2
    assert " ".join(done.stderr.split()).startswith("Error: game.py, line 9: the State has no 'm'")


def test_all_the_faults_of_a_file_are_told_at_once_and_none_that_only_follows_from_another():
    rules = """
        s.rate += 1
        s.scor[me] += s.hand[me].top.rnak
        label = str(s.n)
        s.n = len(label) + helper(s)
        try: s.n = 1
        finally: pass
    """
    Path("more.py").write_text("def helper(s):\n    s.deck.shufle()\n    return 1\n")
    with pytest.raises(InputError) as caught:
        game_from(f"{STATE}; rate: float; board: Grid[0, 1]", rules, before="from more import helper", **DEALT)
    heading, *faults = str(caught.value).splitlines()
    expected = [
        "line 6: rate: a field cannot be float: count in halves",
        "line 6: board: write Grid",
        "line 10: the State has no 'scor'",
        "line 10: a card has no 'rnak'",
        "line 11: str() cannot be compiled: keep the value",
        "line 13: try cannot be compiled: test with if",
        "more.py, line 2: a pile has no 'shufle'",
    ]
    assert heading == "7 things need mending:"
    assert all(any(each in fault for fault in faults) for each in expected)


def test_every_bad_row_of_a_sheet_is_told_with_the_faults_of_the_rules():
    write_game(STATE, "s.m = s.deck.top.rank" + ENDING, **DEALT)
    Path("cards.csv").write_text("name,rank,sort\nA,one,odd\nB,2,od\n")
    with pytest.raises(InputError, match=r"(?s)line 2: rank must.*line 3: sort cannot.*the State has no 'm'") as caught:
        find_game("game.py")
    assert "a card has no" not in str(caught.value)


def test_random_play_tells_of_each_place_at_which_it_fails_or_leaks():
    with pytest.raises(InputError, match=r"(?s)2 things need mending(?=.*line 9: Zero)(?=.*line 10: that card)"):
        with_line("if roll(s, 2) == 1: s.n = 1 // me\ns.deck.remove(s.hand[me].top)")
    with pytest.raises(InputError, match=r"(?s)(?=.*line 9: n is public)(?=.*line 10: score is public)"):
        with_line("if me: s.n = s.deck.top.rank\nif not me: s.score[me] = s.deck[0].rank")


@pytest.mark.slow
def test_all_the_faults_of_a_bot_are_told_at_once():
    game = with_line("choose(s, me, 'play', s.hand[me])")
    Path("bot.py").write_text(
        "def choose(view, choices, bot):\n"
        "    if view.question == 'play' and view.scor[0]: return 0\n"
        "    for card in view.hand[view.seat]: pass\n"
        "    if view.hand.count or any(each > 1 for each in choices): return 0\n"
        "    return dearest(choices)\n"
        "def dearest(choices): return [card.rank for card in choices][0]\n"
    )
    with pytest.raises(StrategyError) as caught:
        rows_of(job_for(game, "bot.py"), 1)
    expected = [
        "line 2: a bot gets numbers, which never equal 'play'",
        "line 2: view has no 'scor': did you mean 'score'",
        "line 3: view.hand[view.seat] is a pile, not a list",
        "line 4: view.hand is an array, which has no 'count': say which, as in view.hand[view.seat].count",
        "line 4: any() of a generator cannot be compiled",
        "line 6: card is only a number, which has no 'rank'",
    ]
    assert [each for each in expected if each not in str(caught.value)] == []
