"""How good the master of a designer's game is, with default settings. Run it on an idle machine with two cores.

python benchmarks/any_game.py [realm] [yahtzee] [box] [kuhn] [leduc] [liar] [pig] [noughts] [nim] [four] [harbour]
                              [flood] [courier] [nope] [thorns] [picnic] [kalah] [edit] [hopeless]

Each game is trained from nothing, in a cache of its own unless BENCHMARK_CACHE names one. The networks in `released`
are those that the previous release trained by default.
"""

import dataclasses
import functools
import importlib
import sys
import tempfile
import time
import warnings
from pathlib import Path
from unittest import mock

from common import own_cache, run_summary

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import DEFAULT_TOLERANCE, Player
from playtest.simulator.engine.session import twin_of
from playtest.simulator.files.user_code import SHELF
from playtest.simulator.jit.plain import plain
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.evaluation import OneAgainstCopies
from playtest.strategies.loading.recipes import learned_trainer, load_player
from playtest.strategies.tabletop import ancestors, gradients, learner, optimiser, stages
from playtest.strategies.tabletop.keys import Topic, key
from playtest.strategies.tabletop.names import key_of
from playtest.strategies.tabletop.network import NO_ROW, slot_for
from playtest.strategies.tabletop.weights import LaidOut, Twins

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests"))
best_replies = importlib.import_module("best_replies")

FIRST_SEATS = {"kuhn": -1 / 18, "leduc": -0.085606, "liar": -7 / 258}
KIT_GAMES = HERE.parent / "tests" / "simulator" / "tabletop" / "games"
MONEY = ("", ":hags=2", ":hags=2,late=1")


def path_of(name: str) -> Path:
    folders = HERE / "games", HERE.parent / "examples" / "tabletop", KIT_GAMES, SHELF
    return next(path for folder in folders if (path := folder / f"{name}.py").exists())


@functools.cache
def rules_of(name: str) -> Rules:
    return load_rules(str(path_of(name)))


def show(name: str, text: str) -> None:
    print(f"{name}: {text}", flush=True)


def trained(name: str, rules: Rules | None = None) -> Player:
    """Train the master and check it. The time leaves out compiling."""
    rules = rules or rules_of(name)
    master, trainer = load_player(rules.game, "master"), learned_trainer(rules.game)
    beginner = trainer.playing(trainer.untrained(0))
    OneAgainstCopies(rules, beginner, trainer.rivals(rules)[-1], beginner, 0).play(1, 1)
    _ = gradients.PLAY_SHARD.address, optimiser.TAKE_STEP.address
    started = time.perf_counter()
    check = master.examine(rules, (), DEFAULT_TOLERANCE, None)
    seconds, twins = time.perf_counter() - started, trainer.network_for(rules)
    way = "looks ahead" if twins.weights[0].look_ahead else "has no look-ahead"
    way += " and takes the best" if twins.weights[0].takes_best else " and draws its choices"
    gains = ", ".join(f"{each.name} {100 * each.estimate:+.1f}" for each in check.rivals)
    show(name, f"trained in {seconds:.0f} s ({twins.about['work']:.0f} s of counted self-play); it {way}")
    show(name, f"{'passes' if check.passed else 'FAILS'} its check: {gains}")
    return master


def wins(rules: Rules, one: Player, others: Player, deals: int, slips: float = 0, threads: int | None = None) -> str:
    """Say how one fares among copies of another. A draw counts as a shared win."""
    one, others = (dataclasses.replace(each, mistakes=slips, control_variate=None) for each in (one, others))
    payoffs = OneAgainstCopies(rules, one, others, one, 9).play(deals, threads)
    own, even = payoffs.mean(payoffs.own - payoffs.even), payoffs.even.mean()
    return f"{100 * (even + own.value):.2f} +-{100 * own.margin:.2f}, where {100 * even:.2f} is even"


def variance_cut(name: str, games: int) -> None:
    summary = run_summary(f"'{path_of(name)}' -s master --adjust -n {games} --seed 9")
    show(name, f"--adjust cuts the variance {summary['variance_cut']:.1f} times")


def realm() -> None:
    rules, master = rules_of("realm"), trained("realm")
    for plan in MONEY:
        money = load_player(rules.game, f"{path_of('realm_money')}{plan}")
        show("realm", f"against money{plan} it wins {wins(rules, master, money, 2500)}")
    table = run_summary(f"'{path_of('realm')}' first-player -p 2 -s master -n 12k --seed 9", "study")["table"]
    show("realm", "the first seat wins {estimate:.3f} ({low:.3f} to {high:.3f}): {verdict}".format(**table[0]))
    variance_cut("realm", 1000)


def edit() -> None:
    """Follow a change of the Hag's cost, and compare that with a master that is trained afresh."""
    home = rules_of("realm")
    rules, trainer = home.changed({"hag.cost": 8}), learned_trainer(home.game)
    ancestor = trainer.network_for(home)
    with mock.patch.object(ancestors, "nearest", lambda rules: None):
        afresh = trainer.playing(trainer._train(stages.Stages(trainer.agent, rules, 1, 2, "")), "afresh")
    show("edit", f"the old network wins {wins(rules, trainer.playing(ancestor), afresh, 4000)}")
    started = time.perf_counter()
    first = stages.Stages(trainer.agent, rules, 2, 2, "").self_play(ancestor, stages.STAGES_AFTER_AN_EDIT[0])
    seconds = time.perf_counter() - started
    show("edit", f"after its first stage, of {seconds:.0f} s, {wins(rules, trainer.playing(first), afresh, 4000)}")
    show("edit", f"when it has stopped, {wins(rules, trained('edit', rules), afresh, 4000)}")


