"""`neuralds verify`."""

import typer

import neuralds
from adapters.cli.options import ModelArgument


def verify(model: ModelArgument) -> None:
    """Recompute a model's certificate from its weights. Exits 1 with a counterexample."""
    certificate = neuralds.verify(model)
    checked = {
        "rule": "matches the rule",
        "specification": "makes an edit that the specification allows",
    }[certificate.kind]
    typer.echo(
        f"{model}: the network {checked}, and the program matches the network,\n"
        f"on all {certificate.windows:,} windows; least margin {certificate.margin:.2f}.\n"
        "Whole operations on the compiled engine match the network's too."
    )
    if certificate.kind == "specification":
        typer.echo("That covers its answers. Its cost is measured, not proved.")
