"""What networkx reads about our backend as it starts. Importing anything here would slow it."""

FUNCTIONS = (
    "connected_components",
    "is_connected",
    "maximum_spanning_edges",
    "maximum_spanning_tree",
    "minimum_spanning_edges",
    "minimum_spanning_tree",
    "node_connected_component",
    "number_connected_components",
)


def backend_info() -> dict[str, object]:
    return {
        "backend_name": "neuralds",
        "project": "neuralds",
        "package": "adapters",
        "short_summary": "Spanning trees and components on a learned union-find.",
        "functions": {name: {} for name in FUNCTIONS},
        "default_config": {"model": "dsu", "engine": "auto"},
    }