def _blind_to_decks(rules: Rules, network: LaidOut) -> None:
    """Give no row to any feature that counts the cards in a deck."""
    decks, hand = [key(Topic.CARDS, key_of("pile", "deck"), seat) for seat in (0, 1)], key_of("pile", "hand")
    subjects = [*decks, key(Topic.MIX, decks[1] ^ key(Topic.CARDS, hand, 1), 0)]
    for card in (key_of("card", each.id) for each in rules.deck):
        counts = [*(key(Topic.CARDS, each, card) for each in subjects), *(key(Topic.KEEPING, n, card) for n in (0, 1))]
        for feature in (*counts, *(key(Topic.STEP, each, step) for each in counts for step in range(13))):
            slot = slot_for(plain(network.record["inputs"][0]), feature)
            slot.key, slot.row = feature, NO_ROW


def hopeless() -> None:
    """A master that is stopped at once, and one that is told nothing of its own deck, must fail their checks."""
    rules = rules_of("realm")
    trainer = learned_trainer(rules.game)

    class Blinded(LaidOut):
        def __init__(self, weights):
            super().__init__(weights)
            _blind_to_decks(rules, self)

    parts = stages.Stages(trainer.agent, rules, 3, 2, "")
    masters = {"stopped": parts.self_play(parts.start_afresh(), stages.Stage(0.5)), "blinded": parts.start_afresh()}
    with mock.patch.object(learner, "LaidOut", Blinded):
        for stage in stages.STAGES:
            masters["blinded"] = parts.self_play(masters["blinded"], stage)
    for name, twins in masters.items():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"{name}.net")
            file.write_bytes(Twins(stages.with_settings(twins, takes_best=True).weights, {"game": "realm"}).content)
            found = run_summary(f"'{path_of('realm')}' first-player -p 2 -s '{file}' -n 400 --seed 9", "study")
        gains = ", ".join(f"{each['name']} {100 * each['estimate']:+.1f}" for each in found["bot_check"]["rivals"])
        show(name, f"passed is {found['bot_check']['passed']} ({gains}); the seats are {found['table'][0]['verdict']}")


def yahtzee() -> None:
    rules, master = rules_of("yahtzee"), trained("yahtzee")
    engine = Engine(Job(rules, (master,) * 2, 9))
    scores = engine.play(0, engine.new_rows(10_000))["score"][:, :2]
    show("yahtzee", f"it averages {scores.mean():.1f} +-{2 * scores.std() / scores.size**0.5:.1f}")


def box() -> None:
    trained("box")
    seat = run_summary(f"'{path_of('box')}' -s master -n 2000k --seed 9")["seats"][0]
    show(
        "box", f"it shuts the box in {100 * seat['win_rate']:.2f} ({100 * seat['low']:.2f} to {100 * seat['high']:.2f})"
    )


def bluffing(name: str) -> None:
    """Each twin is held to an exact best reply that knows which twin it is."""
    rules, master = rules_of(name), trained(name)
    space = master.workspace(rules, master.weights)
    job, chances = (
        Job(rules, (dataclasses.replace(master, workspace=lambda *_: space),) * 2, 9),
        space["options"]["chance"][0],
    )
    takes_best = learned_trainer(rules.game).network_for(rules).weights[0].takes_best

    def chances_now(engine):
        options = chances[: space["option_count"][0]]
        return (options == options.max()) / (options == options.max()).sum() if takes_best else options

    for twin in (0, 1):
        policy = best_replies.policy_of(name, job, chances_now, lambda game, twin=twin: twin_of(game) == twin)
        error, gain = best_replies.value(name, policy) - FIRST_SEATS[name], sum(best_replies.gains(name, policy)) / 2
        show(name, f"twin {twin}: the first seat's error is {error:+.4f}, and a best reply gains {gain:.4f}")
    if name == "liar":
        variance_cut(name, 20_000)


def against_the_release(name: str) -> None:
    rules, master = rules_of(name), trained(name)
    released = load_player(rules.game, str(HERE / "released" / f"{name}.net"))
    if name in ("noughts", "nim", "four"):  # with no luck, slips are what shows the rest of the game
        show(name, f"against the released master, with 1 slip in 10: {wins(rules, master, released, 5000, 0.1)}")
    show(name, f"against the released master: {wins(rules, master, released, 40_000)}")
    if rules.players > 2 and not rules.game.objective.is_cooperative:  # a stranger may lose at either table
        show(name, f"the released master among these: {wins(rules, released, master, 40_000)}")
    if name == "pig":
        variance_cut(name, 5000)


def against_a_plain_bot(name: str) -> None:
    rules, master = rules_of(name), trained(name)
    bot, search = load_player(rules.game, str(path_of(f"{name}_bot"))), load_player(rules.game, "search")
    show(name, f"against its plain bot: {wins(rules, master, bot, 3000)}")
    show(name, f"against search: {wins(rules, master, search, 200)}")


PARTS = {
    **{each.__name__: each for each in (realm, edit, hopeless, yahtzee, box)},
    **{name: functools.partial(bluffing, name) for name in FIRST_SEATS},
    **{
        name: functools.partial(against_the_release, name)
        for name in ("pig", "noughts", "nim", "four", "harbour", "flood", "courier", "nope")
    },
    **{name: functools.partial(against_a_plain_bot, name) for name in ("thorns", "picnic", "kalah")},
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with own_cache():
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
