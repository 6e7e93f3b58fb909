"""The turn, the rulings, and the places where two cards meet."""

import numpy as np
import pytest
from support import assert_rate
from tokyo_scenes import scene

from playtest.simulator.tokyo.cards import CARDS

YIELD = "leave: yield"


def case(name, before, dice, choices, after, market="", **options):
    return pytest.param(before, dice, choices, after, market, options, id=name)


def only(*cards):
    """A deck of just these, so that what is revealed next is known."""
    return {f"{card.id}.copies": cards.count(card.id) for card in sorted(CARDS, key=lambda card: card.id not in cards)}


THE_TURN = [
    case("sets score", "D place=city", "2 2 2 2 3 3", [], "A points=3"),
    case("two sets score", "D place=city", "1 1 1 3 3 3", [], "A points=4"),
    case("healing stops at the maximum", "A hearts=9; D place=city", "heart heart energy", [], "A hearts=10 energy=1"),
    case("an empty Tokyo is taken unhurt", "", "smash smash", [], "A place=city points=1; B hearts=10"),
    case(
        "holding scores and hits all outside",
        "A place=city",
        "smash",
        [],
        "A points=2 hearts=10; B hearts=9; D hearts=9",
    ),
    case(
        "yielding keeps the damage",
        "B place=city",
        "smash smash",
        [YIELD],
        "A place=city points=1; B hearts=8 place=outside",
    ),
    case("first edition needs a smash", "", "1 | smash", [], "A place=outside; B place=city", enter="on_smash"),
    case("the variant pays energy", "", "||", [], "A points=0 energy=2", players=2, two_player_variant=True),
    case("the variant is for two only", "", "", [], "A points=1 energy=0", players=3, two_player_variant=True),
    case("the bank limits a gain", "B energy=4", "energy energy energy", [], "A energy=1", energy_bank=5),
    case(
        "lost energy returns to the bank",
        "B energy=5 hearts=1 place=city",
        "smash | energy",
        [],
        "B energy=0; C energy=1",
        energy_bank=5,
    ),
    case("the Bay opens at five", "B place=city", "", [], "A place=bay points=1", players=5),
    case("the Bay can be shut", "B place=city", "", [], "A place=outside", players=5, bay=False),
    case("City and Bay do not fight", "A place=city; B place=bay", "smash", [], "B hearts=10; C hearts=9", players=5),
    case(
        "both yield",
        "B place=bay; C place=city",
        "smash",
        [YIELD, YIELD],
        "A place=city; B place=outside; C place=outside",
        players=5,
    ),
    case(
        "the City decides first",
        "B place=bay; C place=city",
        "smash",
        [YIELD],
        "A place=city; B place=bay; C place=outside",
        players=5,
    ),
    case(
        "the Bay closes into a free City",
        "B place=bay; C place=city hearts=1",
        "smash",
        [],
        "A place=outside; B place=city points=0",
        players=5,
    ),
    case(
        "the Bay closes before yields",
        "B place=bay hearts=1; C place=city",
        "smash",
        [],
        "A place=outside; C place=city",
        players=5,
    ),
    case(
        "a place freed late stays free",
        "A energy=3; B place=city hearts=2",
        "",
        ["market: Flame"],
        "A place=outside",
        "flame_thrower",
    ),
    case(
        "the fallen lose their cards",
        "B place=city hearts=1 energy=4 cards=gourmet",
        "smash",
        [],
        "B hearts=0 energy=0 cards=; A place=city",
    ),
]
EASILY_MISSED = [
    case(
        "a reborn monster leaves Tokyo to its attacker",
        "B place=city hearts=2 points=9 cards=it_has_a_child",
        "smash smash",
        [],
        "B place=outside hearts=10 points=0 cards=; A place=city points=1",
    ),
    case(
        "an attack that Wings stop leaves Tokyo held",
        "B place=city cards=wings energy=2",
        "smash smash smash",
        ["wings: pay"],
        "B hearts=10 energy=0 place=city; A place=outside",
    ),
    case(
        "Jets do nothing outside Tokyo",
        "A place=city; B cards=jets",
        "smash smash",
        [],
        "B hearts=8; C hearts=8; D hearts=8",
    ),
    case(
        "staying with Jets takes the fire too",
        "A cards=fire_breathing; B place=city cards=jets",
        "smash smash",
        ["jets: stay"],
        "B hearts=7",
    ),
    case(
        "fire burns both neighbours besides the target",
        "A cards=fire_breathing; C place=city",
        "smash",
        [],
        "B hearts=9; C hearts=9; D hearts=9",
    ),
    case(
        "heart dice neither heal nor cure in Tokyo",
        "A place=city hearts=6 poison=1",
        "heart heart",
        [],
        "A hearts=5 poison=1",
    ),
    case(
        "a patient short of energy pays all it has",
        "A cards=healing_ray; B hearts=5 energy=3",
        "heart heart",
        ["heart_die: heal rival"] * 2,
        "B hearts=7 energy=0; A energy=3",
    ),
    case(
        "Parasitic Tentacles pay the card's owner",
        "A cards=parasitic_tentacles energy=5; B cards=giant_brain",
        "",
        ["market: Giant"],
        "A energy=0 cards=parasitic_tentacles,giant_brain; B energy=5",
    ),
    case(
        "Even Bigger heals its new owner and stays mimicked",
        "A cards=parasitic_tentacles energy=4 hearts=5; B cards=even_bigger; C cards=mimic mimic=even_bigger hearts=12",
        "",
        ["market: Even"],
        "A hearts=7 max_hearts=12; B max_hearts=10; C mimic=even_bigger hearts=12",
    ),
    case(
        "a Mimic that leaves Even Bigger loses the extra hearts",
        "A hearts=12 energy=1 cards=mimic mimic=even_bigger; B cards=even_bigger; C cards=gourmet",
        "",
        ["mimic: Gourmet"],
        "A hearts=10 max_hearts=10",
    ),
    case(
        "a mimicked Poison Spit gives two tokens",
        "A cards=poison_spit,mimic mimic=poison_spit; B place=city",
        "smash",
        [],
        "B poison=2",
    ),
    case(
        "the Underdog scores nothing on a rival's turn",
        "A points=1; B cards=rooting_for_the_underdog; C points=2; D points=2",
        "",
        [],
        "B points=0",
    ),
    case(
        "the Underdog scores as its own turn ends",
        "A points=1; B cards=rooting_for_the_underdog; C points=2; D points=2",
        "|",
        [],
        "B points=1",
    ),
    case(
        "an elimination by card closes the Bay",
        "A energy=3; B place=city; C place=bay; D hearts=2",
        "",
        ["market: Flame"],
        "D hearts=0; C place=outside; B place=city",
        "flame_thrower",
        players=5,
    ),
    case(
        "Death From Above does not set off Burrowing",
        "A energy=5; B place=city cards=burrowing",
        "",
        ["market: Death"],
        "B place=outside; A place=city points=3 hearts=10",
        "death_from_above",
    ),
    case(
        "an empty mimicked battery discards only the Mimic",
        "A cards=mimic mimic=battery_monster charges=mimic:2; B cards=battery_monster",
        "",
        [],
        "A energy=2 cards=; B cards=battery_monster",
    ),
    case(
        "switching a Mimic costs one energy",
        "A cards=mimic mimic=jets energy=1; B cards=jets,wings",
        "",
        ["mimic: Wings"],
        "A energy=0 mimic=wings",
    ),
]
ATTACKS = [
    case("added smashes set off Spiked Tail", "A cards=acid_attack,spiked_tail; B place=city", "", [], "B hearts=8"),
    case(
        "every smash bonus adds up",
        "A place=city cards=acid_attack,burrowing,poison_quills,spiked_tail,urbavore",
        "2 2 2 smash",
        [],
        "B hearts=3; A points=5",
    ),
    case("Urbavore needs a smash", "A place=city cards=urbavore,spiked_tail", "1", [], "B hearts=10"),
    case("Burrowing and Urbavore need Tokyo", "A cards=burrowing,urbavore; B place=city", "smash", [], "B hearts=9"),
    case(
        "added smashes count as rolled",
        "A cards=acid_attack,alpha_monster,poison_spit,fire_breathing; C place=city",
        "",
        [YIELD],
        "A points=2; B hearts=9 poison=0; C hearts=9 poison=1 place=outside",
    ),
    case(
        "added smashes complete the destruction",
        "A cards=acid_attack,complete_destruction; B place=city",
        "1 2 3 heart energy",
        [],
        "A points=9",
    ),
    case("added smashes let a monster in", "A cards=acid_attack", "", [], "A place=city", enter="on_smash"),
    case("Alpha Monster needs no victim", "A cards=alpha_monster", "smash", [], "A points=2"),
    case(
        "the scoring cards add up",
        "A cards=gourmet,detritivore,complete_destruction,alpha_monster; B place=city",
        "1 1 1 2 3 heart energy smash",
        [],
        "A points=15",
    ),
    case(
        "cards are no attack",
        "A cards=poison_spit,spiked_tail energy=3; B place=city cards=jets",
        "",
        ["market: Flame"],
        "B hearts=8 poison=0 place=city",
        "flame_thrower",
    ),
    case(
        "Wings stop cards",
        "A energy=3; B cards=wings energy=2",
        "",
        ["market: Flame", "wings: pay"],
        "B hearts=10",
        "flame_thrower",
    ),
    case("a sole opponent burns once", "A cards=fire_breathing; B place=city", "smash", [], "B hearts=8", players=2),
    case(
        "fire skips the fallen",
        "A cards=fire_breathing; B hearts=0; D place=city",
        "smash",
        [],
        "C hearts=9; D hearts=8",
    ),
    case(
        "fire joins the attack's hit",
        "A cards=fire_breathing; B place=city cards=armor_plating",
        "smash",
        [],
        "B hearts=8",
    ),
    case(
        "fire alone is a hit of one",
        "A cards=fire_breathing; B cards=armor_plating; C place=city",
        "smash",
        [],
        "B hearts=10",
    ),
    case("fire burns with Tokyo empty", "A cards=fire_breathing", "smash", [], "B hearts=9; C hearts=10"),
    case(
        "Jets skip the fire too",
        "A cards=fire_breathing; B place=city cards=jets",
        "smash",
        ["jets: yield"],
        "B hearts=10",
    ),
    case(
        "Nova Breath hits the Bay",
        "A place=city cards=nova_breath; B place=bay",
        "smash",
        [YIELD],
        "B hearts=9 place=outside; A place=city",
        players=5,
    ),
    case(
        "Nova Breath and fire",
        "A cards=nova_breath,fire_breathing,shrink_ray; C place=city",
        "smash",
        [],
        "B hearts=8 shrink=1; C hearts=9 shrink=1",
    ),
    case(
        "parting damage keeps the attacker out",
        "A hearts=1; B place=city cards=burrowing",
        "smash",
        [YIELD],
        "A hearts=0 place=outside points=0",
    ),
    case(
        "Jets set off Burrowing",
        "B place=city cards=burrowing,jets",
        "smash",
        ["jets: yield"],
        "A hearts=9; B hearts=10",
    ),
    case(
        "Armor stops parting damage",
        "A cards=armor_plating; B place=city cards=burrowing",
        "smash",
        [YIELD],
        "A hearts=10",
    ),
    case(
        "a reborn attacker plays on",
        "A hearts=1 points=5 cards=it_has_a_child; B place=city cards=burrowing",
        "smash",
        [YIELD],
        "A hearts=10 place=city points=1",
    ),
]
DAMAGE = [
    case("Armor stops one poison token", "A cards=armor_plating poison=1", "", [], "A hearts=10 poison=1"),
    case(
        "poison is one hit",
        "A cards=armor_plating,were_only_making_it_stronger poison=2",
        "",
        [],
        "A hearts=8 energy=1",
    ),
    case(
        "a stopped attack leaves no tokens",
        "A cards=poison_spit,shrink_ray; B place=city cards=armor_plating",
        "smash",
        [],
        "B poison=0 shrink=0",
    ),
    case(
        "Wings last the turn",
        "A energy=3; B place=city cards=wings energy=4",
        "smash smash",
        ["wings: pay", "market: Flame"],
        "B hearts=10 energy=2",
        "flame_thrower",
    ),
    case(
        "Wings last one turn only", "C place=city cards=wings energy=2", "smash | smash", ["wings: pay"], "C hearts=9"
    ),
    case(
        "Wings give no strength",
        "B place=city cards=wings,were_only_making_it_stronger energy=2",
        "smash smash",
        ["wings: pay"],
        "B energy=0",
    ),
    case(
        "Rapid Healing survives a hit",
        "B place=city cards=rapid_healing hearts=2 energy=4",
        "smash smash smash",
        ["rapid_healing: for 4", YIELD],
        "B hearts=1 energy=0 place=outside",
    ),
    case(
        "Rapid Healing that falls short",
        "B place=city cards=rapid_healing hearts=2 energy=3",
        "smash smash smash",
        [],
        "B hearts=0",
    ),
    case(
        "strength comes too late to heal",
        "B place=city cards=rapid_healing,were_only_making_it_stronger hearts=2 energy=1",
        "smash smash",
        [],
        "B hearts=0",
    ),
    case(
        "a healed victim is strengthened",
        "B place=city cards=rapid_healing,were_only_making_it_stronger hearts=2 energy=2",
        "smash smash",
        ["rapid_healing: for 2"],
        "B hearts=1 energy=1",
    ),
    case(
        "an Eater scores for the reborn",
        "B place=city hearts=1 cards=it_has_a_child; C cards=eater_of_the_dead",
        "smash",
        [],
        "C points=3",
    ),
    case(
        "an Eater scores for each",
        "A place=city cards=eater_of_the_dead; B hearts=1; C hearts=1",
        "smash",
        [],
        "A points=8",
    ),
    case(
        "a fallen Eater scores nothing",
        "A place=city; B hearts=1; C hearts=1 cards=eater_of_the_dead",
        "smash",
        [],
        "C points=0",
    ),
    case("an Eater scores for poison", "A hearts=1 poison=1; B cards=eater_of_the_dead", "", [], "B points=3"),
    case(
        "a Child and its copy fall together",
        "A place=city; B hearts=1 cards=it_has_a_child; C hearts=1 cards=mimic mimic=it_has_a_child",
        "smash",
        [],
        "B hearts=10; C hearts=10 cards=",
    ),
    case(
        "a Child keeps tokens and energy",
        "A hearts=1 poison=1 shrink=2 energy=3 cards=it_has_a_child,even_bigger",
        "",
        [],
        "A hearts=10 max_hearts=10 poison=1 shrink=2 energy=3",
    ),
    case(
        "a Child keeps the Bay open",
        "B place=city; C place=bay hearts=1 cards=it_has_a_child",
        "smash",
        [],
        "A place=bay",
        players=5,
    ),
]
HEARTS_AND_ENERGY = [
    case("cards heal in Tokyo", "A place=city hearts=5 energy=3", "heart", ["market: Heal"], "A hearts=7", "heal"),
    case(
        "hearts cure tokens",
        "A hearts=5 poison=1 shrink=1; B place=city",
        "heart heart heart",
        ["heart_die: cure poison", "heart_die: cure shrink"],
        "A hearts=6 poison=0 shrink=0",
    ),
    case(
        "tokens outlast their card",
        "A cards=poison_spit,metamorph; B place=city",
        "smash",
        ["metamorph: Spit"],
        "B poison=1",
    ),
    case(
        "Regeneration adds to a card",
        "A cards=regeneration hearts=2 energy=3",
        "",
        ["market: Heal"],
        "A hearts=5",
        "heal",
    ),
    case(
        "Regeneration adds to each payment",
        "A cards=regeneration,rapid_healing hearts=2 energy=4",
        "",
        ["rapid_healing: for 4"],
        "A hearts=6",
    ),
    case(
        "Regeneration needs a healing",
        "A cards=regeneration hearts=5 poison=1; B place=city",
        "heart",
        ["heart_die: cure"],
        "A hearts=5",
    ),
    case(
        "Regeneration adds once with tokens",
        "A cards=regeneration hearts=2 shrink=1; B place=city",
        "heart heart",
        [],
        "A hearts=5",
    ),
    case(
        "a ray received gets no Regeneration",
        "A cards=healing_ray; B cards=regeneration hearts=5",
        "heart",
        ["heart_die: rival"],
        "B hearts=6",
    ),
    case(
        "a ray given gets no Regeneration",
        "A cards=healing_ray,regeneration hearts=5; B hearts=5",
        "heart",
        ["heart_die: rival"],
        "A hearts=5; B hearts=6",
    ),
    case(
        "a ray works from Tokyo",
        "A place=city cards=healing_ray; B hearts=5",
        "heart",
        ["heart_die: rival"],
        "B hearts=6; A energy=0",
    ),
    case(
        "a ray works into Tokyo",
        "A cards=healing_ray,friend_of_children; B hearts=5 energy=2 place=city",
        "heart",
        ["heart_die: rival"],
        "B hearts=6; A energy=3",
    ),
    case(
        "Even Bigger does not stack",
        "A cards=even_bigger,mimic hearts=9 energy=1",
        "",
        ["mimic: Even"],
        "A max_hearts=12 hearts=11",
    ),
    case(
        "shrinking back is no damage",
        "A cards=even_bigger,metamorph,were_only_making_it_stronger,herbivore hearts=12; B place=city",
        "",
        ["metamorph: Even"],
        "A hearts=10 energy=4 points=1",
    ),
    case("a Friend adds to Solar", "A cards=friend_of_children,solar_powered", "", [], "A energy=2"),
    case(
        "a Friend adds nothing to a sale",
        "A cards=friend_of_children,metamorph,jets",
        "",
        ["metamorph: Jets"],
        "A energy=5",
    ),
    case("a Friend adds nothing to a battery", "A cards=friend_of_children,battery_monster", "", [], "A energy=2"),
    case(
        "a Friend adds to Energize",
        "A cards=friend_of_children energy=8",
        "",
        ["market: Energize"],
        "A energy=10",
        "energize",
    ),
    case(
        "a Friend adds to strength",
        "B place=city cards=friend_of_children,were_only_making_it_stronger",
        "smash smash",
        [],
        "B energy=2",
    ),
    case(
        "a Friend adds to the variant",
        "A cards=friend_of_children",
        "",
        [],
        "A energy=2",
        players=2,
        two_player_variant=True,
    ),
    case(
        "a Friend adds to a price received",
        "A cards=parasitic_tentacles energy=5; B cards=friend_of_children,jets",
        "",
        ["market: Jets"],
        "B energy=6",
    ),
    case(
        "a battery is not stormed",
        "A energy=6; B cards=battery_monster",
        "",
        ["market: Vast"],
        "B charges=battery_monster:6",
        "vast_storm",
    ),
    case("a battery is not hoarded", "A cards=battery_monster,energy_hoarder; B place=city", "", [], "A points=0"),
    case(
        "a battery takes what the bank has",
        "A energy=3",
        "",
        ["market: Battery"],
        "A charges=battery_monster:4",
        "battery_monster",
        energy_bank=4,
    ),
    case("an attack spoils Herbivore", "A cards=herbivore; B place=city", "smash", [], "A points=0"),
    case(
        "own damage spoils Herbivore",
        "A cards=herbivore energy=3; B place=city",
        "",
        ["market: National"],
        "A points=2",
        "national_guard",
    ),
    case("prevented damage does not", "A cards=herbivore; B place=city cards=armor_plating", "smash", [], "A points=1"),
    case("poison does not", "A cards=herbivore poison=1; B place=city", "", [], "A points=1 hearts=9"),
    case(
        "a tie is not last place",
        "A cards=rooting_for_the_underdog; B points=3 place=city; C points=3",
        "",
        [],
        "A points=0",
    ),
    case(
        "the fallen are not in last place",
        "A cards=rooting_for_the_underdog; B points=3 place=city; C points=3; D hearts=0",
        "",
        [],
        "A points=1",
    ),
    case(
        "the Underdog comes before the Hoarder",
        "A cards=rooting_for_the_underdog,energy_hoarder,herbivore energy=6; B points=1 place=city; C points=1;"
        " D points=1",
        "",
        [],
        "A points=3",
    ),
    case(
        "a sale comes before the Hoarder",
        "A cards=metamorph,energy_hoarder,wings,solar_powered; B place=city",
        "",
        ["metamorph: Wings"],
        "A points=1 energy=6",
    ),
    case(
        "Solar pays for Wings against poison",
        "A cards=solar_powered,friend_of_children,wings poison=2",
        "",
        ["wings: pay"],
        "A hearts=10 energy=0",
    ),
]
BUYING = [
    case(
        "a card works at once",
        "A energy=5",
        "",
        ["market: Alien", "market: Heal for 2"],
        "A energy=0",
        "alien_origin heal",
    ),
    case(
        "Alien Origin lowers a rival's price",
        "A cards=parasitic_tentacles,alien_origin,media_friendly energy=4; B cards=jets place=city",
        "",
        ["market: Jets"],
        "A energy=0 points=1; B energy=4",
    ),
    case(
        "a stolen cloud is full",
        "A cards=parasitic_tentacles energy=4; B cards=smoke_cloud charges=smoke_cloud:1",
        "",
        ["market: Smoke"],
        "A charges=smoke_cloud:3",
    ),
    case(
        "a stolen battery is full",
        "A cards=parasitic_tentacles energy=3; B cards=battery_monster charges=battery_monster:2",
        "",
        ["market: Battery"],
        "A charges=battery_monster:6",
    ),
    case(
        "a stolen Mimic chooses again",
        "A cards=parasitic_tentacles energy=8; B cards=mimic,jets,wings mimic=jets",
        "",
        ["market: Mimic", "mimic: Wings"],
        "A mimic=wings energy=0",
    ),
    case(
        "a sale pays the printed cost",
        "A cards=metamorph,alien_origin,smoke_cloud charges=smoke_cloud:1",
        "",
        ["metamorph: Smoke"],
        "A energy=4",
    ),
    case(
        "from the Bay to the City for nothing",
        "A place=bay energy=5; B place=city",
        "",
        ["market: Death"],
        "A place=city points=4; B place=outside",
        "death_from_above",
        players=5,
    ),
    case(
        "dropping in needs no smash",
        "A energy=5",
        "",
        ["market: Death"],
        "A place=city points=3",
        "death_from_above",
        enter="on_smash",
    ),
    case(
        "a fatal card still acts",
        "A hearts=3 energy=4",
        "",
        ["market: High"],
        "A hearts=0; B hearts=7",
        "high_altitude_bombing",
    ),
    case(
        "an Opportunist's purchase is ordinary",
        "A energy=3; B cards=opportunist,alien_origin,media_friendly energy=5",
        "",
        ["market: Heal", "opportunist: Skyscraper for 5"],
        "B points=5 energy=0",
        "heal",
        market_size=1,
        **only("heal", "skyscraper", "opportunist", "alien_origin", "media_friendly"),
    ),
    case(
        "an Opportunist's damage spares Herbivore",
        "A energy=3 cards=herbivore; B cards=opportunist energy=3 place=city",
        "",
        ["market: Heal", "opportunist: Flame"],
        "A points=1 hearts=8",
        "heal",
        market_size=1,
        **only("heal", "flame_thrower", "opportunist", "herbivore"),
    ),
]
MIMIC = [
    case("with nothing in play it is blank", "A energy=8", "", ["market: Mimic"], "A cards=mimic mimic=None", "mimic"),
    case(
        "it gets its own charges",
        "A energy=8; B cards=smoke_cloud charges=smoke_cloud:1",
        "",
        ["market: Mimic"],
        "A charges=mimic:3; B charges=smoke_cloud:1",
        "mimic",
    ),
    case(
        "charges are lost when it moves",
        "A cards=mimic mimic=smoke_cloud energy=1; B cards=smoke_cloud,jets",
        "",
        ["mimic: Jets"],
        "A charges=",
    ),
    case(
        "it is blank once its target goes",
        "B place=city hearts=1 cards=even_bigger; C cards=mimic mimic=even_bigger hearts=12",
        "smash",
        [],
        "C mimic=None hearts=10",
    ),
    case(
        "it is the twist that is discarded",
        "A cards=mimic mimic=plot_twist; B cards=plot_twist",
        "1",
        ["change_die: Mimic"],
        "A cards=; B cards=plot_twist",
    ),
    case(
        "it is the cloud that is discarded",
        "A cards=mimic mimic=smoke_cloud charges=mimic:1; B cards=smoke_cloud",
        None,
        ["reroll: 1"] * 3 + ["extra_roll: Mimic"],
        "A cards=; B cards=smoke_cloud",
    ),
    case(
        "two batteries both pay",
        "A cards=battery_monster,mimic mimic=battery_monster charges=battery_monster:2",
        "",
        [],
        "A energy=4 cards=mimic mimic=None",
    ),
    case("it doubles numbers", "A cards=gourmet,mimic mimic=gourmet; B place=city", "1 1 1", [], "A points=5"),
    case(
        "it doubles uses",
        "A cards=herd_culler,mimic mimic=herd_culler; B place=city",
        "1 2 3",
        ["change_die: 2 to 1", "change_die: 3 to 1"],
        "A points=1",
    ),
    case(
        "it doubles a discount",
        "A cards=alien_origin,mimic mimic=alien_origin",
        "",
        ["market: Solar"],
        "A energy=1",
        "solar_powered",
    ),
    case(
        "it doubles the fire",
        "A cards=fire_breathing,mimic mimic=fire_breathing; C place=city",
        "smash",
        [],
        "B hearts=8",
    ),
    case(
        "it doubles parting damage",
        "B place=city cards=burrowing,mimic mimic=burrowing",
        "smash",
        [YIELD],
        "A hearts=8",
    ),
    case(
        "it does not double Armor",
        "B place=city cards=armor_plating,mimic mimic=armor_plating",
        "smash smash",
        [],
        "B hearts=8",
    ),
    case(
        "it does not double Wings' price",
        "B place=city cards=wings,mimic mimic=wings energy=2",
        "smash",
        ["wings: pay"],
        "B hearts=10 energy=0",
    ),
    case(
        "it moves after Tokyo has scored",
        "A place=city cards=mimic mimic=jets energy=1; B cards=jets,urbavore",
        "",
        ["mimic: Urbavore"],
        "A points=2",
    ),
]


