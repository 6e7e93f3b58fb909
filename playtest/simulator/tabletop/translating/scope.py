"""What is known while one function is being translated, and what all the functions of a game share."""

import ast
import builtins
import contextlib
import dataclasses
import types
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from playtest.simulator.errors import suggest
from playtest.simulator.jit.fingerprint import values_in_cells
from playtest.simulator.tabletop.translating import library
from playtest.simulator.tabletop.translating.constants import Constants
from playtest.simulator.tabletop.translating.inference import Inference
from playtest.simulator.tabletop.translating.kinds import (
    CONTAINERS,
    NEVER_FILLED,
    PLAIN_VALUES,
    READ_ONCE,
    UNKNOWN,
    Consequence,
    Is,
    Kind,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    joined,
)
from playtest.simulator.tabletop.writing.deck import Deck
from playtest.simulator.tabletop.writing.layout import Layout
from playtest.simulator.tabletop.writing.objects import lacks
from playtest.simulator.tabletop.writing.vocabulary import Query


def assigning(name: str, code: str) -> str:
    """Return an expression that assigns to `name`. numba loses the value of := unless it comes from a branch."""
    return f"({name} := ({code} if ALWAYS else 0))"


def temporary(role: str, node: Any) -> str:
    """Return a name for a temporary variable that belongs to this one node of the author's function."""
    return f"{role}{node.lineno}_{node.col_offset}_{node.end_lineno}_{node.end_col_offset}"


@dataclass
class Traits:
    """The translator notes here what it sees the rules do."""

    remarks: dict[str, None] = field(default_factory=dict)
    templates: dict[str, None] = field(default_factory=dict)
    """Questions are made from these by f-strings."""
    columns_read: set[str] = field(default_factory=set)
    reads_turn: bool = False
    asks_secretly: bool = False


@dataclass(frozen=True)
class TranslatedFunction:
    """This describes one of the author's functions, as translated for particular kinds of argument."""

    name: str
    returns: Kind
    acts: bool
    problems: tuple[Untranslatable, ...] = ()


@dataclass
class Program:
    layout: Layout
    deck: Deck
    constants: Constants
    evaluate: Callable[["Scope", ast.expr], Value]
    call_helper: Callable[["Program", types.FunctionType, Sequence[Value]], Value]
    functions: dict[str, str] = field(default_factory=dict)
    """This holds the source of each translated function, by its name."""
    helpers: dict[tuple[Any, ...], TranslatedFunction | Untranslatable | None] = field(default_factory=dict)
    """This holds each translation or why it failed, by the function and its arguments' kinds. None is under way."""
    calling_themselves: set[tuple[Any, ...]] = field(default_factory=set)
    queries: list[Query] = field(default_factory=list)
    """The rules ask these of words."""
    problems: list[Untranslatable] = field(default_factory=list)
    """These have been found in the function that is being translated, and in those that it calls."""
    misdeclared: frozenset[str] = frozenset()
    """These fields and columns are missing, because of faults that have been told already."""
    traits: Traits = field(default_factory=Traits)
    actions: int = 0
    """This count rises whenever something is translated that changes the state, a list or a variable."""

    def define(self, parameters: Iterable[str], body: Sequence[str]) -> str:
        """Add a function, unless it is already there, and return its name."""
        text = "\n    ".join([f"({', '.join(['core', *parameters])}):", *body])
        name = next((name for name, each in self.functions.items() if each == text), f"rule_{len(self.functions)}")
        self.functions[name] = text
        return name

    def lacking(self, owner: str, name: str, known: Iterable[str]) -> Untranslatable:
        return (Consequence if name in self.misdeclared else RulesMistake)(lacks(owner, name, known))

    def fixed(self, value: Any) -> Value:
        return self.constants.fixed(value)

    @contextlib.contextmanager
    def unnoticed(self) -> Iterator[None]:
        """Leave out of the count of actions what is translated in the block, as it changes only something new."""
        before = self.actions
        yield
        self.actions = before

    @property
    def inference(self) -> Inference:
        return self.constants.inference


