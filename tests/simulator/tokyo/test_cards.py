"""A scene for every card. D holds the City unless the scene says otherwise, so that A scores nothing for entering."""

import numpy as np
import pytest
from support import assert_rate
from tokyo_scenes import scene

from playtest.simulator.tokyo.cards import CARDS

# card: (before, dice, choices, after)
KEEP = {
    "acid_attack": ("A cards=acid_attack", "1", [], "D hearts=9"),
    "alien_origin": ("A cards=alien_origin energy=4", "", ["market: Heal for 2", "market: sweep for 2"], "A energy=0"),
    "alpha_monster": ("A cards=alpha_monster", "smash smash", [], "A points=1; D hearts=8"),
    "armor_plating": ("D cards=armor_plating", "smash | smash smash", [], "D hearts=8"),
    "battery_monster": ("A energy=3", "||||", ["market: Battery"], "A energy=2 charges=battery_monster:4"),
    "burrowing": ("D cards=burrowing", "smash", ["leave: yield"], "A hearts=9 place=city; D hearts=9"),
    "complete_destruction": (
        "A cards=complete_destruction hearts=5",
        "1 2 3 heart energy smash",
        [],
        "A points=9 hearts=6 energy=1; D hearts=9",
    ),
    "detritivore": ("A cards=detritivore", "1 1 2 2 3 3 3", [], "A points=5"),
    "eater_of_the_dead": ("B cards=eater_of_the_dead; D hearts=1", "smash", [], "B points=3; D hearts=0"),
    "energy_hoarder": ("A cards=energy_hoarder energy=17", "", [], "A points=2 energy=17"),
    "even_bigger": ("A energy=4", "", ["market: Even Bigger"], "A hearts=12 max_hearts=12"),
    "fire_breathing": ("A cards=fire_breathing", "smash smash", [], "B hearts=9; C hearts=10; D hearts=7"),
    "friend_of_children": ("A cards=friend_of_children", "energy energy energy", [], "A energy=4"),
    "gourmet": ("A cards=gourmet", "1 1 1 1", [], "A points=4"),
    "healing_ray": (
        "A cards=healing_ray; B hearts=5 energy=5",
        "heart",
        ["heart_die: heal rival"],
        "A energy=2; B hearts=6 energy=3",
    ),
    "herbivore": ("A cards=herbivore", "1", [], "A points=1"),
    "herd_culler": ("A cards=herd_culler", "1 1 2 2", ["change_die: 2 to 1"], "A points=1"),
    "it_has_a_child": (
        "D cards=it_has_a_child,gourmet hearts=1 points=7 energy=3",
        "smash",
        [],
        "D hearts=10 points=0 cards= energy=3 place=outside",
    ),
    "jets": ("D cards=jets", "smash smash smash", ["jets: yield"], "D hearts=10 place=outside; A place=city"),
    "media_friendly": ("A energy=6", "", ["market: Media", "market: Heal"], "A points=1 energy=0"),
    "metamorph": ("A cards=metamorph,jets", "", ["metamorph: Jets"], "A energy=5 cards=metamorph"),
    "mimic": ("A energy=8; B cards=gourmet", "||||1 1 1", ["market: Mimic"], "A mimic=gourmet points=3"),
    "nova_breath": ("A cards=nova_breath", "smash smash", [], "A hearts=10; B hearts=8; C hearts=8; D hearts=8"),
    "parasitic_tentacles": (
        "A cards=parasitic_tentacles energy=6; B cards=jets",
        "",
        ["market: Jets"],
        "A energy=1 cards=parasitic_tentacles,jets; B energy=5 cards=",
    ),
    "plot_twist": ("A cards=plot_twist", "3 3 1", ["change_die: 1 to 3"], "A points=3 cards="),
    "poison_quills": ("A cards=poison_quills", "2 2 2", [], "A points=2; D hearts=8"),
    "poison_spit": ("A cards=poison_spit", "smash smash|||", [], "D hearts=7 poison=1"),
    "rapid_healing": ("A cards=rapid_healing hearts=5 energy=5", "", ["rapid_healing: for 4"], "A hearts=7 energy=1"),
    "regeneration": ("A cards=regeneration hearts=3", "heart heart", [], "A hearts=6"),
    "rooting_for_the_underdog": (
        "A cards=rooting_for_the_underdog; B points=1; C points=1; D points=1",
        "",
        [],
        "A points=1",
    ),
    "shrink_ray": ("A cards=shrink_ray", "smash smash", [], "D hearts=8 shrink=1"),
    "solar_powered": ("A cards=solar_powered", "", [], "A energy=1"),
    "spiked_tail": ("A cards=spiked_tail", "smash||||1", [], "D hearts=8"),
    "stretchy": (
        "A cards=stretchy energy=5",
        "3 1 2",
        ["change_die: 1 to 3", "change_die: 2 to 3"],
        "A points=3 energy=1",
    ),
    "urbavore": ("D cards=urbavore", "|||smash", [], "D points=3; A hearts=8"),
    "were_only_making_it_stronger": (
        "D cards=were_only_making_it_stronger",
        "smash smash smash | smash",
        [],
        "D energy=1 hearts=6",
    ),
    "wings": ("D cards=wings energy=3", "smash smash", ["wings: pay"], "D hearts=10 energy=1"),
}
# A starts with 5 hearts and 10 energy; B with 7 points and 5 energy.
DISCARD = {
    "apartment_building": "A energy=5 points=3",
    "commuter_train": "A energy=6 points=2",
    "corner_store": "A energy=7 points=1",
    "death_from_above": "A energy=5 points=3 place=city; D place=outside",
    "energize": "A energy=11",
    "evacuation_orders": "A energy=3; B points=2; C points=0",
    "flame_thrower": "A energy=7 hearts=5; B hearts=8; D hearts=8 place=city",
    "frenzy": "A energy=3",
    "gas_refinery": "A energy=4 points=2 hearts=5; B hearts=7; D hearts=7",
    "heal": "A energy=7 hearts=7",
    "high_altitude_bombing": "A energy=6 hearts=2; B hearts=7; D hearts=7",
    "jet_fighters": "A energy=5 points=5 hearts=1",
    "national_guard": "A energy=7 points=2 hearts=3",
    "nuclear_power_plant": "A energy=4 points=2 hearts=8",
    "skyscraper": "A energy=4 points=4",
    "tank": "A energy=6 points=4 hearts=2",
    "vast_storm": "A energy=4 points=2; B energy=3",
}
KEEP_COSTS = {
    2: "made_in_a_lab solar_powered",
    3: """alien_origin battery_monster camouflage complete_destruction energy_hoarder friend_of_children herd_culler
        media_friendly metamorph opportunist plot_twist poison_quills psychic_probe rapid_healing
        rooting_for_the_underdog stretchy were_only_making_it_stronger""",
    4: """armor_plating background_dweller detritivore eater_of_the_dead energy_drink even_bigger fire_breathing
        gourmet healing_ray parasitic_tentacles poison_spit regeneration smoke_cloud urbavore""",
    5: "alpha_monster burrowing freeze_time giant_brain herbivore jets spiked_tail",
    6: "acid_attack shrink_ray wings",
    7: "extra_head it_has_a_child nova_breath",
    8: "mimic",
}
NAMES = {card.id: card.name for card in CARDS}