@pytest.mark.parametrize(
    ("before", "dice", "choices", "after", "market", "options"),
    THE_TURN + EASILY_MISSED + ATTACKS + DAMAGE + HEARTS_AND_ENERGY + BUYING + MIMIC,
)
def test_scene(before, dice, choices, after, market, options):
    scene(before, dice, choices, market, **options).check(after)


@pytest.mark.parametrize(
    ("before", "dice", "choices", "decision", "asked"),
    [
        ("B place=city hearts=2 cards=it_has_a_child", "smash smash", [], "leave", ""),
        ("B place=city cards=wings energy=2", "smash", ["wings: pay"], "leave", ""),
        ("B place=city cards=armor_plating", "smash", [], "leave", ""),
        ("B place=city cards=jets", "smash", [], "leave", ""),
        ("A place=city; B cards=jets", "smash", [], "jets", ""),
        ("B place=city cards=armor_plating,wings energy=2", "smash", [], "wings", ""),
        ("B place=city cards=wings energy=1", "smash", [], "wings", ""),
        ("A cards=mimic mimic=jets; B cards=jets,wings", "", [], "mimic", ""),
        ("A cards=mimic mimic=jets energy=1; B cards=jets", "", [], "mimic", ""),
        ("A cards=herd_culler", "2 3", ["change_die: 2 to 1"], "change_die", "A"),
        ("A cards=metamorph,jets", "", ["metamorph: Metamorph"], "metamorph", "A"),
        ("A cards=psychic_probe", "1", [], "probe", ""),
        ("B cards=psychic_probe,mimic mimic=psychic_probe", "1", [], "probe", "B"),
        ("A cards=healing_ray", "heart", [], "heart_die", ""),
        # Healing is offered only if it can save the monster, and the energy for losing hearts comes too late for it.
        ("B place=city cards=rapid_healing hearts=2 energy=4", "smash smash", [], "rapid_healing", "B"),
        ("B place=city cards=rapid_healing hearts=2 energy=3", "smash smash smash", [], "rapid_healing", ""),
        (
            "B place=city cards=rapid_healing,were_only_making_it_stronger hearts=2 energy=1",
            "smash smash",
            [],
            "rapid_healing",
            "",
        ),
        (
            "A energy=3; B cards=opportunist energy=50; D cards=mimic mimic=opportunist energy=50",
            "",
            ["market: sweep"],
            "opportunist",
            "BD",
        ),
        ("A cards=opportunist energy=50", "", ["market: sweep"], "opportunist", ""),
    ],
)
def test_who_is_asked(before, dice, choices, decision, asked):
    assert scene(before, dice, choices).who_was_asked(decision) == asked


