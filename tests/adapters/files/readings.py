"""Helpers that write a small file, sum up its graph and follow a refusal's advice."""

import re
import shlex

import pytest

from adapters import kruskal


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def figures(graph):
    forest = kruskal(graph)
    return graph.n, forest.n_components, pytest.approx(forest.weight)


def advice(read, text, **options):
    """Each set of options that the refusal names, as keywords."""
    with pytest.raises(ValueError, match="pass") as refusal:
        read(text, **options)
    flags = {"header": True, "no-header": False, "matrix": True, "adjacency": True}
    named = []
    for flag, columns in re.findall(r"--([\w-]+)((?: '[^']*'| \w+){0,2})", str(refusal.value)):
        if flag == "endpoints":
            named.append({flag: tuple(shlex.split(columns))})
        else:
            named.append({flag.removeprefix("no-"): flags[flag]})
    return named
