"""The bots keep a win that they hold, and know one from a roll that only looks like it."""

import random
from pathlib import Path

import numpy as np
import pytest
from support import job_for, written
from tokyo_scenes import monsters_in

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.replay import replay, set_position
from playtest.simulator.jit.plain import plain
from playtest.simulator.tokyo.faces import count_dice, turn_die
from playtest.simulator.tokyo.powers import number_points
from playtest.strategies.tokyo.winning import reroll_after_winning, shortfall, wins_game

BOTS = ["balanced", "racer", "builder", "casual:mistakes=0", "expert"]
FACE_NAMES = ["1", "2", "3", "heart", "energy", "smash"]


def position_of(monsters, **rest):
    given = monsters_in(monsters)
    return {"monsters": [given.get(seat, {}) for seat in range(monsters.count(";") + 1)], **rest}


def first_turn(bot, position, game=0, **options):
    job = job_for("tokyo", bot, players=len(position["monsters"]), **options)
    return replay(job, game, written(position), turns=1)


def view_of(position, dice, **options):
    engine = Engine(job_for("tokyo", "random", players=len(position["monsters"]), **options), seated=False)
    set_position(engine, 0, written(position))
    view = engine.state.visible
    view.dice_count = len(dice)
    for die, name in enumerate(dice):
        turn_die(view, die, FACE_NAMES.index(name))
    return plain(view)


def games_won(bot, monsters, games, **options):
    """By the first monster. A game's first throw is the same whatever the bot and the number of rolls."""
    position = position_of(monsters)
    engine = Engine(job_for("tokyo", bot, players=len(position["monsters"]), **options))
    won = []
    for game in range(games):
        set_position(engine, game, written(position))
        won.append(engine.play(game, engine.new_rows(1))[0]["winner"] == 0)
    return np.array(won)


@pytest.mark.parametrize("bot", ["balanced", "racer", "expert"])
@pytest.mark.parametrize(
    ("monsters", "cards"),
    [
        pytest.param("A hearts=2 {}; B hearts=2 place=city", "complete_destruction", id="smashes, with six faces near"),
        pytest.param("A hearts=1 place=city {}; B hearts=2; C hearts=1", "herbivore", id="smashes that fell a crowd"),
        pytest.param("A points=18 {}; B hearts=1 place=city cards=it_has_a_child", "background_dweller", id="a set"),
        pytest.param("A points=18 {}; B hearts=1 place=city cards=wings energy=2", "detritivore", id="a card's points"),
        pytest.param("A points=19 energy=5 {}; B place=city; C", "energy_hoarder,smoke_cloud", id="a hoard"),
    ],
)
@pytest.mark.slow
def test_a_first_throw_that_wins_is_never_lost(bot, monsters, cards):
    # With one roll and no Dweller, a brawler shows what the first throw is worth untouched.
    passive = ",".join(card for card in cards.split(",") if card not in ("background_dweller", "smoke_cloud"))
    at_once = games_won("brawler", monsters.format(f"cards={passive}"), 80, max_turns=1, rolls=1)
    assert at_once.any()
    assert games_won(bot, monsters.format(f"cards={cards}"), 80, max_turns=1)[at_once].all()


@pytest.mark.parametrize("card", ["complete_destruction", "detritivore"])
@pytest.mark.parametrize("monsters", ["A hearts=2 {}; B hearts=2 place=city", "A {}; B"], ids=["late", "early"])
@pytest.mark.slow
def test_a_free_card_that_only_gives_an_option_costs_no_wins(card, monsters):
    holding, without = (games_won("balanced", monsters.format(cards), 300) for cards in (f"cards={card}", ""))
    gain = holding.astype(int) - without
    assert gain.mean() >= -3 * gain.std() / len(gain) ** 0.5


@pytest.mark.parametrize(("card", "least"), [("complete_destruction", 5), ("detritivore", 40)])
def test_collections_are_still_chased_when_there_is_time(card, least):
    # Of 100 untouched throws, 1.5 show all six faces and 27 show each number.
    turns = [first_turn("balanced", position_of(f"A cards={card}; B; C; D"), game) for game in range(100)]
    name = card.replace("_", " ").title()
    assert sum(any(f"points ({name})" in event["text"] for event in turn.events) for turn in turns) >= least


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(
    ("monsters", "dice", "market"),
    [
        ("A points=19 energy=6 cards=energy_hoarder; B place=city", "1", "heal extra_head shrink_ray"),
        ("A points=19 energy=6 hearts=2 cards=energy_hoarder,rapid_healing; B place=city", "1", "heal jets wings"),
        ("A points=19 energy=3 cards=herbivore; B place=city; C hearts=2", "1", "flame_thrower jets wings"),
        ("A points=19 cards=herbivore,metamorph; B place=city", "1", ""),
        ("A place=city cards=healing_ray; B hearts=3 energy=2; C hearts=3; D hearts=3", "heart smash smash smash", ""),
        ("A points=17 cards=herd_culler,plot_twist; B place=city hearts=2 cards=jets", "3 3 3 smash", ""),
    ],
    ids=["a hoard", "a hoard and wounds", "peace", "Metamorph", "Healing Ray", "changing dice"],
)
def test_cards_are_not_used_to_undo_a_win(bot, monsters, dice, market):
    assert first_turn(bot, position_of(monsters, dice=[dice.split()], market=market.split())).winner == 0