@dataclass
class Scope:
    program: Program
    function: types.FunctionType
    variables: dict[str, Kind]
    given: tuple[Kind, ...]
    """The function is being translated for arguments of these kinds."""
    only_looped: frozenset[str] = frozenset()
    """Only loops set these names, so each loop may use one for a kind of its own."""
    clashes: dict[str, Untranslatable] = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)
    """The statements that set these names could not be translated."""
    returns: Kind = UNKNOWN
    yields: Kind = UNKNOWN
    takes_any_order: bool = False
    """What comes of the loops here does not depend on their order, so they may go through a set."""
    goes_through_a_set: bool = False
    run_of: str = ""
    """If this is set, the variable of that name stands for a run of one card's copies."""

    @property
    def is_in_library(self) -> bool:
        return self.function.__module__ == library.__name__

    def call_library(self, function: Any, *arguments: Value) -> Value:
        if function in library.CHANGING:
            return self.program.call_helper(self.program, function, arguments)
        with self.program.unnoticed():
            return self.program.call_helper(self.program, function, arguments)

    def made_at(self, node: ast.AST, kind: Kind, role: str = "") -> Kind:
        """Return the kind of a container that this node makes, allowing for all that is later put in it."""
        place = self.function, self.given, temporary(role, node), kind.what
        return self.program.inference.made_at(place, kind)

    def with_a_site(self, node: ast.AST, value: Value) -> Value:
        """Return the value. If it is a new container that can change, this node is noted as where it was made."""
        kind = value.kind
        if kind.what not in CONTAINERS or kind.form != ListForm.LIST or kind.sites or value.constant is not None:
            return value
        return dataclasses.replace(value, kind=self.made_at(node, kind))

    def value(self, node: ast.expr) -> Value:
        return self.program.evaluate(self, node)

    def test(self, node: ast.expr) -> str:
        """Return code for an expression's truth. Here the two sides of `and` or `or` may be of any kinds."""
        if isinstance(node, ast.BoolOp):
            return f"({(' and ' if isinstance(node.op, ast.And) else ' or ').join(map(self.test, node.values))})"
        return self.value(node).truth

    def place(self, node: ast.stmt | ast.expr) -> str:
        """Return the author's file and line. There is none in the library, so a fault there is put on its caller."""
        return "" if self.is_in_library else f"{self.function.__code__.co_filename}, line {node.lineno}"

    def bind(self, name: str, kind: Kind) -> str:
        """Note that a variable is given a value of this kind, and return its name in the translation."""
        if kind.what == Is.OUTSIDE:
            raise Untranslatable(f"{name} is given something that cannot be compiled: {PLAIN_VALUES}")
        if kind.is_iterator:
            raise Untranslatable(READ_ONCE)
        try:
            self.variables[name] = kind if name in self.only_looped else joined(self.variables.get(name, UNKNOWN), kind)
        except Untranslatable as clash:
            self.clashes[name] = clash
            raise
        return f"v_{name}"

    def setting(self, name: str, value: Value) -> tuple[str, str]:
        """Return the code for the left and right sides of an assignment to a variable."""
        return self.bind(name, value.kind), value.code_as(self.variables[name])

    def kept(self, node: ast.AST, value: Value, role: str = "kept") -> tuple[Value, Value]:
        """Return a value for the first use, which works it out and keeps it, and another for any later use."""
        if value.constant is not None:
            return value, value
        name = temporary(role, node)
        return Value(assigning(name, value.code), value.kind, acts=value.acts), Value(name, value.kind)

    def in_turn(self, node: ast.AST, values: Sequence[Value], role: str = "part") -> tuple[list[str], list[Value]]:
        """Return code that works the values out from first to last, and what then stands for each.

        The caller may read them in any order, and as late as Python would. That needs no code if none of them acts.
        """
        if not any(each.acts for each in values):
            return [], list(values)
        for at, each in enumerate(values):
            if each.kind.is_iterator and any(later.constant is None for later in values[at + 1 :]):
                raise Untranslatable(READ_ONCE)
        uses = [self.kept(node, each, f"{role}{at}_") for at, each in enumerate(values)]
        return [first.code for first, later in uses if first is not later], [later for _, later in uses]

    def named(self, name: str) -> Value:
        if name in self.clashes:
            raise Consequence(str(self.clashes[name]))
        if name in self.failed and self.variables.get(name, UNKNOWN).what in (Is.UNKNOWN, Is.NONE):
            raise Consequence(NEVER_FILLED)
        if name in self.variables:
            return Value(f"once_set(v_{name})", self.variables[name])
        code = self.function.__code__
        if name in (*code.co_varnames, *code.co_cellvars):
            return Value(f"v_{name}", UNKNOWN)
        outer = dict(zip(code.co_freevars, values_in_cells(self.function), strict=True))
        known = {**vars(builtins), **self.function.__globals__, **outer}
        if name not in known:
            near = suggest(name, [*code.co_varnames, *self.function.__globals__, *self.program.layout.by_name])
            hint = f"write s.{name}" if name in self.program.layout.by_name else f"import it, or {near.rstrip('.')}"
            raise RulesMistake(f"nothing is named '{name}': {hint}")
        return self.program.fixed(known[name])
