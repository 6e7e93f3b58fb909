"""What the rules can do with a word's text."""

from collections.abc import Sequence

from playtest.simulator.tabletop.translating import library
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    NUMBER,
    Is,
    Kind,
    ListForm,
    Untranslatable,
    Value,
    list_of,
    tuple_of,
)
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import copied
from playtest.simulator.tabletop.writing import vocabulary
from playtest.simulator.tabletop.writing.vocabulary import Query

_WORD = Kind(Is.WORD)
_GIVES = {
    **dict.fromkeys(("startswith", "endswith", "isdigit", "isalpha", "islower", "isupper"), FLAG),
    **dict.fromkeys(("count", "find", "index"), NUMBER),
    **dict.fromkeys(("lower", "upper", "casefold", "title", "capitalize", "replace"), _WORD),
    **dict.fromkeys(("strip", "lstrip", "rstrip", "removeprefix", "removesuffix"), _WORD),
    **dict.fromkeys(("split", "rsplit"), list_of(_WORD)),
    **dict.fromkeys(("partition", "rpartition"), tuple_of([_WORD] * 3)),
}


def asked(scope: Scope, text: Value, query: Query, gives: Kind) -> Value:
    queries = scope.program.queries
    if query not in queries:
        queries.append(query)
    return Value(f"words.answer(core, {queries.index(query)}, {text.needs(Is.WORD).code})", gives)


def text_method(scope: Scope, text: Value, name: str, arguments: Sequence[Value]) -> Value:
    if name not in _GIVES:
        raise Untranslatable(f".{name}() of a word cannot be compiled: put what it gives in a column of the sheet")
    if any(not isinstance(each.constant, str | int | tuple) for each in arguments):
        raise Untranslatable(f".{name}() of a word compiles only with fixed arguments: test with == or in")
    query = Query(name, tuple(each.constant for each in arguments))
    query.of("")  # which raises if the arguments are wrong
    answer = asked(scope, text, query, _GIVES[name])
    return copied(answer) if answer.kind == list_of(_WORD) else answer


def text_contains(scope: Scope, text: Value, part: Value) -> Value:
    if isinstance(part.constant, str):
        return asked(scope, text, Query("__contains__", (str(part.constant),)), FLAG)
    letters = [asked(scope, each, Query(vocabulary.LETTERS), list_of(NUMBER, ListForm.TUPLE)) for each in (text, part)]
    return scope.call_library(library.holds_a_run, *letters)
