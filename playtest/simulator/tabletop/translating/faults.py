"""Finding all the faults of some rules at once, and saying how to get round each."""

import ast
from collections.abc import Iterator, Sequence

from playtest.simulator.tabletop.translating.kinds import Consequence, Untranslatable

_CONSTRUCTS: dict[type, tuple[str, str]] = {
    ast.Lambda: ("a lambda inside a function, except as a key,", "move it to the top of the file"),
    ast.FunctionDef: ("a function inside a function", "move it to the top of the file, and pass it what it needs"),
    ast.ClassDef: ("a class inside a function", "move it to the top of the file"),
    ast.Import: ("an import inside a function", "move it to the top of the file"),
    ast.ImportFrom: ("an import inside a function", "move it to the top of the file"),
    ast.Starred: ("a * before an argument", "unpack it into names first, as in a, b = pair"),
    ast.Try: ("try", "test with if beforehand"),
    ast.Yield: ("yield, except as a line of its own,", "gather the items in a list, and return that"),
    ast.Delete: ("del of a name", "leave it out"),
    ast.MatchClass: ("a class as a pattern", "compare its fields with if"),
    ast.MatchSequence: ("a list as a pattern", "unpack it, and compare with if"),
}
_IN_PLACE_OF = {
    "print": "remove it, and read a replay",
    "str": "keep the value as it is, or put it in a tuple",
    "map": "write a comprehension",
    "filter": "write a comprehension",
    "isinstance": "keep each name to one kind of thing",
    "type": "keep each name to one kind of thing",
    "setattr": "choose between the fields with if",
    "pow": "use **",
    "float": "multiply by 1.0",
    "deque": "use a list",
    "copy": "use list(...), set(...) or dict(...)",
    "deepcopy": "use list(...), set(...) or dict(...)",
}
_BEFORE_ITS_CODE = " (in "
_WRITE_IT_OUT = "write it out with for, if and the functions that the reference lists"


def _shortened(node: ast.AST) -> str:
    text = ast.unparse(node).splitlines()[0]
    return text if len(text) <= 50 else f"{text[:47]}..."


def with_its_code(text: str, node: ast.expr) -> str:
    """Add to a problem's text the part of the line that it is about, unless it names that already."""
    is_named = _shortened(node) in text or (isinstance(node, ast.Call) and f"{ast.unparse(node.func)}(" in text)
    return text if is_named else f"{text}{_BEFORE_ITS_CODE}{_shortened(node)})"


def not_compiled(node: ast.AST) -> Untranslatable:
    construct, cure = _CONSTRUCTS.get(type(node)) or (f"'{_shortened(node)}'", _WRITE_IT_OUT)
    return Untranslatable(f"{construct} cannot be compiled: {cure}")


def function_not_compiled(name: str) -> Untranslatable:
    return Untranslatable(f"{name}() cannot be compiled: {_IN_PLACE_OF.get(name.rpartition('.')[2], _WRITE_IT_OUT)}")


def method_not_compiled(name: str, owner: object) -> Untranslatable:
    return Untranslatable(f".{name}() of {owner} cannot be compiled: {_WRITE_IT_OUT}")


def parts_that_stand_alone(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the expressions just within a node that can be translated without it, to find further faults in them."""
    if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        yield node.generators[0].iter
        return
    for part in () if isinstance(node, ast.Lambda | ast.FunctionDef | ast.ClassDef) else ast.iter_child_nodes(node):
        is_called = isinstance(node, ast.Call) and part is node.func and isinstance(part, ast.Attribute)
        is_only_a_holder = isinstance(part, ast.keyword | ast.Starred | ast.Slice | ast.FormattedValue | ast.BoolOp)
        is_whole_only_in_place = isinstance(part, ast.Lambda | ast.GeneratorExp | ast.Tuple | ast.List)
        if is_called or is_only_a_holder or is_whole_only_in_place:
            yield from parts_that_stand_alone(part)
        elif isinstance(part, ast.expr) and not (isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)):
            yield part


def worth_telling(problems: Sequence[Untranslatable]) -> list[Untranslatable]:
    """Return each problem once, in the order of the lines, and without those that only follow from others."""
    causes = [each for each in problems if not isinstance(each, Consequence)] or problems[:1]
    distinct: dict[tuple[str, str], Untranslatable] = {}
    for each in causes:
        fault, _, _ = str(each).partition(_BEFORE_ITS_CODE)
        distinct.setdefault((each.place, fault), each)

    def position(problem: Untranslatable) -> tuple[str, int]:
        file, _, line = problem.place.rpartition(", line ")
        return file, int(line or 0)

    return sorted(distinct.values(), key=position)
