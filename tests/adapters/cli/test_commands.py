import json

import pytest
import torch

from adapters.cli import main
from classical import Trace


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        return stop.value.code, *capsys.readouterr()

    return run


def test_demo(run):
    status, out, _ = run("demo")
    rows = [line.split() for line in out.splitlines() if line.startswith(("DSU", "Link", "Neural"))]
    assert status == 0
    assert [row[-3:] for row in rows[:6]] == [["76", "105", "yes"]] * 6
    assert {row[2] for row in rows} == {"-", "compiled", "network"}
    assert rows[6][1:4] == ["dsu-paper", "network", "no"]


def test_trace_train_verify_explain_evaluate(run, tmp_path):
    assert run("trace dsu --workload star --n 4 --ops 2 --sequences 2 --output traces")[0] == 0
    assert [len(Trace.load(path)) for path in (tmp_path / "traces").iterdir()] == [2, 2]

    status, out, err = run("train dsu --traces traces --no-certify --output loose.bin")
    assert (status, "400/400" in err) == (0, True)
    assert "after traces" in out
    assert "round" not in out
    status, _, err = run("verify loose.bin")
    assert status == 1
    assert "the network differs from the rule" in err

    status, out, _ = run("train dsu --traces traces --output exact.bin")
    assert status == 0
    assert ": 0 of 20 wrong\nwrote exact.bin: certified" in out
    assert "on all 20 windows; least margin" in run("verify exact.bin")[1]
    assert run("explain exact.bin")[1].splitlines()[1:] == run("explain dsu")[1].splitlines()[1:]
    scores = json.loads(run("evaluate exact.bin --engine network --n 40 --sequences 3 --json")[1])
    assert [scores[key] for key in ("f1", "exact_sequences", "pointer_accuracy")] == [1, 1, 1]
    assert (scores["model"], scores["engine"], scores["ops"]) == ("exact.bin", "network", 60)
    assert 0.5 < scores["floors"]["always_1"] < scores["floors"]["both_seen_before"] < 1


@pytest.mark.parametrize("model", ["dsu-paper", "lct-paper"])
def test_the_papers_models_are_scored_as_they_are(run, model):
    scores = json.loads(run(f"evaluate {model} --n 50 --sequences 4 --json")[1])
    assert scores["floors"]["always_1"] < scores["f1"] < 1
    assert (scores["certified"], scores["engine"]) == (False, "network")


@pytest.mark.parametrize("structure", ["lct", "lct-max"])
def test_traces_of_forests(run, tmp_path, structure):
    assert run(f"trace {structure} --steps --output t.npz")[0] == 0
    trace = Trace.load(tmp_path / "t.npz")
    assert (trace.n, trace[0].name, trace.declaration.name) == (20, "toggle", structure)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("trace heap --output t", "unknown structure 'heap'"),
        ("trace dsu --workload zigzag --output t", "unknown workload 'zigzag'"),
        ("trace dsu --n 99999999999 --output t", "at most"),
        ("train dsu --output nowhere/model", "no folder nowhere"),
        ("train dsu --traces absent.npz --output m", "absent.npz"),
        ("train dsu --variant pgn --output m", "paper's family"),
        ("train dsu --family paper --run-dir m --output m", "must differ"),
        ("verify absent", "absent is neither"),
        ("verify dsu-paper", "neuralds evaluate"),
        ("explain lct-paper", "paper's family"),
        ("evaluate dsu --engine fast", "unknown engine"),
        ("evaluate dsu --n 99999999999", "too many elements"),
        pytest.param(
            "train dsu --device cuda --output m",
            "no such GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_bad_input_exits_2_with_one_line(run, tmp_path, command, message):
    status, out, err = run(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())
