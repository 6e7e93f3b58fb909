"""Running a user's file together with the Python files beside it, none of which stays importable afterwards."""

import ast
import contextlib
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from playtest.simulator.files.text_files import read_text

Import = ast.Import | ast.ImportFrom


def _bound_names(statement: Import) -> list[str]:
    return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]


def _global_for(statement: Import, name: str) -> str:
    return f"_imported_{statement.lineno}_{name}"


class _Lifter(ast.NodeTransformer):
    """This turns a function's import of a neighbour into the reading of a global, which also lets numba compile it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.lifted: list[Import] = []

    def _lift(self, statement: Import, modules: Sequence[str]) -> Any:
        if not any(not name or PathFinder.find_spec(name.partition(".")[0], [str(self._folder)]) for name in modules):
            return statement
        self.lifted.append(statement)
        return [
            ast.copy_location(
                ast.Assign([ast.Name(name, ast.Store())], ast.Name(_global_for(statement, name), ast.Load())), statement
            )
            for name in _bound_names(statement)
        ]

    def visit_Import(self, statement: ast.Import) -> Any:
        return self._lift(statement, [alias.name for alias in statement.names])

    def visit_ImportFrom(self, statement: ast.ImportFrom) -> Any:
        return self._lift(statement, ["" if statement.level else str(statement.module)])


class Neighbourhood:
    """An importer for one folder. It reads no .pyc, which would miss an edit made within the same second."""

    def __init__(self, folder: Path, is_users: Callable[[str], bool]) -> None:
        self._folder, self._is_users = folder, is_users
        self._imported: list[str] = []
        self._lifted: list[tuple[types.ModuleType, Import]] = []
        self.sources: dict[str, str] = {}

    def run(self, module: types.ModuleType) -> None:
        with self._importable(module):
            self.exec_module(module)
            while self._lifted:  # last, as such an import is often there to break a circle
                self._import_now(*self._lifted.pop(0))

    @contextlib.contextmanager
    def _importable(self, module: types.ModuleType) -> Iterator[None]:
        sys.path.insert(0, str(self._folder))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        sys.modules[module.__name__] = module
        try:
            yield
        finally:
            sys.path.remove(str(self._folder))
            sys.meta_path.remove(self)
            for name in (module.__name__, *self._imported):
                sys.modules.pop(name, None)

    @staticmethod
    def _import_now(module: types.ModuleType, statement: Import) -> None:
        space = dict(vars(module))
        exec(compile(ast.Module([statement], []), str(module.__file__), "exec"), space)
        vars(module).update({_global_for(statement, name): space[name] for name in _bound_names(statement)})

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or (spec.origin and not spec.origin.endswith(".py")):
            return None
        folders = list(spec.submodule_search_locations or ())
        place = spec.origin or folders[0]
        if self._folder not in Path(place).resolve().parents or not self._is_users(place):
            return None
        self._imported.append(name)
        if spec.origin:
            spec.loader = self  # type: ignore[assignment]
        else:
            spec.submodule_search_locations = folders  # a folder without __init__.py would keep asking sys.path
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Return None, which tells Python to create its usual module."""

    def exec_module(self, module: types.ModuleType) -> None:
        path = Path(str(module.__file__))
        source = self.sources[path.resolve().relative_to(self._folder).as_posix()] = read_text(path)
        tree, lifter = ast.parse(source, str(path)), _Lifter(self._folder)
        for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
            lifter.visit(function)
        self._lifted += [(module, statement) for statement in lifter.lifted]
        exec(compile(ast.fix_missing_locations(tree), str(path), "exec"), vars(module))
