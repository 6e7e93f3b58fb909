"""Older manifests and saved games, brought up to date as they are read. Older networks are read by their bots.

A key that was added with a default needs nothing here, since `stored.structured` supplies the default.
"""

import json
import re
from collections.abc import Collection
from typing import Any

from playtest.simulator.files.text_files import toml_line

Json = dict[str, Any]


def upgraded_manifest(manifest: Json) -> Json:
    """Add what the first manifests lack: remarks on files, the bots' titles and check, and attached files' names."""

    def part_of(stored: Json) -> Json:
        strategies = [{**each, "title": each.get("title", each["name"])} for each in stored["strategies"]]
        sections = [{**each, "attached": each.get("attached", [])} for each in stored["sections"]]
        defaults = {"remarks": [], "bot_check": {"passed": None, "rivals": []}, "doubt": ""}
        added = {key: stored.get(key, default) for key, default in defaults.items()}
        return {**stored, **added, "strategies": strategies, "sections": sections}

    return {**manifest, "games": [part_of(part) for part in manifest["games"]]}


def _mended_rules(text: str, keys: Collection[str]) -> str:
    """Rewrite the rules of a format 1 saved game as valid TOML, keeping only the given keys.

    Format 1 wrote a key or a comment as it stood, even where TOML could not hold it. Its values are JSON.
    """
    settings = re.findall(r"(?m)^([^#\n=]+) = (.+)$", text.partition("\n[targets]\n")[0])
    try:
        return "\n".join(toml_line(key, json.loads(value)) for key, value in settings if key in keys)
    except ValueError:
        return text


def upgraded_saved_game(content: Json, version: int, options: Collection[str]) -> Json:
    """Return a saved game in today's layout. One of format 1 did not keep its sources, so they become None."""
    if version > 1:
        return content
    files = content.get("files")
    if isinstance(files, dict) and isinstance(files.get("rules.toml"), str):
        files = {**files, "rules.toml": _mended_rules(files["rules.toml"], {*options, "deck"})}
    return {**content, "files": files, "sources": None}
