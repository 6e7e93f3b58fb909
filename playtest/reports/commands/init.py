"""The files that `init` writes."""

from pathlib import Path

from playtest.reports.output.destination import named_file, refuse_to_replace
from playtest.simulator.errors import InputError
from playtest.simulator.files.atomic import refuse_if_in_use, write_text
from playtest.simulator.model.rule_files import rules_files
from playtest.simulator.model.rules import Rules
from playtest.strategies.roster import roster_of


def write_starter_files(rules: Rules, folder: Path, overwrite: bool) -> list[Path]:
    named_file(folder, kinds=())
    files = rules_files(rules, "rules.toml", "deck.csv" if rules.game.deck else None)
    if starter := roster_of(rules.game).starter:
        files["my_bot.py"] = starter.read_text("utf-8")
    for name in files:
        refuse_to_replace(folder / name, overwrite)
    refuse_if_in_use(folder / name for name in files)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder} ({error.strerror}): choose another --out.") from None
    for name, text in files.items():
        write_text(folder / name, text)
    return [folder / name for name in files]
