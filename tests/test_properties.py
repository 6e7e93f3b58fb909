"""Any options, deck or position, up to the limits, ends in a result or a clear refusal. Bounds checking is on.

For a long run:  python start.py test tests/test_properties.py --hypothesis-profile long
"""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, job_for, written

from playtest.simulator.errors import InputError
from playtest.simulator.options import BySeat, Switch, Whole, Word
from playtest.simulator.registry import find_game
from playtest.simulator.replay import read_position, replay
from playtest.simulator.rules import deck_text, load_rules, rules_text
from playtest.simulator.table import Table
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, NUMBER_COLUMNS, Stacking

pytestmark = pytest.mark.filterwarnings("ignore:.*taken as notes")
BOTS = {
    "monkey": ["random", "greedy", "planner", "planner:bombs=block", "expert:budget=4"],
    "tokyo": ["random", "brawler", "balanced", "casual:buy=cheapest", "builder", "expert"],
}


def between(least, most):
    return st.sampled_from([least, most]) | st.integers(least, most) | st.integers(least, min(most, least + 6))


def values_of(option):
    if isinstance(option, Whole):
        return between(option.least, min(option.most, 400) if option.name == "max_turns" else option.most)
    if isinstance(option, BySeat):
        return st.lists(between(option.least, option.most), min_size=1, max_size=8)
    if isinstance(option, Switch | Word):
        return st.booleans() if isinstance(option, Switch) else st.sampled_from(option.words)
    return st.lists(st.lists(between(0, 8), min_size=1, max_size=5), max_size=8)


@st.composite
def options_of(draw, game):
    """Each drawn option that still leaves a playable game."""
    options = {"max_turns": 150}
    for name, option in draw(st.permutations(list(find_game(game).option_by_name.items())))[: draw(st.integers(0, 30))]:
        changed = {**options, name: draw(values_of(option))}
        with contextlib.suppress(InputError):
            load_rules(game, **changed)
            options = changed
    return options


@st.composite
def decks(draw):
    lines = [f"name,cost,type,copies,{','.join(NUMBER_COLUMNS)},effects"]
    for number in range(draw(st.integers(1, 8))):
        effects = draw(st.lists(st.sampled_from(list(EFFECTS)), max_size=4, unique=True))
        special = [name for name in effects if name in ("mimic", "battery_monster", "smoke_cloud")]
        effects = [name for name in effects if name not in special[1:]]
        numbers = [draw(st.just(0) | st.just(0) | between(0, 99)) for _ in NUMBER_COLUMNS[:-1]]
        charges = draw(between(1, 99)) if special and special[0] != "mimic" else 0
        keep = any(EFFECTS[name].stacking != Stacking.INSTANT for name in effects) or draw(st.booleans())
        written_effects = " ".join(
            f"{name}={draw(between(1, 99))}" if "{n}" in EFFECTS[name].text else name for name in effects
        )
        cells = [
            f"card{number}",
            draw(between(0, 99)),
            "keep" if keep else "discard",
            draw(between(1, 32)),
            *numbers,
            charges,
            written_effects,
        ]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines)


def assert_plays(game, data, **options):
    players = load_rules(game, **options).players
    bots = data.draw(st.lists(st.sampled_from(BOTS[game]), min_size=1, max_size=min(players, 3)))
    table = Table(job_for(game, *bots, **options))
    rows = table.play(0, table.new_rows(3))
    assert (rows["ending"] > 0).all()
    assert ((rows["winner"] >= -1) & (rows["winner"] < players)).all()
    assert all((rows[name] >= 0).all() for name in rows.dtype.names if name not in ("winner", "halfway_leader"))


@pytest.mark.parametrize("game", BOTS)
@given(data=st.data())
def test_any_options(game, data):
    assert_plays(game, data, **data.draw(options_of(game)))


@given(decks(), options_of("tokyo"), st.data())
def test_any_deck(deck, options, data):
    Path("deck.csv").write_text(deck)
    assert_plays("tokyo", data, deck="deck.csv", **{**options, "cards": True})


MONSTERS = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(("points", "energy", "poison", "shrink"), between(0, 10_000)),
        "hearts": between(0, 12),
        "place": st.sampled_from(["outside", "outside", "city", "bay"]),
        "cards": st.lists(st.sampled_from([card.id for card in CARDS if card.keep]), max_size=8, unique=True),
    },
)
FACES = st.sampled_from(["1", "2", "3", "heart", "energy", "smash"])
TILES = st.lists(st.sampled_from([*map(str, range(1, 11)), "B", "M"]), max_size=12)
POSITIONS = {
    "tokyo": st.fixed_dictionaries(
        {
            "monsters": st.lists(MONSTERS, max_size=4),
            "dice": st.lists(st.lists(FACES, max_size=15), max_size=4),
            "active": between(0, 4),
        }
    ),
    "monkey": st.fixed_dictionaries(
        {"hands": st.lists(TILES, min_size=5, max_size=5)},
        optional={"pile": TILES, "table": TILES, "active": between(0, 4)},
    ),
}


def assert_position_plays_or_is_refused(game, position, bot, players):
    try:
        assert replay(job_for(game, bot, players=players, max_turns=60), 0, position()).ending != "stopped"
    except InputError as error:
        assert "position.toml" in str(error)


@pytest.mark.parametrize("game", BOTS)
@given(data=st.data())
def test_any_position(game, data):
    position = data.draw(POSITIONS[game])
    assert_position_plays_or_is_refused(game, lambda: written(position), data.draw(st.sampled_from(BOTS[game])), 5)


@st.composite
def mangled(draw, text):
    content = bytearray(text.encode())
    scraps = st.binary(max_size=3) | st.sampled_from(
        [b"\n", b",", b'"', b"=", b"[", b"]", b"-1", b"9" * 30, b"nan", b"{}", b"[[]]", b"true", b"1979-05-27", b"."]
    )
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.integers(0, 12))] = draw(scraps)
    return bytes(content)


@pytest.mark.parametrize("game", BOTS)
@given(data=st.data())
def test_a_mangled_rules_file(game, data):
    settings = "\n".join(
        line for line in rules_text(load_rules(game, max_turns=60)).splitlines() if line and not line.startswith("#")
    )
    Path("rules.toml").write_bytes(data.draw(mangled(settings + "\nlength = [1, 2]")))
    try:
        assert_plays(game, data, path="rules.toml")
    except InputError as error:
        assert len(str(error)) < 400


@given(mangled(deck_text(load_rules("tokyo"))), st.data())
def test_a_mangled_deck(content, data):
    Path("deck.csv").write_bytes(content)
    try:
        assert_plays("tokyo", data, deck="deck.csv")
    except InputError as error:
        assert "deck.csv" in str(error)


@pytest.mark.parametrize(("game", "players"), [("monkey", 2), ("tokyo", 3)])
@given(data=st.data())
def test_a_mangled_position(game, players, data):
    Path("position.toml").write_bytes(data.draw(mangled((ROOT / "examples" / f"{game}-position.toml").read_text())))
    assert_position_plays_or_is_refused(
        game, lambda: read_position(find_game(game), Path("position.toml")), "random", players
    )