@pytest.mark.parametrize(
    ("before", "dice", "choices", "market", "winner", "ending"),
    [
        ("A points=19", "", [], "", 0, "points"),
        ("A points=19 hearts=1 poison=1", "", [], "", -1, None),
        ("A points=18 hearts=3 energy=4", "", ["market: Tank"], "tank", -1, None),
        ("A place=city; B hearts=1; C hearts=1; D hearts=1", "smash", [], "", 0, "elimination"),
        ("A place=city points=18; B hearts=1; C hearts=1; D hearts=1", "smash", [], "", 0, "points"),
        (
            "A hearts=3 energy=4; B hearts=3; C hearts=0; D hearts=0",
            "",
            ["market: High"],
            "high_altitude_bombing",
            -1,
            "no_survivor",
        ),
        ("B place=city hearts=1; C points=17 cards=eater_of_the_dead", "smash", [], "", 2, "points"),
        ("A points=19; B place=city hearts=1; C points=19 cards=eater_of_the_dead", "smash", [], "", 0, "points"),
        (
            "B place=city hearts=1; C points=17 cards=eater_of_the_dead;"
            " D points=18 cards=mimic mimic=eater_of_the_dead",
            "smash",
            [],
            "",
            3,
            "points",
        ),
        (
            "B place=city hearts=1; C points=18 cards=eater_of_the_dead;"
            " D points=18 cards=mimic mimic=eater_of_the_dead",
            "smash",
            [],
            "",
            2,
            "points",
        ),
    ],
)
def test_who_wins(before, dice, choices, market, winner, ending):
    played = scene(before, dice, choices, market)
    assert (played.winner, played.ending) == (winner, ending)


