"""`neuralds mst`: a graph file's spanning forest, on the classical and the learned structure."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import typer

from adapters.cli.options import Engine

if TYPE_CHECKING:
    from neuralds import NeuralDSU, NeuralLinkCutTree


class Structure(StrEnum):
    both = "both"
    neural = "neural"
    classical = "classical"


def mst(
    file: Annotated[
        str,
        typer.Argument(
            help="DIMACS, Matrix Market, an edge list, CSV, TSV, GraphML or GML, gzipped or not; "
            "- for standard input."
        ),
    ],
    structure: Annotated[Structure, typer.Option(help="What runs Kruskal.")] = Structure.both,
    model: Annotated[str, typer.Option(help="A shipped model's name, or a checkpoint.")] = "dsu",
    engine: Engine = "auto",
    maximum: Annotated[bool, typer.Option("--maximum", help="Find the heaviest forest.")] = False,
    output: Annotated[
        Path | None, typer.Option(help="Write the forest to a .csv, .tsv or .graphml file.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(
            help="Draw the forest on its graph, in a .png or .svg file; "
            "up to 20,000 nodes and 200,000 edges."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    weight: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column or attribute of weights.")
    ] = None,
    unweighted: Annotated[bool, typer.Option("--unweighted", help="Every edge weighs 1.")] = False,
    endpoints: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="COLUMN COLUMN", help="The two columns of nodes."),
    ] = None,
    header: Annotated[
        bool | None,
        typer.Option(
            "--header/--no-header",
            help="Whether the first row names the columns. By default the rows decide.",
            show_default=False,
        ),
    ] = None,
    decimal: Annotated[
        str | None, typer.Option(metavar="MARK", help="The decimal mark: . or ,")
    ] = None,
    encoding: Annotated[str, typer.Option(help="The text's encoding.")] = "utf-8",
) -> None:
    """Find a graph's minimum spanning forest with Kruskal's algorithm.

    Exits with 1 if the learned structure's forest differs from the classical one's.
    """
    from adapters.cli.mst_report import as_text, compare
    from adapters.files.reading import read_graph
    from adapters.files.writing import check_output, write_forest
    from adapters.pictures.spanning import check_plot, plot_forest

    for option, path, check in (("--output", output, check_output), ("--plot", plot, check_plot)):
        if path is not None:
            check(path)
            if file != "-" and path.exists() and path.samefile(file):
                raise ValueError(f"{option} {path} would replace the input; choose another name")
    if structure is Structure.classical and (model, engine) != ("dsu", "auto"):
        raise ValueError("--model and --engine do not apply to --structure classical")
    learned = None if structure is Structure.classical else _load(model, engine)
    graph = read_graph(
        file,
        weight=weight,
        unweighted=unweighted,
        endpoints=endpoints,
        header=header,
        decimal=cast(Literal[".", ","] | None, decimal),
        encoding=encoding,
    )
    if plot is not None:
        check_plot(plot, graph)

    outcome = compare(graph, learned, classical=structure is not Structure.neural, maximum=maximum)
    report: dict[str, Any] = {"file": "standard input" if file == "-" else file, **outcome.report}
    if outcome.wrong and structure is Structure.both:
        for path in filter(None, (output, plot)):
            typer.echo(f"{path} is not written, because the two forests differ", err=True)
    else:
        if output is not None:
            write_forest(output, graph.nodes or range(graph.n), outcome.forest.edges)
        if plot is not None:
            plot_forest(plot, graph, outcome.forest, _title(report, outcome.wrong))
    typer.echo(json.dumps(report, indent=2) if as_json else as_text(report))
    if outcome.wrong:
        raise typer.Exit(1)


def _title(report: dict[str, Any], wrong: bool) -> str:
    goal = "maximum" if report["maximum"] else "minimum"
    what = "WRONG forest" if wrong else f"{goal} spanning forest"
    file, model = Path(report["file"]).name, Path(report["model"]).name
    return f"{file}: {what}, by {model} on the {report['engine']} engine"


def _load(model: str, engine: str) -> "NeuralDSU | NeuralLinkCutTree":
    from neuralds import NeuralDSU, NeuralLinkCutTree
    from neuralds.checkpoint import Checkpoint
    from neuralds.structures import kind_of

    checkpoint = Checkpoint.load(model)
    kind = NeuralLinkCutTree if kind_of(checkpoint) == "lct" else NeuralDSU
    learned = kind.load(checkpoint, engine=engine)
    try:
        learned.union_many([], [])
    except NotImplementedError as error:
        raise ValueError(f"{error}, which Kruskal's algorithm needs") from None
    return learned
