"""Finding the text of a user's function."""

import ast
import functools
import types
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import read_text


@functools.lru_cache(maxsize=8)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


def _as_a_definition(code: types.CodeType, lambdas: Sequence[ast.Lambda]) -> ast.FunctionDef | None:
    """Find a lambda's text, and write it as a def. It is the innermost whose body covers all of its instructions."""
    on_its_line = [each for each in lambdas if each.lineno == code.co_firstlineno and code.co_name == "<lambda>"]
    starts = {(line, column) for line, _, column, end in code.co_positions() if line and end}
    starts -= {(each.lineno, each.col_offset) for each in on_its_line}  # where some Pythons put the return

    def covers(body: Any) -> bool:
        return all((body.lineno, body.col_offset) <= each < (body.end_lineno, body.end_col_offset) for each in starts)

    found = [each for each in on_its_line if covers(each.body)]
    if not found or (found[1:] and not starts):
        return None
    node = max(found, key=lambda each: each.col_offset)
    definition = ast.parse("def function(): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.args, definition.body = node.args, [ast.copy_location(ast.Return(node.body), node.body)]
    return ast.copy_location(definition, node)


def definition_of(function: types.FunctionType) -> ast.FunctionDef | None:
    """Return the text of a function as a syntax tree, or None if it is in no file."""
    code = function.__code__
    try:
        nodes = list(ast.walk(_parsed(read_text(Path(code.co_filename)))))
    except (InputError, SyntaxError):
        nodes = []
    if found := _as_a_definition(code, [node for node in nodes if isinstance(node, ast.Lambda)]):
        return found
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first == code.co_firstlineno:
                return node
    return None
