"""A program written against a release keeps working. Each release has a folder beside this file."""

import json
import pkgutil
import sys
from pathlib import Path

import pytest

from tests.release.surface import commands, parameters

HERE = Path(__file__).parent
SURFACES = sorted(HERE.glob("*/surface.json"))
PROGRAMS = sorted(HERE.glob("*/*.py.txt"))


def breaks(old, new):
    """The ways in which a call that fitted the `old` parameters may not fit the `new` ones."""
    found = []
    now = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    for place, (name, kind, default) in enumerate(old):
        if name not in now:
            found.append(f"{name} is gone")
            continue
        new_place, new_kind, new_default = now.pop(name)
        if new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
            found.append(f"{name} became {new_kind}")
        if kind.startswith("POSITIONAL") and new_place != place:
            found.append(f"{name} moved")
        if default not in (None, new_default):
            found.append(f"{name} has another default")
    required = (n for n, (_, kind, default) in now.items() if not default and "VAR" not in kind)
    return found + [f"{name} is new and required" for name in required]


def test_the_comparison_sees_each_kind_of_break():
    old = parameters(lambda a, b=1, *, c=2: None)
    assert breaks(old, parameters(lambda a, b=1, c=2, *, d=3: None)) == []
    assert breaks(old, parameters(lambda b, a, /, *, d: None)) == [
        "a became POSITIONAL_ONLY",
        "a moved",
        "b became POSITIONAL_ONLY",
        "b moved",
        "b has another default",
        "c is gone",
        "d is new and required",
    ]


@pytest.mark.parametrize("path", SURFACES, ids=lambda path: path.parent.name)
def test_names_signatures_and_flags(path):
    broken = {}
    for name, old in json.loads(path.read_text()).items():
        if name.startswith("neuralds "):
            broken[name] = sorted(set(old) - set(commands()[name.split()[1]]))
        else:
            thing = pkgutil.resolve_name(name if ":" in name else f"{name}:")
            broken[name] = old is not None and breaks(old, parameters(thing))
    assert len(broken) > 200
    assert {name: how for name, how in broken.items() if how} == {}


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_the_code_of_its_manual_and_its_examples(path, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [path.name])
    scope = {"__name__": "__main__"}
    exec(compile(path.read_text(), str(path), "exec"), scope)
    assert ": False" not in capsys.readouterr().out  # the examples print their own checks
