"""The weights of the Tokyo bots, with their values before tuning."""

from playtest.simulator.tokyo.cards import EFFECTS, Stacking
from playtest.strategies.roster import Weight

DICE = {
    "urgency": Weight(1, "how much more a point is worth near the goal", 0.4, 0),
    "heart": Weight(0.1, "a heart's worth, in points", 0.1, 0),
    "fear": Weight(3, "and this much more, divided by the hearts left", 0.7, 0),
    "energy": Weight(0.15, "an energy's worth, in points", 0.08, 0.05),
    "early_energy": Weight(0.3, "and this much more at the start of the game", 0.15, 0),
    "smash": Weight(0.15, "a smash's worth for each monster hit, in points", 0.07),
    "finish": Weight(0.5, "and this much more, divided by that monster's hearts", 0.3),
    "threat": Weight(2, "and this much more if it is near the goal", 0.8),
    "storm": Weight(0.3, "a smash's extra worth from outside Tokyo", 0.15),
    "storm_fear": Weight(2, "less this, divided by the hearts left", 0.7),
    "kill": Weight(1, "the worth of eliminating a rival", 0.7, 0),
    "winning": Weight(10, "the worth of a roll that wins", 3, 0),
    "chase": Weight(1, "keenness to complete a set of numbers", 0.2, 0),
    "set_growth": Weight(0.4, "the points that a set is expected to grow by", 0.2),
    "loose_numbers": Weight(1, "the worth of the three number faces of a fresh die", 0.3),
    "gamble": Weight(1, "readiness to throw a die again", 0.15, 0),
    "hope": Weight(1.3, "and how much more with several rerolls left", 0.15, 0),
    "duel_urgency": Weight(1.5, "as urgency, against a last rival", 0.6, 0),
    "duel_heart": Weight(0.1, "as heart, against a last rival", 0.2, 0),
    "duel_fear": Weight(10, "as fear, against a last rival", 1.5, 0),
    "duel_smash": Weight(0.8, "a smash's worth against a last rival, from Tokyo", 0.25),
    "duel_finish": Weight(2, "and this much more, divided by its hearts", 0.9),
    "duel_threat": Weight(1, "and this much more if it is near the goal", 0.5),
    "duel_storm": Weight(1.5, "a smash's worth against a last rival, from outside", 0.4),
    "duel_storm_finish": Weight(4, "and this much more, divided by its hearts", 1.5),
    "duel_storm_threat": Weight(3, "and this much more if it is near the goal", 1.2),
    "duel_storm_fear": Weight(1, "less this, divided by the hearts left", 1.2),
    "extra_turn": Weight(3, "an extra turn's worth, in points", 0.5, 0),
}
YIELDING = {
    "yield_at": Weight(4, "yields with this many hearts or fewer", 1),
    "yield_per_turn": Weight(2, "plus this for each rival who plays first", 0.6),
    "yield_lead": Weight(0, "plus this times its lead over the attacker, as a share of the goal", 2),
    "yield_early": Weight(0, "plus this at the start of the game", 1.2),
    "daring": Weight(2.5, "hearts needed per rival to stay when holding Tokyo would win", 0.6, 0),
    "duel_yield": Weight(3.5, "against a last rival, yields with this many hearts or fewer", 1),
    "duel_yield_rival": Weight(-0.55, "plus this for each of the rival's hearts", 0.15),
    "duel_yield_early": Weight(10, "plus this at the start of the game", 1.5),
    "duel_yield_lead": Weight(0, "plus this times its lead", 2),
}
BUYING = {
    "appetite": Weight(1, "multiplies the worth of energy dice", 0, 0, 10),
    "thrift": Weight(0.2, "points that a purchase must bring for each energy", 0.1, 0),
    "early_thrift": Weight(0.35, "and this much more at the start of the game", 0.1, 0),
    "comfort": Weight(6, "spends more freely when it holds more energy than this", 0, 1),
    "sweep_reserve": Weight(5, "sweeps a poor market if this much energy would be left", 1.2, 0),
    "card_heart": Weight(1, "multiplies the worth of hearts that cards give or cost", 0.2, 0),
    "blast": Weight(0.6, "the worth of a card's damage to rivals", 0.2),
    "setback": Weight(0.5, "the worth of a point that rivals lose", 0.15),
}

