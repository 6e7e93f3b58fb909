"""Reading a user's bot for all its faults at once. numba would name only the first, and in its own terms."""

import ast
import types
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.simulator.errors import suggest
from playtest.simulator.files.definitions import definition_of
from playtest.simulator.files.user_code import is_users

Known = np.dtype | None
"""This is the type of a value that comes from the bot's arguments. Anything else is not followed."""

_READ_ONLY_IN_A_LOOP = ("any", "all", "sum", "min", "max", "next", "sorted", "list", "set")
_CONSTRUCTS: dict[type, str] = {
    ast.JoinedStr: "an f-string cannot be compiled: compare with a word from the top of the file",
    ast.SetComp: "a set comprehension cannot be compiled: use a list",
    ast.Import: "an import inside a function cannot be compiled: move it to the top of the file",
    ast.ImportFrom: "an import inside a function cannot be compiled: move it to the top of the file",
}


@dataclass
class BotFaults:
    mistakes: list[str] = field(default_factory=list)
    """These lines would fail, or be always false, as Python too."""
    slowing: list[str] = field(default_factory=list)
    """These lines are sound Python, but are likely reasons for which numba refuses the bot."""
    compares_with_text: bool = False
    """numba accepts that, so it must be refused even in a bot that compiles."""
    followed: set[object] = field(default_factory=set)


def _item_of(kind: Known) -> Known:
    if kind is None or not kind.shape:
        return None
    return np.dtype((kind.base, kind.shape[1:])) if kind.shape[1:] else kind.base


def _is_number(kind: Known) -> bool:
    return kind is not None and not kind.shape and not kind.names


def _fields_of(kind: Known) -> tuple[str, ...]:
    return kind.names or () if kind is not None else ()


