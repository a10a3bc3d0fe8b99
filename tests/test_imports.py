import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
HEAVY = {"torch", "Cython", "matplotlib", "torch_geometric"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize(
    ("folder", "barred"),
    [
        ("classical", ("neuralds", "adapters", "torch")),
        ("neuralds", ("adapters",)),
        # The machine, the network, the extractor and the compiler know no structure.
        ("classical/machine", ("classical.rules", "classical.kernels")),
        ("neuralds/stepwise", ("classical.rules", "classical.dsu", "classical.link_cut")),
        ("neuralds/stepwise", ("neuralds.discovery",)),
    ],
)
def test_imports_go_one_way(folder, barred):
    imports = {
        (str(path), name) for path in (ROOT / folder).rglob("*.py") for name in imported_by(path)
    }
    assert imports
    assert not {(path, name) for path, name in imports if name.startswith(barred)}


@pytest.mark.parametrize(
    "script",
    [
        "import classical; classical.DSU(3).union_many([0], [1])",
        "import neuralds; neuralds.NeuralLinkCutTree.load('lct', 3).link(0, 1)",
        "open('g.gr', 'w').write('p sp 2 1\\na 1 2 3\\n'); import adapters.cli\n"
        "adapters.cli.app(['mst', 'g.gr'], standalone_mode=False)",
    ],
    ids=["classical", "neuralds", "mst"],
)
def test_small_jobs_import_nothing_heavy(script, tmp_path):
    script += f"\nimport sys; print({HEAVY} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path)
    assert output.splitlines()[-1] == "set()"


def test_a_search_cannot_see_the_known_algorithms():
    """Only the report, in known.py, imports them; and only the file that writes it imports that."""
    importers = {
        (path.name, name)
        for path in (ROOT / "neuralds/discovery").glob("*.py")
        for name in imported_by(path)
        if name.startswith(("classical.kernels", "neuralds.discovery.known"))
        or name in ("classical.rules", "classical.rules.dsu")
    }
    assert importers == {
        ("known.py", "classical.kernels.kernel"),
        ("training.py", "neuralds.discovery.known"),
    }