def test_the_deck_is_the_printed_one():
    assert {card.id: card.cost for card in CARDS if card.keep} == {
        name: cost for cost, names in KEEP_COSTS.items() for name in names.split()
    }
    assert {card.id for card in CARDS if card.copies == 2} == {"extra_head", "evacuation_orders"}
    assert [sum(card.copies for card in CARDS if card.keep == keep) for keep in (True, False)] == [48, 18]


def test_every_card_has_a_scene():
    assert {*KEEP, *DISCARD, *(name for name in NAMES if f"test_{name}" in globals())} == set(NAMES)


@pytest.mark.parametrize("card", KEEP)
def test_keep_card(card):
    before, dice, choices, after = KEEP[card]
    scene(f"{before}; D place=city", dice, choices, "heal" if card in before else f"{card} heal").check(after)


@pytest.mark.parametrize("card", DISCARD)
def test_discard_card(card):
    played = scene("A hearts=5 energy=10; B points=7 energy=5; D place=city", "", [f"market: buy {NAMES[card]} "], card)
    played.check(DISCARD[card])
    played.check("A cards=")
    assert not played.who_was_asked("leave")


def test_extra_head():
    assert scene("A cards=extra_head,extra_head; B cards=mimic mimic=extra_head", "||").dice_due == [8, 7, 6]