class _Reader:
    """A reader follows the types of one function's arguments through its variables."""

    def __init__(self, function: types.FunctionType, variables: dict[str, Known], faults: BotFaults) -> None:
        self._function, self._variables, self._faults = function, variables, faults

    def _note(self, found: list[str], node: Any, text: str) -> None:
        found.append(
            f"{self._function.__code__.co_filename}, line {node.lineno}: {text.rstrip('.')}.".replace("?.", "?")
        )

    def _attribute(self, node: ast.Attribute) -> Known:
        owner, name, text = self.read(node.value), node.attr, ast.unparse(node.value)[:40]
        if owner is None or name in _fields_of(owner):
            return None if owner is None else owner[name]
        if owner.names and not hasattr(np.void, name):
            self._note(self._faults.mistakes, node, f"{text} has no '{name}': {suggest(name, owner.names)}")
        elif owner.shape and not hasattr(np.ndarray, name):
            cure = f"say which, as in {text}[view.seat].{name}" if name in _fields_of(owner.base) else "use a loop"
            self._note(self._faults.mistakes, node, f"{text} is an array, which has no '{name}': {cure}")
        elif _is_number(owner) and not (hasattr(int, name) or hasattr(float, name)):
            cure = f"if it is a card, look it up, as in view.cards[{text}].{name}"
            self._note(self._faults.mistakes, node, f"{text} is only a number, which has no '{name}': {cure}")
        return None

    def _items(self, node: ast.expr) -> Known:
        kind, text = self.read(node), ast.unparse(node)[:40]
        if "seen" in _fields_of(kind):
            cure = f"its size is {text}.count, and the cards that you know are {text}.cards[: {text}.seen]"
            self._note(self._faults.mistakes, node, f"{text} is a pile, not a list: {cure}")
        elif "entries" in _fields_of(kind):
            self._note(self._faults.mistakes, node, f"{text} is not a list: read {text}.entries[: {text}.count]")
        return _item_of(kind)

    def _bind(self, target: ast.expr, kind: Known) -> None:
        """A name that is set in several ways is not followed, since any of them may be the one that holds."""
        for each in ast.walk(target):
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
                own = kind if each is target else None
                is_alike = each.id not in self._variables or str(self._variables[each.id]) == str(own)
                self._variables[each.id] = own if is_alike else None

    def _loop(self, target: ast.expr, source: ast.expr) -> None:
        is_numbered = isinstance(source, ast.Call) and ast.unparse(source.func) == "enumerate" and source.args
        if isinstance(source, ast.Call) and is_numbered and isinstance(target, ast.Tuple) and len(target.elts) == 2:
            self._bind(target.elts[0], None)
            target, source = target.elts[1], source.args[0]
        self._bind(target, self._items(source))

    def _comparison(self, node: ast.Compare) -> None:
        sides = [node.left, *node.comparators]
        if any([_is_number(self.read(each)) for each in sides]):  # noqa: C419 - every side must be read
            listed = [part for each in sides for part in getattr(each, "elts", [each])]
            for text in (
                each.value for each in listed if isinstance(each, ast.Constant) and isinstance(each.value, str)
            ):
                self._faults.compares_with_text = True
                cure = f"put a name for word({text!r}) at the top of the file, and compare with that"
                self._note(self._faults.mistakes, node, f"a bot gets numbers, which never equal {text!r}: {cure}")

    def _call(self, node: ast.Call) -> None:
        name, called = ast.unparse(node.func), self._function.__globals__.get(ast.unparse(node.func))
        self.read(node.func)
        kinds = [self._items(each) if name == "len" else self.read(each) for each in node.args]
        for each in node.keywords:
            self.read(each.value)
        if isinstance(called, types.FunctionType) and is_users(called.__code__.co_filename):
            _read(called, kinds, self._faults)
        elif name == "word":
            self._note(
                self._faults.slowing, node, "word() cannot be compiled here: name its result at the top of the file"
            )
        elif name == "print":
            self._note(self._faults.slowing, node, "print() cannot be compiled: remove it, and read a replay")
        elif name in ("min", "max") and node.keywords:
            self._note(self._faults.slowing, node, f"{name}() with a key or a default cannot be compiled: write a loop")
        elif name in _READ_ONLY_IN_A_LOOP and any(isinstance(each, ast.GeneratorExp) for each in node.args):
            self._note(self._faults.slowing, node, f"{name}() of a generator cannot be compiled: write a loop")

    def _name(self, node: ast.Name) -> Known:
        is_outside = node.id not in self._function.__code__.co_varnames
        if is_outside and isinstance(self._function.__globals__.get(node.id), list | dict | set):
            self._note(self._faults.slowing, node, f"{node.id} cannot be compiled: make it a tuple, or a numpy array")
        return self._variables.get(node.id)

    def read(self, node: ast.AST) -> Known:
        match node:
            case ast.Name():
                return self._name(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                owner = self.read(node.value)
                self.read(node.slice)
                if isinstance(node.slice, ast.Tuple | ast.Compare | ast.List):  # numpy's other ways to index
                    return None
                return owner if isinstance(node.slice, ast.Slice) else _item_of(owner)
            case ast.Assign():
                kind = self.read(node.value)
                for target in node.targets:
                    self._bind(target, kind)
            case ast.For():
                self._loop(node.target, node.iter)
                self._read_all([*node.body, *node.orelse])
            case ast.ListComp() | ast.GeneratorExp():
                inner = _Reader(self._function, dict(self._variables), self._faults)
                for clause in node.generators:
                    inner._loop(clause.target, clause.iter)
                    inner._read_all(clause.ifs)
                inner.read(node.elt)
            case ast.Compare():
                self._comparison(node)
            case ast.Call():
                self._call(node)
            case ast.Try() | ast.Lambda() | ast.FunctionDef() | ast.DictComp():  # a bot may be trying what a view has
                pass
            case _ if type(node) in _CONSTRUCTS:
                self._note(self._faults.slowing, node, _CONSTRUCTS[type(node)])
            case _:
                self._read_all(list(ast.iter_child_nodes(node)))
        return None

    def _read_all(self, nodes: Sequence[ast.AST]) -> None:
        for each in nodes:
            self.read(each)


def _read(function: types.FunctionType, kinds: Sequence[Known], faults: BotFaults) -> None:
    if (function, *map(str, kinds)) in faults.followed or not (node := definition_of(function)):
        return
    faults.followed.add((function, *map(str, kinds)))
    if not {"hasattr", "getattr"} & set(function.__code__.co_names):
        variables = dict(zip((each.arg for each in node.args.args), kinds, strict=False))
        _Reader(function, variables, faults)._read_all(node.body)


def faults_of(function: Any, view: np.dtype, choice: np.dtype, bot: np.dtype) -> BotFaults:
    faults, function = BotFaults(), getattr(function, "py_func", function)
    if isinstance(function, types.FunctionType):
        _read(function, [view, np.dtype((choice, (1,))), bot], faults)
    return faults
