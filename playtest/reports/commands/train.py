"""The `train` command: a network for some rules, in a given time, with its learning curve."""

import dataclasses
import io
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.reports.commands.invocation import Invocation
from playtest.reports.commands.plans import may_read_files, run_identity
from playtest.reports.findings.sections import RATE, Chart
from playtest.reports.measure.request import Request
from playtest.reports.output.destination import refuse_to_replace
from playtest.reports.output.terminal import progress_bar, warn
from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import Job, digest, fresh_seed, new_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.files.atomic import write_bytes
from playtest.simulator.jit import cache
from playtest.simulator.model.options import real_number
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.evaluation import curve_label, evaluate
from playtest.strategies.learning.trained import is_network_file
from playtest.strategies.learning.trainers import Lessons, Stored, Trainer
from playtest.strategies.loading.recipes import can_play, learned_trainer, load_player

_CURVE_POINTS = 8
_CURVE_SHARE, _CHECK_SHARE = 0.05, 0.25  # of the training's time, as seconds on one core
_LONGEST_TRIAL = 20
_SAVE_SECONDS = 10


@dataclass(frozen=True)
class TrainingOptions:
    """These are the options that `train` takes beyond a request."""

    minutes: Any
    against: str | None = None
    start: Path | None = None
    from_scratch: bool = False
    widely: bool = False


def _rule_sets(
    request: Request, trainer: Trainer[Any], rival: Player | None, widely: bool
) -> list[tuple[Rules, float]]:
    """List the rule sets to train on, each with its share of the games. The usual player count comes first.

    They have the counts that were asked for, or else every count. In that case the usual one gets the most games,
    unless the training goes `widely`.
    """
    usual, shares = request.rules.players, trainer.player_shares(request.game)
    shares[usual] += not widely
    shares = dict.fromkeys(request.players, 1.0) or shares
    rule_sets = [(rules, shares[rules.players]) for rules in request.rule_sets(list(shares))]
    able = [(rules, share) for rules, share in rule_sets if not rival or can_play(rival, rules)]
    return sorted(able or rule_sets, key=lambda pair: pair[0].players != usual)


def _own(path: Path, identity: str, request: Request, trainer: Trainer[Any], invocation: Invocation) -> Stored | None:
    """Return the network that this same command left at the path, or None. Refuse anything else that is in the way."""
    if is_network_file(path):
        try:
            found = trainer.read(path, request.game)
        except InputError:
            found = None
        if found and found.about.get("run") == identity and invocation.seed in (None, found.about["seed"]):
            return found
    refuse_to_replace(path, invocation.overwrite)
    return None


def _starting_network(request: Request, trainer: Trainer[Any], options: TrainingOptions, seed: int) -> Stored:
    if options.from_scratch and options.start:
        raise InputError("Choose one of --start and --from-scratch.")
    if options.start:
        return trainer.read(options.start, request.game)
    return (None if options.from_scratch else trainer.shipped(request.game)) or trainer.untrained(seed)


def _train(
    trainer: Trainer[Any],
    lessons: Lessons,
    start: Stored,
    rival: Player,
    threads: int,
    draft: Path,
    on_progress: Callable[[float, str], None],
) -> Stored:
    """Train for the time that is left, saving drafts on the way, and return the network.

    `start.about` says how far the training has got. It is brought up to date in the draft and in the result.
    """
    about, rules = dict(start.about), lessons.rule_sets[0][0]
    seconds, seed, curve = 60 * about["minutes"], about["seed"], about["curve"]
    point_seconds = min(_CURVE_SHARE * seconds * threads / _CURVE_POINTS, _LONGEST_TRIAL)

    def so_far() -> Stored:
        games = start.about["games"] + training.games
        return dataclasses.replace(training.network, about={**about, "games": games})

    with trainer.rounds(lessons, start, fresh_seed(seed, str(about["games"])), threads) as training:
        training.play_round(0)  # which may compile
        began, saved, label = time.monotonic() - about["seconds"], about["seconds"], "Training"
        try:
            while about["seconds"] < seconds:
                if about["seconds"] >= len(curve) * seconds / _CURVE_POINTS:
                    clock = time.monotonic()
                    point = evaluate(trainer.playing(training.network), rival, rules, seed, point_seconds, threads)
                    if not curve:  # the first evaluation may compile the rival, so its time is not counted
                        began += time.monotonic() - clock
                    curve.append({"minutes": round(about["seconds"] / 60, 2), **dataclasses.asdict(point)})
                    label = f"Training: {100 * point.estimate:.1f} {curve_label(curve[-1])}"
                training.play_round(about["seconds"] / seconds)
                about["seconds"] = time.monotonic() - began
                on_progress(min(about["seconds"] / seconds, 1), label)
                if about["seconds"] > saved + _SAVE_SECONDS:
                    write_bytes(draft, so_far().content)
                    saved = about["seconds"]
        except KeyboardInterrupt:
            write_bytes(draft, so_far().content)
            warn(f"Interrupted. The network so far is in {draft}: repeat the command to go on.")
            raise
    write_bytes(draft, so_far().content)
    return so_far()


