import csv
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.image import imread

from adapters.pictures.graph_layout import lay_out
from classical import EdgeList


def test_the_forest_is_drawn_on_its_graph_and_names_stay_text(run):
    a, b, c = names = "<b>&", 'say "hi"', r"$\frac$"
    with open("$x^$.csv", "w", newline="") as file:
        rows = [("u", "v", "weight"), (a, b, 1.5), (b, c, 2.5), (a, c, 9.5), (c, c, 1)]
        csv.writer(file).writerows(rows)
    assert run("mst", "$x^$.csv", "--plot", "forest.svg")[0] == 0
    picture = ElementTree.parse("forest.svg")
    texts = {text.text for text in picture.iterfind(".//{*}text")}
    assert {*names, "1.5", "2.5", "3 nodes, 2 of 4 edges, weight 4"} <= texts
    assert "9.5" not in texts
    assert any(text.startswith("$x^$.csv: minimum spanning forest") for text in texts)
    assert len(picture.findall(".//*[@id='forest']/{*}path")) == 2


def test_a_road_network(run, data):
    assert run("mst", str(data / "graphs/rome99.gr"), "--plot", "rome.png")[0] == 0
    red, _, blue, _ = imread("rome.png").T
    assert (blue - red > 0.3).mean() > 0.02


def test_a_graph_without_edges(run):
    Path("g.gr").write_text("p sp 1 0\n")
    assert run("mst", "g.gr", "--plot", "forest.svg")[0] == 0
    assert "0 of 0 edges" in Path("forest.svg").read_text()


@pytest.mark.parametrize(
    ("nodes", "plot", "message"), [(20_001, "a.png", "20,000 nodes"), (2, "a.jpg", "must end in")]
)
def test_a_refused_plot_writes_nothing(run, nodes, plot, message):
    Path("g.gr").write_text(f"p sp {nodes} 1\na 1 2 3\n")
    status, _, err = run("mst", "g.gr", "--plot", plot, "--output", "forest.csv")
    assert status == 2
    assert message in err
    assert [path.name for path in Path().iterdir()] == ["g.gr"]


def test_neighbours_lie_close_and_components_apart():
    parts = [nx.grid_2d_graph(30, 30), nx.star_graph(6), nx.path_graph(3), nx.empty_graph(2)]
    graph = nx.disjoint_union_all(parts)
    u, v = np.array(graph.edges).T
    points = lay_out(EdgeList(u, v, np.ones(len(u)), len(graph)), aspect=2)
    assert len(np.unique(points.round(3), axis=0)) == len(graph)
    grid = points[:900]
    assert np.linalg.norm(points[u] - points[v], axis=1).max() < np.ptp(grid) / 10
    assert (points[900:] > grid.max(axis=0)).any(axis=1).all()
