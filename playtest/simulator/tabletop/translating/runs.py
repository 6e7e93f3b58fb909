"""Going through a pile by runs of one card's copies, where the rules cannot tell the copies apart.

A supply of hundreds of cards has only a few kinds. `piles.next_run` says how many cards can be taken together.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.simulator.tabletop.translating.kinds import Is
from playtest.simulator.tabletop.translating.loops import counted, indented, reversed_by
from playtest.simulator.tabletop.translating.scope import Scope

APPEND_ALL = "piles.append_run(core, made, pile, first, step, copies)"


def _reads_only_columns(scope: Scope, card: str, node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == card:
        return node.attr in scope.program.layout.card_columns
    if isinstance(node, ast.Name):
        return node.id != card
    return all(_reads_only_columns(scope, card, each) for each in ast.iter_child_nodes(node))


def is_alike(scope: Scope, node: ast.expr) -> bool:
    """Say whether this is a walk by runs, in which an expression has one value for all the cards of a run."""
    return bool(scope.run_of) and _reads_only_columns(scope, scope.run_of, node)


def is_the_card(scope: Scope, node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == scope.run_of


def take_the_last(scope: Scope) -> str:
    """Return the line that turns the walk's card from the first of its run into the last."""
    return f"v_{scope.run_of} = piles.card_at(core, pile, first + step * (copies - 1))"


@dataclass(frozen=True)
class RunWalk:
    card: str
    pile: str
    is_backwards: bool

    def around(self, scope: Scope, body: Sequence[str]) -> list[str]:
        """Return the whole loop. Its body may read `copies`, and the card is the first of them that it meets."""
        step, first = (-1, "count - 1 - passed") if self.is_backwards else (1, "passed")
        start = [
            f"first = {first}",
            "run_kind, copies = piles.next_run(core, pile, first, run_kind, step)",
            f"v_{self.card} = piles.card_at(core, pile, first)",
            "passed += copies",
        ]
        head = [f"pile, step, passed, run_kind = {self.pile}, {step}, 0, NONE", "count = piles.size(core, pile)"]
        return [*head, "while passed < count:", *indented([*start, *body]), *counted(scope, "count")]


def walk_through(scope: Scope, clause: ast.comprehension) -> RunWalk | None:
    """Return the walk for a clause that goes up or down a pile and tests only its cards' columns, or else None."""
    source, card = clause.iter, clause.target
    if not (isinstance(card, ast.Name) and all(_reads_only_columns(scope, card.id, test) for test in clause.ifs)):
        return None
    reversed_source = reversed_by(scope, source)
    source = reversed_source or source
    if not isinstance(source, ast.Attribute):  # only a pile that the seats share can lie in runs
        return None
    value = scope.value(source)
    return RunWalk(card.id, value.pile, bool(reversed_source)) if value.kind.what == Is.PILE else None