def test_freeze_time():
    played = scene("A cards=freeze_time", "1 1 1 | 1 1 1 1 | 1 1 |")
    assert (played.turn_order, played.dice_due) == ("AAAB", [6, 5, 4, 6])


def test_giant_brain():
    assert scene("A cards=giant_brain", None, ["reroll: 1"] * 3).who_was_asked("reroll") == "AAA"


def test_energy_drink():
    played = scene("A cards=energy_drink energy=2", None, ["reroll: 1"] * 4 + ["extra_roll: Energy Drink"] * 2)
    assert (played.who_was_asked("reroll"), played.who_was_asked("extra_roll")) == ("AAAA", "AA")
    assert [event["amount"] for event in played.events if event["event"] == "spend"] == [1, 1]


def test_smoke_cloud():
    scene("A cards=smoke_cloud", None, ["reroll: 1"] * 4 + ["extra_roll: Smoke"] * 2).check("A charges=smoke_cloud:1")
    scene("A cards=smoke_cloud", None, ["reroll: 1"] * 5 + ["extra_roll: Smoke"] * 3).check("A cards=")


def test_background_dweller():
    for game in range(12):
        played = scene("A cards=background_dweller", None, game=game)
        threes = next(event["dice"] for event in played.events if event["event"] == "roll").count("3")
        assert played.who_was_asked("dweller") == "A" * threes


def test_camouflage():
    hearts = np.array(
        [scene("D cards=camouflage place=city", "smash smash", game=game).monsters[3]["hearts"] for game in range(250)]
    )
    assert_rate(hearts == 8, 25 / 36)
    assert_rate(hearts == 9, 10 / 36)


def test_psychic_probe():
    outcomes = set()
    for game in range(40):
        played = scene("A hearts=5; B cards=psychic_probe; D place=city", "smash", ["probe: reroll"], game=game)
        healed = played.monsters[0]["hearts"] == 6
        assert (played.monsters[1]["cards"] == []) == healed
        assert played.who_was_asked("probe") == "B"
        outcomes.add((healed, played.monsters[3]["hearts"]))
    assert outcomes == {(True, 10), (False, 10), (False, 9)}


def test_made_in_a_lab():
    market = "mimic energize frenzy"
    first, *_ = scene("A cards=made_in_a_lab energy=50; B cards=opportunist energy=50", market=market).offered("market")
    top = first[4].rpartition(" for")[0]
    played = scene("A cards=made_in_a_lab energy=50; B cards=opportunist energy=50", "", [f"market: {top}"], market)
    assert played.market == market.split()
    assert not played.who_was_asked("opportunist")
    assert [len(choices) for choices in played.offered("market")] == [6, 6]


def test_opportunist():
    played = scene("A energy=2; C cards=opportunist energy=50", "", ["market: sweep", "opportunist: buy"])
    assert [len(choices) for choices in played.offered("opportunist")] == [4, 4]
    assert [event["seat"] for event in played.events if event["event"] == "buy"] == [2]
