"""The public names, signatures and flags of the installed library.

`python tests/release/surface.py > surface.json` pins them for a release.
"""

import inspect
import json
from importlib import import_module

import typer

PACKAGES = ("classical", "neuralds", "adapters")

# The modules that the manual names, each with the names that it mentions or that users need.
MODULES = {
    "classical.dsu": ["DSU"],
    "classical.kernels.dsu": [],
    "classical.link_cut": ["LinkCutTree"],
    "classical.machine": [],
    "classical.rules": ["RULES"],
    "classical.rules.dsu": ["dsu"],
    "classical.spanning": ["SpanningForest", "boruvka", "kruskal"],
    "classical.trace": ["Operation", "Trace"],
    "neuralds.paper": [],
    "neuralds.paper.model": ["PGN"],
    "neuralds.paper.sequences": ["TraceDataset"],
    "neuralds.processors": ["NAMES", "build"],
    "neuralds.processors.spatial": ["GAT"],
    "neuralds.processors.spectral": ["Chebyshev"],
    "neuralds.stepwise.certificate": [],
    "neuralds.stepwise.engines": [],
    "neuralds.stepwise.extraction": [],
    "neuralds.stepwise.network": ["StepwisePGN"],
    "neuralds.stepwise.source": [],
    "neuralds.stepwise.training": [],
    "neuralds.stepwise.trees": ["Kind", "Line"],
    "neuralds.structures": ["NeuralDSU", "NeuralLinkCutTree", "NeuralStructure"],
}


def parameters(function):
    """Each parameter as [name, kind, default]; None for what cannot be called."""
    if not callable(function) or (inspect.isclass(function) and issubclass(function, Exception)):
        return None
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]


def own_members(cls):
    """The public attributes that the library gives a class, and not torch or Python."""
    ours = [base for base in cls.__mro__ if base.__module__.split(".")[0] in PACKAGES]
    protocol = ("__len__", "__iter__", "__contains__", "__getitem__")
    return sorted({n for base in ours for n in vars(base) if n[0] != "_" or n in protocol})


def commands():
    from adapters.cli import app

    return {
        verb: sorted(
            flag if flag.startswith("-") else f"argument {position}"
            for position, parameter in enumerate(command.params)
            for flag in (*parameter.opts, *parameter.secondary_opts)
        )
        for verb, command in typer.main.get_command(app).commands.items()
    }


def surface():
    exported = {name: import_module(name).__all__ for name in (*PACKAGES, "neuralds.testing")}
    names = {}
    for module, listed in (exported | MODULES).items():
        names[module] = None
        for name in listed:
            thing = getattr(import_module(module), name)
            names[f"{module}:{name}"] = parameters(thing)
            for member in own_members(thing) if inspect.isclass(thing) else ():
                called = None if member[0] == "_" else parameters(getattr(thing, member))
                names[f"{module}:{name}.{member}"] = called
    return names | {f"neuralds {verb}": flags for verb, flags in commands().items()}


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
