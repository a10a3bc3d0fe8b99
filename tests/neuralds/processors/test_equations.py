"""Each layer against its equation, written with dense matrices. A[i, j] = 1 is an edge j -> i."""

import pytest
import torch
from torch.nn.functional import leaky_relu, pad
from torch.testing import assert_close

from neuralds.processors import build

pytest.importorskip("torch_geometric")

from torch_geometric.nn import ChebConv

from neuralds.processors.recurrent import FixedPoint
from neuralds.processors.sage import sample_neighbours
from neuralds.processors.spatial import GAT
from neuralds.processors.spectral import Chebyshev

# A hub of degree 12 with a cycle and a tail, a pair, a path, a lone root and an isolated node.
EDGES = [*[(0, i) for i in range(2, 13)], (2, 3), (3, 20), (1, 13), (14, 16), (16, 17), (17, 18)]
ROOTS = [0, 1, 15, 18]
N, IN, OUT = 21, 5, 8
EYE = torch.eye(N, dtype=torch.float64)
A = torch.zeros_like(EYE)
A[tuple(zip(*EDGES, strict=True))] = 1
A = A + A.T
A[ROOTS, ROOTS] = 1
EDGE_INDEX = A.nonzero().T


@pytest.fixture
def x():
    torch.manual_seed(0)
    return torch.randn(N, IN, dtype=torch.float64)


def randomised(layer):
    """Initial weights include zeros and ones, which would hide a missing term."""
    for parameter in layer.parameters():
        torch.nn.init.normal_(parameter, std=0.7)
    return layer.double()


def make(name, out=OUT):
    return randomised(build(name, IN, out))


def symmetric(adjacency):
    scale = torch.diag(adjacency.sum(1).pow(-0.5).nan_to_num(posinf=0))
    return scale @ adjacency @ scale


def row_mean(adjacency):
    return (adjacency / adjacency.sum(1, keepdim=True)).nan_to_num()


def test_gcn(x):
    layer = make("gcn")
    expected = symmetric(A + EYE) @ x @ layer.conv.lin.weight.T + layer.conv.bias
    assert_close(layer(x, EDGE_INDEX), expected)


def test_chebyshev(x):
    layer = make("cheb")
    laplacian = EYE - symmetric(A * (1 - EYE))
    scaled = 2 * laplacian / 2 - EYE
    polynomials = [EYE, scaled, 2 * scaled @ scaled - EYE]
    terms = zip(polynomials, layer.project.weight.split(OUT), strict=True)
    assert_close(layer(x, EDGE_INDEX), sum(t @ x @ w.T for t, w in terms) + layer.bias)


@pytest.mark.parametrize("order", [1, 2, 5])
def test_chebyshev_agrees_with_pyg(x, order):
    layer, conv = randomised(Chebyshev(IN, OUT, order=order)), ChebConv(IN, OUT, order + 1)
    conv.bias = layer.bias
    for linear, w in zip(conv.lins, layer.project.weight.split(OUT), strict=True):
        linear.weight = torch.nn.Parameter(w)
    assert_close(layer(x, EDGE_INDEX), conv(x, EDGE_INDEX))


def test_spectral_equals_one_transform_of_the_whole_graph(x):
    layer = make("spectral")
    eigenvalues, u = torch.linalg.eigh(EYE - symmetric(A))
    below = (eigenvalues * 4).floor().clamp(0, 7).long()
    beyond = (eigenvalues * 4 - below)[:, None]
    w = (1 - beyond) * layer.response[below] + beyond * layer.response[below + 1]
    expected = u @ (w * (u.T @ x @ layer.project.weight.T)) + layer.bias
    assert_close(layer(x, EDGE_INDEX), expected)


def test_spectral_reads_one_way_edges_in_both_directions(x):
    layer = make("spectral")
    assert_close(layer(x, A.triu().nonzero().T), layer(x, EDGE_INDEX))


def test_gat(x):
    layer = make("gat")
    conv, heads = layer.conv, []
    for head, wh in enumerate((x @ conv.lin.weight.T).chunk(4, dim=1)):
        e = (wh @ conv.att_dst[0, head])[:, None] + (wh @ conv.att_src[0, head])[None, :]
        alpha = row_mean((A + EYE) * leaky_relu(e, 0.2).exp())
        heads.append(alpha @ wh)
    assert_close(layer(x, EDGE_INDEX), torch.cat(heads, dim=1) + conv.bias)


def test_const_gat_is_gat_without_attention(x):
    layer = make("const-gat")
    weight, bias = layer.conv.lin_l.weight, layer.conv.lin_l.bias
    expected = row_mean(A + EYE) @ x @ weight.T + bias
    assert_close(layer(x, EDGE_INDEX), expected)

    gat = GAT(IN, OUT).double()
    gat.conv.lin.weight, gat.conv.bias = weight, bias
    torch.nn.init.zeros_(gat.conv.att_src)
    assert_close(gat(x, EDGE_INDEX), expected)


def test_monet(x):
    layer = make("monet")
    conv, degrees = layer.conv, (A + EYE).sum(1)
    pairs = torch.cartesian_prod(degrees.rsqrt(), degrees.rsqrt()).view(N, N, 2)
    u = torch.tanh(layer.coordinates[0](pairs))
    expected = conv.bias
    for mu, sigma, w in zip(conv.mu, conv.sigma, conv.g.chunk(3, dim=1), strict=True):
        gaussian = torch.exp(-0.5 * ((u - mu) / sigma).square().sum(-1))
        expected = expected + (row_mean(A + EYE) * gaussian) @ x @ w
    assert_close(layer(x, EDGE_INDEX), expected)


