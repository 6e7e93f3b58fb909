"""What `show` lists, as tables."""

from pathlib import Path
from typing import Any

from playtest.reports.studies import all_studies
from playtest.simulator.files.user_code import import_file
from playtest.simulator.model.registry import find_game, game_names, shelf
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import load_recipe
from playtest.strategies.roster import roster_of

Tables = dict[str, list[dict[str, Any]]]


def _on_the_shelf(name: str, path: Path) -> dict[str, Any]:
    """Describe a game from its file alone, since loading it would compile it."""
    module = import_file(path).module
    counts = module.game.written.counts
    players = f"{counts[0]} to {counts[-1]}" if counts[1:] else str(counts[0])
    return {"name": name, "players": players, "about": str(module.__doc__).partition("\n")[0]}


def describe_games() -> Tables:
    games = map(find_game, game_names())
    return {
        "games": [
            {"name": game.name, "title": game.title, "players": game.option_by_name["players"].allowed}
            for game in games
        ],
        "shelf": [_on_the_shelf(*each) for each in shelf().items()],
    }


def describe_game(rules: Rules) -> Tables:
    game, roster = rules.game, roster_of(rules.game)
    options = game.option_by_name.values()
    tables: Tables = {
        "options": [
            {"name": each.name, "value": rules.values[each.name], "allowed": each.allowed, "meaning": each.meaning}
            for each in options
        ],
        "strategies": [
            {"name": each.name, "default": each.name == roster.default, "description": each.description}
            for each in roster.strategies
        ],
        "habits": [
            {"weight": f"{name}={word}", "meaning": text}
            for name, habit in roster.habits.items()
            for word, text in habit.words.items()
        ],
        "decisions": [{"name": each.name, "meaning": each.meaning} for each in game.decisions],
        "studies": [{"name": each.name, "question": each.summary} for each in all_studies(game).values()],
    }
    if game.deck:
        cards = zip(rules.deck_rows(), rules.deck, strict=True)
        shown = ("id", "name", "cost", "type", "copies")
        tables["cards"] = [
            {**{key: row[key] for key in shown if key in row}, "text": game.deck.card_text(card)} for row, card in cards
        ]
        tables["effects"] = [{"name": name, "meaning": text} for name, text in game.deck.effects.items()]
        tables["words"] = [{"column": name, "words": ", ".join(words)} for name, words in game.deck.words.items()]
    return {name: rows for name, rows in tables.items() if rows}


def describe_strategy(rules: Rules, spec: str) -> Tables:
    recipe = load_recipe(rules.game, spec)
    return {
        "weights": [
            {"name": name, "value": recipe.values[name], "meaning": each.meaning}
            for name, each in recipe.adjustable.items()
        ]
    }