_POSITION = {  # the value in a crowd, the value against a last rival, the meaning, and the step
    "pace": (0.05, 0.0, "strength lost for each point still needed", 0.015),
    "sprint": (1.6, 2.5, "and for the logarithm of the points still needed", 0.15),
    "brink": (0.3, -0.5, "strength from needing only to hold Tokyo", 0.3),
    "throne": (0.8, 2.0, "strength from being in Tokyo", 0.15),
    "inside_pace": (0.0, -0.04, "and this much more for each point still needed", 0.015),
    "tempo": (0.0, 1.5, "strength from playing next", 0.15),
    "tempo_inside": (0.0, -2.0, "and this much more in Tokyo", 0.15),
    "health": (0.6, -0.8, "strength from the logarithm of hearts", 0.12),
    "bulk": (0.04, 0.17, "strength from each heart", 0.02),
}
OUTLOOK = {
    **{name: Weight(crowd, meaning, step) for name, (crowd, _, meaning, step) in _POSITION.items()},
    **{
        f"duel_{name}": Weight(duel, f"as {name}, against a last rival", step)
        for name, (_, duel, _, step) in _POSITION.items()
    },
    "frailty": Weight(2.4, "how open a last rival is to elimination", 0.25),
    "toughness": Weight(2.5, "less this times the logarithm of its hearts", 0.2),
    "padding": Weight(0.63, "less this for each heart", 0.05),
    "next_safety": Weight(3.1, "less this if it plays next", 0.3),
    "inside_frailty": Weight(0.75, "toughness lost in Tokyo", 0.12),
    "next_frailty": Weight(1.35, "toughness lost by playing next", 0.15),
    "melee": Weight(-5.5, "the logarithm of the strength that comes from outlasting a crowd", 0.5),
    "early_health": Weight(0.6, "more for health at the start of the game", 0.15),
    "exposure": Weight(1, "strength lost in Tokyo, divided by hearts", 0.6),
    "crowding": Weight(1.3, "adds to exposure for each monster that plays first", 0.35),
    "early_exposure": Weight(1, "adds to exposure at the start of the game", 0.8),
    "siege": Weight(0.05, "taken from throne for each monster that plays first", 0.06),
    "delay": Weight(0.8, "strength lost for each monster that plays first, more so near the goal", 0.4),
    "purse": Weight(0.05, "strength from each energy", 0.015, 0, 1),
    "early_purse": Weight(0.07, "and this much more at the start of the game", 0.015, -1, 1),
    "assets": Weight(0.18, "strength from each point of kept cards' worth", 0.03, 0, 1),
    "token": Weight(2, "the worth of being rid of a token, in points", 0.5, 0),
    "second_wind": Weight(1.6, "multiplies strength for an extra turn", 0.15, 1),
    "choosiness": Weight(1, "buys only what multiplies its odds by this much", 0.03, 0.5),
}

_UNLISTED_WORTH = 2
_WORTH = {  # rounded from the cards study, with every card cheap enough to be bought early
    name: worth
    for worth, names in {
        0.5: "energy_hoarder healing_ray made_in_a_lab metamorph mimic opportunist parasitic_tentacles parting_damage",
        1: "alien_origin eater_of_the_dead energy_drink friend_of_children herd_culler media_friendly poison_quills"
        " rapid_healing rooting_for_the_underdog solar_powered stretchy were_only_making_it_stronger",
        1.5: "background_dweller burrowing detritivore it_has_a_child jets urbavore wings",
        2.5: "camouflage gourmet holding_points plot_twist regeneration smoke_cloud",
        3.5: "battery_monster complete_destruction even_bigger poison_spit psychic_probe",
        4.5: "alpha_monster armor_plating fire_breathing giant_brain herbivore spiked_tail",
        7.5: "acid_attack extra_head freeze_time nova_breath shrink_ray",
    }.items()
    for name in names.split()
}
WORTH = {
    f"worth_{name}": Weight(
        _WORTH.get(name, _UNLISTED_WORTH), f"points that {name} is worth over a whole game", 0.3, 0.1
    )
    for name, spec in EFFECTS.items()
    if spec.stacking != Stacking.INSTANT
}