def test_the_turn_limit_ends_a_game_unfinished():
    assert scene(dice="||", max_turns=2).ending == "unfinished"


def test_two_freezes_earn_one_turn():
    played = scene("A cards=freeze_time,mimic mimic=freeze_time", "1 1 1||")
    assert (played.turn_order, played.dice_due) == ("AAB", [6, 5, 6])


def test_the_fallen_lose_their_extra_turns():
    played = scene("A hearts=2 energy=10", "||", ["market: Frenzy", "market: National"], "frenzy national_guard")
    assert played.turn_order == "ABC"


def test_freeze_time_comes_before_frenzy_and_each_is_a_whole_turn():
    played = scene("A cards=freeze_time energy=7 place=city poison=1", "1 1 1|||", ["market: Frenzy"], "frenzy")
    assert (played.turn_order, played.dice_due) == ("AAAB", [6, 5, 6, 6])
    played.check("A points=7 hearts=7")


def test_an_opportunists_frenzy_interrupts_the_order():
    choices, deck = ["market: Heal", "opportunist: Frenzy"], only("heal", "frenzy", "opportunist")
    assert (
        scene("A energy=3; C cards=opportunist energy=7", "|||", choices, "heal", market_size=1, **deck).turn_order
        == "ACBC"
    )


def test_owed_turns_are_played_in_order_of_purchase():
    choices, deck = ["market: Frenzy", "opportunist: Frenzy"], only("frenzy", "frenzy", "opportunist")
    assert (
        scene("A energy=7; C cards=opportunist energy=7", "|||", choices, "frenzy", market_size=1, **deck).turn_order
        == "AACB"
    )