def _curve_picture(curve: list[dict[str, Any]]) -> bytes:
    from playtest.reports.output.charts import draw, themed

    rows = [
        {**point, "seconds": round(60 * point["minutes"]), "reference": point["fair_share"], "unit": RATE}
        for point in curve
    ]
    title = f"The network against {curve[0]['strategy']}, with {curve[0]['players']} players"
    even = f"a table of {curve[0]['strategy']}" if curve[0].get("is_whole_table") else "even"
    chart = Chart("curves", title, curve_label(curve[0]), "$seconds", label_axis="seconds of training", reference=even)
    with themed():
        draw(chart, rows).savefig(picture := io.BytesIO(), format="png", dpi=150)
    return picture.getvalue()


def train(request: Request, options: TrainingOptions, invocation: Invocation) -> dict[str, Any]:
    out = invocation.out or Path(f"{request.game.name}.net")
    if out.is_dir():
        raise InputError(f"{out} is a folder: give --out a file, such as {out / f'{request.game.name}.net'}.")
    with cache.making(f"train-{digest(os.path.normcase(out.resolve()))[:32]}", patience=0) as by_another:
        if by_another:
            raise InputError(f"Another playtest is training {out}: wait for it, or choose another --out.")
        return _train_into(out, request, options, invocation)


def _train_into(out: Path, request: Request, options: TrainingOptions, invocation: Invocation) -> dict[str, Any]:
    game, trainer, threads = request.game, learned_trainer(request.game), invocation.threads or available_cores()
    minutes = real_number("--minutes", options.minutes, 0.001, 100_000)
    against = load_player(game, options.against) if options.against else None
    rule_sets = _rule_sets(request, trainer, against, options.widely)
    rules, seed = rule_sets[0][0], new_seed() if invocation.seed is None else invocation.seed
    rivals = [against] if against else list(trainer.rivals(rules))
    Job(rules, (rivals[-1],) * rules.players, seed)  # refuses a rival that cannot play
    start = _starting_network(request, trainer, options, seed)
    is_from_scratch = options.from_scratch or not (options.start or trainer.shipped(game))
    details = [minutes, against and against.identity(), options.widely, is_from_scratch or start.digest]
    identity, draft = run_identity("train", [request], details), out.with_name(f"{out.name}.partial")
    picture = out.with_name(f"{out.stem}-curve.png")
    reads_files = may_read_files([request], rivals)
    network = None if invocation.overwrite or reads_files else _own(out, identity, request, trainer, invocation)
    if not network:
        refuse_to_replace(out, invocation.overwrite)
        refuse_to_replace(picture, invocation.overwrite)
        about = {
            **{"game": game.name, "run": identity, "command": invocation.command, "seed": seed, "minutes": minutes},
            **{"against": against and against.name, "widely": options.widely, "seconds": 0, "games": 0, "curve": []},
            "bases": [trainer.basis_key(each) for each, _ in rule_sets],
        }
        resumed = _own(draft, identity, request, trainer, invocation)
        if resumed and reads_files:
            warn(f"The training in {draft} begins again, since your code may read a file that has changed.")
            resumed = None
        elif resumed:
            warn(f"Going on from {draft}, after {resumed.about['seconds']:.0f} seconds of training.")
        start = resumed or dataclasses.replace(start, about=about)
        out.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(draft, start.content)  # so that a folder that cannot be written costs no wait
        lessons = Lessons(rule_sets, against, options.widely, is_from_scratch, 60 * minutes)
        with progress_bar() as on_progress:
            network = _train(trainer, lessons, start, rivals[0], threads, draft, on_progress)
            network = _finished(trainer, lessons, network, rivals, threads)
        write_bytes(out, network.content)
        write_bytes(picture, _curve_picture(network.about["curve"]))
        draft.unlink()
    summary = {name: network.about[name] for name in ("game", "seed", "games", "minutes", "curve")}
    files = [str(file) for file in (out, picture) if file.exists()]
    return {**summary, "rules": rules.resolved, "against": network.about["trial"], "files": files}


def _finished(trainer: Trainer[Any], lessons: Lessons, network: Stored, rivals: list[Player], threads: int) -> Stored:
    """Return the network with its curve's last point added, and a trial on fresh deals against the best rival."""
    about, rules, learned = network.about, lessons.rule_sets[0][0], trainer.playing(network)
    seconds, seed = min(_CHECK_SHARE * 60 * about["minutes"], _LONGEST_TRIAL), fresh_seed(about["seed"], "trial")
    last = evaluate(learned, rivals[0], rules, about["seed"], seconds / _CURVE_POINTS, threads)
    curve = [*about["curve"], {"minutes": about["minutes"], **dataclasses.asdict(last)}]
    final = dataclasses.asdict(evaluate(learned, rivals[-1], rules, seed, seconds, threads))
    return dataclasses.replace(network, about={**about, "curve": curve, "trial": final})
