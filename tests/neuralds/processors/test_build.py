"""What every processor promises, whatever its equation."""

import copy
import subprocess
import sys

import pytest
import torch
from torch.testing import assert_close

from neuralds.processors import NAMES, build

pytest.importorskip("torch_geometric")

from neuralds.processors.recurrent import FixedPoint
from neuralds.processors.spatial import GAT
from neuralds.processors.spectral import Chebyshev

every_processor = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def pointer_graph(parents):
    pointers = torch.stack([torch.arange(len(parents)), torch.tensor(parents)])
    return torch.cat([pointers, pointers.flip(0)], dim=1).unique(dim=1)


FOREST = pointer_graph([0, 0, 0, 1, 1, 1, 1, 7, 7, 9])
STAR = pointer_graph([0] * 30)


def run(layer, x, edge_index, seed=0):
    torch.manual_seed(seed)
    return layer(x, edge_index)


@every_processor
@pytest.mark.parametrize(("width", "out"), [(4, 7), (7, 4), (1, 1)])
def test_maps_between_any_widths_and_passes_gradients(name, width, out):
    layer, x = build(name, width, out), torch.randn(10, width, requires_grad=True)
    result = layer(x, FOREST)
    assert result.shape == (10, out)
    result.square().sum().backward()
    assert x.grad.abs().sum() > 0
    assert all(parameter.grad.isfinite().all() for parameter in layer.parameters())


@every_processor
def test_accepts_a_graph_without_edges(name):
    result = build(name, 4, 4)(torch.randn(3, 4), torch.empty(2, 0, dtype=torch.long))
    assert result.shape == (3, 4)
    assert result.isfinite().all()


@every_processor
def test_a_graph_does_not_depend_on_its_batch(name):
    layer, x = build(name, 4, 8), torch.randn(40, 4)
    together = run(layer, x, torch.cat([STAR, FOREST + 30], dim=1))
    assert_close(together[:30], run(layer, x[:30], STAR))
    assert_close(together[30:], run(layer, x[30:], FOREST))


@every_processor
def test_the_order_of_edges_does_not_matter(name):
    layer, x = build(name, 4, 8), torch.randn(30, 4)
    shuffled = STAR[:, torch.randperm(STAR.size(1))]
    assert_close(run(layer, x, shuffled), run(layer, x, STAR))


@every_processor
def test_the_state_dict_holds_the_whole_layer(name):
    layer, other, x = build(name, 4, 8), build(name, 4, 8), torch.randn(10, 4)
    other.load_state_dict(layer.state_dict())
    assert_close(run(copy.deepcopy(other), x, FOREST), run(layer, x, FOREST))


@pytest.mark.parametrize("name", [name for name in NAMES if name != "cheb"])
def test_a_roots_loop_is_visible(name):
    layer, x = build(name, 4, 8), torch.randn(10, 4)
    without_loops = FOREST[:, FOREST[0] != FOREST[1]]
    assert not torch.allclose(run(layer, x, FOREST), run(layer, x, without_loops), atol=1e-4)


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("sage")])
def test_sampling_follows_the_seed(name):
    layer, x = build(name, 4, 8), torch.randn(30, 4)
    assert torch.equal(run(layer, x, STAR, seed=0), run(layer, x, STAR, seed=0))
    assert not torch.equal(run(layer, x, STAR, seed=0), run(layer, x, STAR, seed=1))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="unknown processor 'gnc'; choose one of gcn, gat"):
        build("gnc", 4, 4)
    with pytest.raises(ValueError, match="at least 1, not 0 and 4"):
        build("gcn", 0, 4)
    with pytest.raises(ValueError, match="heads must divide out_features=8"):
        GAT(4, 8, heads=3)
    with pytest.raises(ValueError, match="order must be at least 1"):
        Chebyshev(4, 4, order=0)
    with pytest.raises(ValueError, match="contraction must lie between 0 and 1"):
        FixedPoint(4, 4, contraction=1)


def test_without_the_extra_the_error_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch_geometric", None)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[processors\]"'):
        build("gcn", 4, 4)


def test_the_names_load_without_torch():
    program = "import sys; from neuralds.processors import NAMES; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"torch", "torch_geometric"} & set(loaded)