@pytest.mark.parametrize(
    ("monsters", "dice", "wins"),
    [
        ("A; B place=city hearts=2", "smash smash", True),
        ("A; B place=city hearts=2; C hearts=2", "smash smash", False),
        ("A cards=fire_breathing; B place=city hearts=2; C hearts=1", "smash", True),
        ("A; B place=city hearts=1 cards=armor_plating", "smash", False),
        ("A; B place=city hearts=1 cards=camouflage", "smash smash smash", False),
        ("A; B place=city hearts=1 cards=wings energy=1", "smash", True),
        ("A; B place=city hearts=1 cards=rapid_healing energy=2", "smash", False),
        ("A; B place=city hearts=1 cards=rapid_healing energy=2", "smash smash", True),
        ("A place=city; B hearts=1 cards=jets", "smash", True),
        ("A points=19; B", "1", True),
        ("A points=19; B place=city", "smash", False),
        ("A points=16 cards=eater_of_the_dead; B place=city hearts=1; C", "smash", True),
        ("A points=18 hearts=1 poison=1; B place=city", "2 2 2", False),
        ("A points=18 hearts=1 poison=1; B place=city", "2 2 2 heart", True),
        ("A points=18 hearts=1; B place=city cards=burrowing", "2 2 2 smash", False),
    ],
)
def test_what_counts_as_a_win(monsters, dice, wins):
    view = view_of(position_of(monsters), dice.split())
    assert wins_game(view, count_dice(view)) == wins


@pytest.mark.slow
def test_a_roll_that_is_called_a_win_wins_against_any_rival():
    cards = (
        "acid_attack alpha_monster armor_plating burrowing camouflage detritivore eater_of_the_dead energy_hoarder"
        " fire_breathing friend_of_children herbivore it_has_a_child jets nova_breath rapid_healing regeneration wings"
    )
    luck, called = random.Random(1), 0
    for game in range(250):
        players, dice = luck.choice([2, 2, 3, 5]), luck.choices(FACE_NAMES, k=6)
        hands = luck.sample(cards.split(), 3 * players)
        monsters = [
            {"hearts": luck.randint(1, 3), "energy": luck.randint(0, 6), "cards": hands[seat::players]}
            for seat in range(players)
        ]
        monsters[0] |= {"points": luck.randint(15, 19), "poison": luck.choice([0, 0, 1, 2])}
        luck.choice([*monsters[1:], {}])["place"] = "city"
        view = view_of({"monsters": monsters}, dice)
        if wins_game(view, count_dice(view)):
            called += 1
            points, hits = shortfall(view)
            assert number_points(count_dice(view)) >= points or dice.count("smash") >= hits
            job = job_for("tokyo", "balanced:buy=never", luck.choice(["random", "balanced"]), players=players)
            assert replay(job, game, written({"monsters": monsters, "dice": [dice]}), turns=1).winner == 0, (
                monsters,
                dice,
            )
    assert called > 30


def test_smashes_saved_by_a_card_that_has_gone_count_towards_a_win():
    view = view_of(position_of("A; B place=city hearts=3"), FACE_NAMES)
    view.added_smashes = 2
    assert wins_game(view, count_dice(view))
    assert shortfall(view)[1] == 1


def test_spare_dice_are_thrown_only_against_a_psychic_probe():
    dice = ["smash", "smash", "smash", "1", "heart", "energy"]
    assert reroll_after_winning(view_of(position_of("A; B place=city hearts=2"), dice)) == 0
    assert reroll_after_winning(view_of(position_of("A; B place=city hearts=2 cards=psychic_probe"), dice)) == 0b111000


@pytest.mark.parametrize("bot", BOTS)
def test_a_position_with_no_rival_left_is_won(bot):
    assert first_turn(bot, position_of("A; B hearts=0")).winner == 0


def test_a_win_from_a_card_that_wants_no_smashes_is_not_ruled_out():
    Path("deck.csv").write_text("name,cost,type,when,if,do\nCalm,3,keep,roll,no smashes,score 8\n")
    view = view_of(position_of("A points=12 cards=calm; B place=city"), ["heart"] * 6, deck="deck.csv")
    assert wins_game(view, count_dice(view)) and shortfall(view)[0] <= number_points(count_dice(view))


@pytest.mark.parametrize(("is_the_variant", "place"), [(False, "city"), (True, "outside")])
def test_a_holder_at_deaths_door_stays_only_if_holding_would_pay_the_winning_points(is_the_variant, place):
    position = position_of("A hearts=3; B hearts=2 points=18 place=city", dice=[["smash", "1", "1", "2", "2", "3"]])
    after = first_turn("balanced", position, two_player_variant=is_the_variant)
    assert after.state["monsters"][1]["place"] == place
