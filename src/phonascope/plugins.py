"""Finding the class behind a `type` or `format`: a module of this package, or the user's own file."""

import copyreg
import hashlib
import importlib
import inspect
import pkgutil
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from phonascope.errors import PhonascopeError, nearest
from phonascope.settings import Settings

Kind = TypeVar("Kind", bound=Settings)


def find_type(base: type[Kind], name: str) -> type[Kind]:
    """The subclass of `base` in the module `name` beside it, or in the file `name` if that ends in `.py`."""
    if name.endswith(".py"):
        found = _defined_in(_load_file(str(Path(name).expanduser().absolute())), base)
        if len(found) != 1:
            raise PhonascopeError(f"{name} must define one complete subclass of {base.__name__}, but has {len(found)}")
        # Jobs get their settings by pickle, which cannot import the user's file by name.
        copyreg.pickle(found[0], lambda settings: (_rebuilt, (base, name, settings.model_dump())))
        return found[0]
    shipped = _shipped(base, name)
    if not shipped:
        raise PhonascopeError(f"unknown value {name!r}; {nearest(name, shipped_types(base))}")
    return shipped[0]


def shipped_types(base: type[Kind]) -> dict[str, type[Kind]]:
    return {name: found[0] for name in _siblings(base) if (found := _shipped(base, name))}


def _package(base: type) -> str:
    return base.__module__.rpartition(".")[0]


@cache
def _siblings(base: type) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(sys.modules[_package(base)].__path__)]


def _shipped(base: type[Kind], name: str) -> list[type[Kind]]:
    return _defined_in(importlib.import_module(f"{_package(base)}.{name}"), base) if name in _siblings(base) else []


def _defined_in(module: ModuleType, base: type[Kind]) -> list[type[Kind]]:
    classes: list[Any] = [member for _, member in inspect.getmembers(module, inspect.isclass)]
    own = [member for member in classes if member.__module__ == module.__name__ and base in member.__mro__]
    return [member for member in own if not inspect.isabstract(member)]


@cache
def _load_file(path: str) -> ModuleType:
    name = f"phonascope_plugin_{hashlib.sha256(path.encode()).hexdigest()[:12]}"
    if not Path(path).is_file():
        raise PhonascopeError(f"there is no file {path}")
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    # Not imported: cached bytecode misses a quick edit, and old code would run under the new fingerprint.
    exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))
    return module


def _rebuilt(base: type[Kind], name: str, values: dict[str, Any]) -> Kind:
    return find_type(base, name).model_validate(values)
