"""Scripted scenes of King of Tokyo.

Monsters are written as "A cards=jets,wings energy=2; B place=city", turns of dice as "smash 1 1 | heart", and
choices as "market: buy Jets". A choice is made at the first decision of that name that offers those words.
Any other decision takes choice 0, which does nothing wherever that is legal.
"""

from dataclasses import dataclass

from support import Puppet, written

from playtest.simulator.engine.recording import Recording
from playtest.simulator.engine.replay import set_position
from playtest.simulator.model.rule_files import load_rules

SEATS = "ABCDEF"


def monsters_in(text):
    monsters = {}
    for letter, *settings in (part.split() for part in text.split(";") if part.strip()):
        for key, _, value in (setting.partition("=") for setting in settings):
            if key == "cards":
                value = value.split(",") if value else []
            elif key == "charges":
                value = {name: int(count) for name, count in (each.split(":") for each in value.split(",") if each)}
            elif value.isdigit() or value == "None":
                value = int(value) if value.isdigit() else None
            monsters.setdefault(SEATS.index(letter), {})[key] = value
    return monsters


@dataclass
class Scene:
    monsters: list
    market: list
    winner: int
    ending: str
    events: list
    asked: list
    """(seat, decision, the choices in words)"""

    def check(self, expected):
        wanted = monsters_in(expected)
        assert {seat: {key: self.monsters[seat][key] for key in keys} for seat, keys in wanted.items()} == wanted

    def who_was_asked(self, decision):
        return "".join(SEATS[seat] for seat, name, _ in self.asked if name == decision)

    def offered(self, decision):
        return [choices for _, name, choices in self.asked if name == decision]

    @property
    def turn_order(self):
        return "".join(SEATS[event["seat"]] for event in self.events if event["event"] == "turn")

    @property
    def dice_due(self):
        return [
            int(event["text"].split("; ")[1].split()[0]) for event in self.events if event["event"] == "scripted_roll"
        ]


def scene(monsters="", dice="", choices=(), market="", game=0, turns=None, active=0, **options):
    """With `dice=None` the dice are rolled."""
    rules, script, asked = load_rules("tokyo", **options), list(choices), []
    given = monsters_in(monsters)
    position = {
        "monsters": [given.get(seat, {}) for seat in range(rules.players)],
        "market": market.split(),
        "active": active,
    }
    position["dice"] = [] if dice is None else [turn.split() for turn in dice.split("|")]
    recording = Recording(Puppet.job(rules))
    engine = recording.engine
    engine.state.session.turn_limit = turns or len(position["dice"]) or 1
    set_position(engine, game, written(position))

    def decide(decision, view, offered):
        name, words = (
            rules.game.decisions[decision].name,
            rules.game.describe_choices(engine.state, rules, decision, len(offered)),
        )
        asked.append((int(view.seat), name, words))
        for entry in script:
            wanted, _, text = entry.partition(": ")
            matches = (
                [int(text)]
                if wanted == name == "reroll"
                else [index for index, each in enumerate(words) if text in each]
            )
            if wanted == name and matches:
                script.remove(entry)
                return matches[0]
        return 0

    Puppet.seat(engine, decide)
    row = engine.play(game, engine.new_rows(1))[0]
    assert not script, f"never offered: {script}"
    state, events = rules.game.snapshot(engine.state, rules), recording.events()
    return Scene(
        state["monsters"],
        state["market"],
        int(row["winner"]),
        rules.game.endings.get(row["ending"]),
        events,
        asked,
    )