def test_fingerprint_has_matrices_per_degree_up_to_five(x):
    layer = make("fingerprint")
    degrees = A.sum(1).long().tolist()
    assert max(degrees) > 5
    expected = [
        layer.conv.lins_l[min(d, 5)](A[i] @ x) + layer.conv.lins_r[min(d, 5)](x[i])
        for i, d in enumerate(degrees)
    ]
    assert_close(layer(x, EDGE_INDEX), torch.stack(expected))


@pytest.mark.parametrize("out", [3, IN, OUT])
def test_ggnn(x, out):
    layer = make("ggnn", out)
    gru = layer.conv.rnn
    h = pad(x, (0, max(out - IN, 0)))
    for w in layer.conv.weight:
        a = A @ h @ w
        wr, wz, wh = (a @ gru.weight_ih.T + gru.bias_ih).chunk(3, dim=1)
        ur, uz, uh = (h @ gru.weight_hh.T + gru.bias_hh).chunk(3, dim=1)
        # torch's GRU has the update gate's sign reversed, and resets after U rather than before.
        r, z = torch.sigmoid(wr + ur), torch.sigmoid(-wz - uz)
        h = (1 - z) * h + z * torch.tanh(wh + r * uh)
    assert_close(layer(x, EDGE_INDEX), h if out >= IN else layer.readout(h))


def solve_fixed_point(layer, x):
    """H = B + M H W as one linear system in the entries of H."""
    w = 0.5 * layer.weight / torch.linalg.svdvals(layer.weight)[0]
    system = torch.eye(N * OUT) - torch.kron(row_mean(A), w.T.contiguous())
    return torch.linalg.solve(system, layer.inject(x).flatten()).view(N, OUT)


def test_fixed_point_is_within_its_error_bound(x):
    layer = make("fixed-point")
    exact = solve_fixed_point(layer, x)
    error = (layer(x, EDGE_INDEX) - exact).norm(dim=1).max()
    assert error <= 0.5**9 * exact.norm(dim=1).max()


def test_fixed_point_gradient_is_that_of_the_exact_solution(x):
    layer = randomised(FixedPoint(IN, OUT, steps=40))
    inputs = [x.requires_grad_(), *layer.parameters()]
    assert_close(
        torch.autograd.grad(layer(x, EDGE_INDEX).square().sum(), inputs),
        torch.autograd.grad(solve_fixed_point(layer, x).square().sum(), inputs),
    )


def with_sample(layer, x):
    """The layer's output, and the adjacency matrix of the sample that it drew."""
    torch.manual_seed(1)
    source, target = sample_neighbours(EDGE_INDEX, N, 10)
    sampled = torch.zeros_like(A)
    sampled[target, source] = 1
    assert sampled.sum() == A.sum() - 2
    torch.manual_seed(1)
    return layer(x, EDGE_INDEX), sampled


@pytest.mark.parametrize("name", ["sage", "sage-mean"])
def test_sage_mean(x, name):
    layer = make(name)
    out, sampled = with_sample(layer, x)
    assert_close(out, layer.conv.lin_r(x) + layer.conv.lin_l(row_mean(sampled) @ x))


def test_sage_pool(x):
    layer = make("sage-pool")
    out, sampled = with_sample(layer, x)
    pooled = (sampled[:, :, None] * layer.conv.lin(x).relu()).amax(1)
    assert_close(out, layer.conv.lin_r(x) + layer.conv.lin_l(pooled))


def test_sage_gcn(x):
    layer = make("sage-gcn")
    out, sampled = with_sample(layer, x)
    assert_close(out, layer.conv.lin_l(row_mean(sampled + EYE) @ x))


def test_sage_lstm(x):
    layer = make("sage-lstm")
    lstm = layer.conv.aggr_module.lstm
    lone_loops = torch.diag(A.sum(1) == 0)
    torch.manual_seed(1)
    sample, _ = sample_neighbours((A + lone_loops).nonzero().T, N, 3, repeat=True)
    h = c = torch.zeros_like(x)
    for neighbours in sample.view(N, 3).T:
        gates = x[neighbours] @ lstm.weight_ih_l0.T + h @ lstm.weight_hh_l0.T
        i, f, g, o = (gates + lstm.bias_ih_l0 + lstm.bias_hh_l0).chunk(4, dim=1)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        h = o.sigmoid() * c.tanh()
    torch.manual_seed(1)
    assert_close(layer(x, EDGE_INDEX), layer.conv.lin_r(x) + layer.conv.lin_l(h))


def test_samples_are_distinct_neighbours_drawn_evenly():
    torch.manual_seed(0)
    counts = torch.zeros_like(A)
    for _ in range(1000):
        source, target = sample_neighbours(EDGE_INDEX, N, 2)
        assert len((target * N + source).unique()) == len(source)
        assert_close(target.bincount(minlength=N), A.sum(1).long().clamp(max=2))
        counts[target, source] += 1
    assert_close(counts / 1000, (2 * row_mean(A)).clamp(max=1), atol=0.05, rtol=0)


def test_repeated_samples_have_one_length_and_cover_small_neighbourhoods():
    source, target = sample_neighbours(EDGE_INDEX, N, 12, repeat=True)
    assert_close(target.bincount(minlength=N), 12 * A.any(1).long())
    assert_close(torch.stack([target, source]).unique(dim=1), EDGE_INDEX)
