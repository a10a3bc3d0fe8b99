import json
from pathlib import Path

import pandas as pd
import pytest

from adapters.cli.graphs import components
from classical.graphs.clustering import component_numbers

PAIRS = "from,to,kind,p,q\n=a,b,same,1,2\nc,d,like,3,4\nb,e,same,5,6\nf,f,same,7,8\n"
LABELS = {"=a": 0, "b": 0, "e": 0, "c": 1, "d": 1, "f": 2}


@pytest.fixture(autouse=True)
def pairs(run):
    Path("pairs.csv").write_text(PAIRS)


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--structure", "classical"),
        ("--structure", "neural", "--engine", "network"),
        ("--model", "dsu-discovered"),
        ("--model", "lct"),
    ],
)
def test_it_needs_no_weights_and_runs_on_any_structure(run, options):
    status, output, notices = run("components", "pairs.csv", "--json", *options)
    report = json.loads(output)
    assert (status, notices, report.get("agree", True)) == (0, "", True)
    names = "nodes", "input_edges", "components", "largest", "singletons"
    assert [report[name] for name in names] == [6, 4, 3, 3, 1]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.csv", pd.read_csv),
        ("out.TSV", lambda path: pd.read_csv(path, sep="\t")),
        ("out.parquet", pd.read_parquet),
    ],
)
def test_the_output_has_a_row_for_each_node(run, caplog, name, read):
    status, output, _ = run("components", "pairs.csv", "--output", name)
    assert (status, "agree, node for node" in output) == (0, True)
    assert ("'=a' get an apostrophe" in caplog.text) == (name != "out.parquet")
    found = dict(read(name).itertuples(index=False))
    if name != "out.parquet":
        found["=a"] = found.pop("'=a")  # a spreadsheet must not run it
    assert found == LABELS


@pytest.mark.parametrize(
    ("ids", "kind"), [(["1", "2"], "object"), ([1, 2], "int64"), ([2**64 - 1, 2], "uint64")]
)
def test_parquet_output_joins_back_to_its_input(run, ids, kind):
    column = pd.Series(ids, dtype=kind)
    pd.DataFrame({"u": column, "v": column}).to_parquet("in.parquet")
    assert run("components", "in.parquet", "--output", "out.parquet")[0] == 0
    assert pd.read_parquet("out.parquet")["node"].tolist() == ids


def test_declared_nodes_and_matrices(run):
    Path("g.gr").write_text("p sp 3 1\na 1 3 9\n")
    assert run("components", "g.gr", "--output", "out.parquet")[0] == 0
    assert pd.read_parquet("out.parquet").to_numpy().tolist() == [[1, 0], [2, 1], [3, 0]]
    Path("m.txt").write_text("0 1 0\n1 0 0\n0 0 0\n")
    assert "--adjacency" in run("components", "m.txt")[2]
    assert json.loads(run("components", "m.txt", "--adjacency", "--json")[1])["components"] == 2
    Path("d.csv").write_text("0,4,7\n4,0,2\n7,2,0\n")
    assert json.loads(run("mst", "d.csv", "--matrix", "--json")[1])["weight"] == 6


def test_a_wrong_model_fails_and_writes_nothing(run, monkeypatch):
    def all_in_one(graph, ds):
        return component_numbers(graph, None) * (ds is None)

    monkeypatch.setattr(components, "component_numbers", all_in_one)
    status, output, notices = run("components", "pairs.csv", "--output", "out.csv")
    assert (status, "DISAGREES" in output, "not written" in notices) == (1, True, True)
    assert not Path("out.csv").exists()
    # An uncertified model is checked even when it alone is asked for.
    status, output, _ = run("components", "pairs.csv", "--structure=neural", "--model=dsu-paper")
    assert (status, "not certified" in output) == (1, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--output", "pairs.csv"), "would replace the input"),
        (("--output", "out.xlsx"), ".csv, .tsv or .parquet"),
        (("--output", "no/out.csv"), "there is no folder"),
        (("--model", "lct-paper"), "never learned union"),
        (("--structure", "classical", "--model", "lct"), "do not apply"),
        (("--matrix", "--endpoints", "from", "to"), "a matrix has no columns"),
    ],
)
def test_bad_options_are_refused(run, options, cause):
    status, _, message = run("components", "pairs.csv", *options)
    assert (status, cause in message, Path("pairs.csv").read_text()) == (2, True, PAIRS)
