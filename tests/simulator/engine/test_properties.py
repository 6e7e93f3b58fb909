"""Any options, deck or position, up to the limits, ends in a result or a clear refusal. Bounds checking is on.

Every registered game and every game in examples/ takes part, with those of its own bots that need no training.

For a long run:  python start.py test tests/simulator/engine/test_properties.py --hypothesis-profile long
"""

import contextlib
from pathlib import Path

import pytest
from every_game import GAMES, TABLETOP, game_named, strategies_at_hand
from hypothesis import assume, given
from hypothesis import strategies as st
from support import ROOT, written

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.replay import players_in, read_position, replay
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import BySeat, Switch, Whole, Word
from playtest.simulator.model.rule_files import deck_text, load_rules, rules_text
from playtest.simulator.monkey.options import Patterns
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, NUMBER_COLUMNS, Stacking
from playtest.simulator.tokyo.start_cards import CardsBySeat
from playtest.strategies.loading.recipes import can_play, line_up, load_player
from playtest.strategies.roster import roster_of

pytestmark = pytest.mark.filterwarnings("ignore::playtest.simulator.errors.PlaytestWarning")
EVERY_GAME = [*GAMES, *TABLETOP]
WITH_DECKS = [name for name, game in GAMES.items() if game.deck]
WITH_DECKS += [name for name, path in TABLETOP.items() if Path(path).with_suffix(".csv").exists()]
WITH_POSITIONS = [name for name, game in GAMES.items() if game.load_position]


def between(least, most):
    return st.sampled_from([least, most]) | st.integers(least, most) | st.integers(least, min(most, least + 6))


def values_of(option):
    if isinstance(option, Whole):
        return between(option.least, min(option.most, 400) if option.name == "max_turns" else option.most)
    if isinstance(option, BySeat):
        return st.lists(between(option.least, option.most), min_size=1, max_size=8)
    if isinstance(option, Switch | Word):
        return st.booleans() if isinstance(option, Switch) else st.sampled_from(option.words)
    if isinstance(option, CardsBySeat):
        return st.lists(st.lists(st.sampled_from([card.id for card in CARDS]), max_size=8), max_size=6)
    assert isinstance(option, Patterns), f"say here what values a {type(option).__name__} may have"
    return st.lists(st.lists(between(0, 8), min_size=1, max_size=5), max_size=8)


def cut_short(game, turns):
    return {"max_turns": turns} if "max_turns" in game.option_by_name else {}


@st.composite
def options_of(draw, game):
    """Each drawn option that still leaves a playable game."""
    options = cut_short(game, 150)
    for name, option in draw(st.permutations(list(game.option_by_name.items())))[: draw(st.integers(0, 30))]:
        changed = {**options, name: draw(values_of(option))}
        with contextlib.suppress(InputError):
            load_rules(game, **changed)
            options = changed
    return options


@st.composite
def decks(draw):
    lines = [f"name,cost,type,copies,{','.join(NUMBER_COLUMNS)},effects"]
    does_something = False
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
        does_something |= bool(effects) or any(numbers)
    assume(does_something)
    return "\n".join(lines)


@st.composite
def bots_for(draw, rules):
    """One of the roster's that accepts the rules, perhaps with a habit. A search gets a small budget."""
    game, roster = rules.game, roster_of(rules.game)
    able = [each.name for each in strategies_at_hand(game) if can_play(load_player(game, each.name), rules)]
    strategy = roster.by_name[draw(st.sampled_from(able))]
    settings = ["budget=4"] if "budget" in strategy.weights else []
    for name, habit in roster.habits.items():
        if (habit.decisions or name in strategy.weights) and draw(st.booleans()):
            settings.append(f"{name}={draw(st.sampled_from(list(habit.words)))}")
    return f"{strategy.name}:{','.join(settings)}" if settings else strategy.name


def drawn_job(rules, data):
    bots = data.draw(st.lists(bots_for(rules), min_size=1, max_size=min(rules.players, 3)))
    return Job(rules, line_up(rules, [load_player(rules.game, bot) for bot in bots]), seed=1, fixed_seats=True)