def test_a_discard_card_cannot_be_bought_twice_in_a_turn_but_returns():
    played = scene("A energy=8; B energy=8", "|", ["market: Energize"] * 2, "energize", players=2, **only("energize"))
    played.check("A energy=9; B energy=9")
    assert [any("Energize" in choice for choice in offer) for offer in played.offered("market")] == [
        True,
        False,
        True,
        False,
    ]


def test_the_number_of_dice():
    assert scene("A shrink=2 cards=extra_head; B shrink=9", "|").dice_due == [5, 0]


def test_probes_go_clockwise_and_the_roller_changes_dice_last():
    played = scene("A cards=psychic_probe; B cards=herd_culler; D cards=mimic mimic=psychic_probe", "2", active=1)
    assert [(seat, name) for seat, name, _ in played.asked] == [(3, "probe"), (0, "probe"), (1, "change_die")]


def test_a_copied_probe_discards_the_mimic():
    scenes = [
        scene("B cards=mimic mimic=psychic_probe; A cards=psychic_probe", "1", ["probe: reroll"], game=game)
        for game in range(30)
    ]
    assert {(len(each.monsters[0]["cards"]), len(each.monsters[1]["cards"])) for each in scenes} == {(1, 1), (1, 0)}


def test_a_dweller_may_reroll_a_probed_three():
    scenes = [
        scene("A cards=background_dweller; B cards=psychic_probe", "1", ["probe: reroll"], game=game)
        for game in range(30)
    ]
    assert {
        (any("to 3" in event["text"] for event in each.events), each.who_was_asked("dweller")) for each in scenes
    } == {(True, "A"), (False, "")}


@pytest.mark.parametrize(
    ("cards", "smashes", "unhurt"),
    [
        ("camouflage,mimic mimic=camouflage", 1, 11 / 36),
        ("camouflage,armor_plating", 2, 11 / 36),
        ("camouflage,background_dweller", 1, 1 / 5),
    ],
)
def test_camouflage_with_other_cards(cards, smashes, unhurt):
    hearts = [
        scene(f"B place=city cards={cards}", "smash " * smashes, game=game).monsters[1]["hearts"] for game in range(300)
    ]
    assert_rate(np.array(hearts) == 10, unhurt, errors=3)
