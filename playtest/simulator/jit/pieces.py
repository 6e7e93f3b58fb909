"""The private back end's unit of work: the unoptimised LLVM code of one function, for one mix of argument types.

numba takes far longer to make a piece than LLVM takes to read it, so each is kept in the cache. After an edit, only the
functions that changed are made again, with those that call them.
"""

import hashlib
import itertools
import pickle
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

from playtest.simulator.jit import cache, machine_code
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.jit.lane_intrinsics import LanesType
from playtest.simulator.jit.optimiser import has_dynamic_globals

_PLAIN_TYPES = (types.Number, types.Boolean, types.NoneType, types.SliceType, types.Record, types.Array, LanesType)
_NUMBAS_PREFIX = "_ZN"
_LONGEST_NAME = 24


class PieceLibrary(JITCodeLibrary):
    """A library that holds one function's LLVM code and lists what it calls. It never becomes machine code alone."""

    _shared_module: Any
    _final_module: Any
    _linking_libraries: list[Any]
    stored_as = ""
    """This is its key in the cache, if it is there."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        # Reached only when numba's own dispatcher compiles a caller, which needs the callees linked in.
        if self._shared_module is None:
            self._shared_module = linked(self._final_module.clone(), self._linking_libraries)
            for function in self._shared_module.functions:
                if not function.is_declaration and function.linkage == llvm.Linkage.external:
                    function.linkage = "linkonce_odr"
        return self._shared_module


class RareLibrary(PieceLibrary):
    """This marks its function cold, so that callers keep their registers and a straight line for the usual path."""

    def add_ir_module(self, module: Any) -> None:
        # Once it is parsed, llvmlite 0.45 would put the attribute on the function's result.
        for function in module.functions:
            if function.blocks and not function.linkage:  # numba's helpers have a linkage
                function.attributes.add("cold")
        super().add_ir_module(module)


@dataclass(frozen=True)
class Piece:
    name: str
    """The function has this name in the LLVM code."""
    returns: Any
    library: PieceLibrary


_lasting: dict[str, Piece] = {}
_numbers = itertools.count()


def linked(module: Any, libraries: Sequence[PieceLibrary]) -> Any:
    """Link each library in after all of its callers: LLVM drops a shared definition that nothing refers to yet."""
    callees_first: dict[PieceLibrary, None] = {}

    def visit(library: PieceLibrary) -> None:
        if library not in callees_first:
            for callee in library._linking_libraries:
                visit(callee)
            callees_first[library] = None

    for library in libraries:
        visit(library)
    for library in reversed(callees_first):
        module.link_in(library._final_module, preserve=True)
    return module


def _is_plain(kind: Any) -> bool:
    """Say whether a type's name says all that there is to know of it, in any process."""
    if isinstance(kind, types.Optional):
        return _is_plain(kind.type)
    if isinstance(kind, types.BaseAnonymousTuple):
        return all(map(_is_plain, kind))
    return isinstance(kind, _PLAIN_TYPES)


def key_of(name: str, fingerprint: Fingerprint, kinds: Sequence[Any]) -> str:
    """Return the key under which a piece may be stored, or "" if it depends on anything that a key cannot show."""
    if not fingerprint.complete or fingerprint.has_jitted or not all(map(_is_plain, kinds)):
        return ""
    made_of = repr((fingerprint.digest, [kind.name for kind in kinds], machine_code.toolchain()))
    for_a_profiler = re.sub(r"\W", "", name, flags=re.ASCII)[:_LONGEST_NAME]
    return f"piece_{for_a_profiler}_{hashlib.sha256(made_of.encode()).hexdigest()[:32]}"


def stored(key: str) -> Piece | None:
    """Return the piece with this key, if the cache has it and all that it calls."""
    if key not in _lasting:
        content = cache.load(key)
        if not content:
            return None
        returns, callee_keys, bitcode = pickle.loads(content)
        callees = [stored(each) for each in callee_keys]
        if not all(callees):
            return None
        library = PieceLibrary(cpu_target.target_context.codegen(), key)
        library._final_module, library.stored_as = llvm.parse_bitcode(bitcode), key
        library._linking_libraries = [each.library for each in callees if each]
        library.finalize()
        _lasting[key] = Piece(key, returns, library)
    return _lasting[key]


def _make_self_contained(library: PieceLibrary, old_name: str, name: str) -> None:
    """Rename a library's function, and give it its own copies of numba's helpers.

    numba numbers its names from 1 in each process, so those in two pieces may be alike and yet mean different things.
    """
    module, called = library._final_module, list(dict.fromkeys(library._linking_libraries))
    module.get_function(old_name).name = name
    for helper in called:
        if not isinstance(helper, PieceLibrary):
            module.link_in(helper._get_module_for_linking(), preserve=True)
    for each in (*module.functions, *module.global_variables):
        if each.name.startswith(_NUMBAS_PREFIX) and not each.is_declaration:
            each.linkage = "internal"
    library._linking_libraries = [each for each in called if isinstance(each, PieceLibrary)]


def from_numba(result: Any, key: str) -> Piece:
    """Make a piece of what numba has just compiled, and store it if it has a key and another process can use it."""
    library, returns = result.library, result.signature.return_type
    callee_keys = [each.stored_as for each in library._linking_libraries if isinstance(each, PieceLibrary)]
    is_lasting = key and _is_plain(returns) and all(callee_keys) and key not in _lasting
    piece = Piece(key if is_lasting else f"piece_{next(_numbers)}", returns, library)
    _make_self_contained(library, result.fndesc.mangled_name, piece.name)
    if is_lasting:
        _lasting[key] = piece
        if not has_dynamic_globals(library._final_module):
            library.stored_as = key
            cache.save(key, pickle.dumps((returns, sorted(set(callee_keys)), library._final_module.as_bitcode())))
    return piece