def assert_plays(rules, data):
    engine = Engine(drawn_job(rules, data))
    rows = engine.play(0, engine.new_rows(3))
    assert set(rows["ending"]) <= set(rules.game.endings)
    assert ((rows["winner"] >= -1) & (rows["winner"] < rules.players)).all()
    assert all((row["winner"] < 0) == (rules.game.endings[row["ending"]] in rules.game.winnerless) for row in rows)
    signed = ["winner", "halfway_leader", "feats"]
    if rules.game.generated:
        signed.append("score")  # it is whatever the author gave to `finish`, such as chips lost
    assert all((rows[name] >= 0).all() for name in rows.dtype.names if name not in (*signed, "recorded"))


@pytest.mark.usefixtures("shipped_networks")
@pytest.mark.parametrize("name", EVERY_GAME)
@given(data=st.data())
@pytest.mark.slow
def test_any_options(name, data):
    game = game_named(name)
    assert_plays(load_rules(game, **data.draw(options_of(game))), data)


@pytest.mark.usefixtures("shipped_networks")
@given(decks(), options_of(GAMES["tokyo"]), st.data())
@pytest.mark.slow
def test_any_deck(deck, options, data):
    Path("deck.csv").write_text(deck, "utf-8")
    assert_plays(load_rules("tokyo", deck="deck.csv", **{**options, "cards": True, "start_cards": []}), data)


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
POSITIONS = {  # players, and positions for them
    "tokyo": (
        5,
        st.fixed_dictionaries(
            {
                "monsters": st.lists(MONSTERS, max_size=4),
                "dice": st.lists(st.lists(FACES, max_size=15), max_size=4),
                "active": between(0, 4),
            }
        ),
    ),
    "monkey": (
        5,
        st.fixed_dictionaries(
            {"hands": st.lists(TILES, min_size=5, max_size=5)},
            optional={"pile": TILES, "table": TILES, "active": between(0, 4)},
        ),
    ),
}


def assert_position_plays_or_is_refused(game, position, players, data):
    job = drawn_job(load_rules(game, players=players, **cut_short(game, 60)), data)
    try:
        assert replay(job, 0, position()).ending != "stopped"
    except InputError as error:
        assert "position.toml" in str(error)


@pytest.mark.parametrize("name", WITH_POSITIONS)
@given(data=st.data())
@pytest.mark.slow
def test_any_position(name, data):
    assert name in POSITIONS, "say in POSITIONS what this game's positions look like"
    players, positions = POSITIONS[name]
    position = data.draw(positions)
    assert_position_plays_or_is_refused(GAMES[name], lambda: written(position), players, data)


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


@pytest.mark.parametrize("name", EVERY_GAME)
@given(data=st.data())
@pytest.mark.slow
def test_a_mangled_rules_file(name, data):
    game = game_named(name)
    lines = rules_text(load_rules(game, **cut_short(game, 60))).splitlines()
    settings = "\n".join(line for line in lines if line and not line.startswith("#"))
    Path("rules.toml").write_bytes(data.draw(mangled(settings + "\nlength = [1, 2]")))
    try:
        assert_plays(load_rules(game, path="rules.toml"), data)
    except InputError as error:
        assert len(str(error)) < 400


@pytest.mark.parametrize("name", WITH_DECKS)
@given(data=st.data())
def test_a_mangled_deck(name, data):
    game = game_named(name)
    Path("deck.csv").write_bytes(data.draw(mangled(deck_text(load_rules(game)))))
    try:
        assert_plays(load_rules(game, deck="deck.csv"), data)
    except InputError as error:
        assert "deck.csv" in str(error)


@pytest.mark.parametrize("name", WITH_POSITIONS)
@given(data=st.data())
@pytest.mark.slow
def test_a_mangled_position(name, data):
    game, example, path = GAMES[name], ROOT / "examples" / f"{name}-position.toml", Path("position.toml")
    path.write_bytes(data.draw(mangled(example.read_text("utf-8"))))
    players = players_in(game, read_position(game, example)) or game.default_players
    assert_position_plays_or_is_refused(game, lambda: read_position(game, path), players, data)
