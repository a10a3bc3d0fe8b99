"""Recomputing a model's certificate, and printing what it learned."""

from dataclasses import replace

from classical import Rule
from classical.machine.listing import list_edits, list_windows
from classical.rules import RULES, SPECIFICATIONS
from neuralds.checkpoint import Certificate, Checkpoint, Model
from neuralds.errors import VerificationError
from neuralds.stepwise.engines import program_of
from neuralds.stepwise.program import Program


def verify(model: Model, rule: Rule | None = None) -> Certificate:
    """Check network against rule and program against network on every window, from the weights.

    Against a rule with choices, the network's edit must be one of those allowed, and the
    certificate's `kind` is "specification". Whole operations are also run on the engine that will
    serve the model.

    Raises `VerificationError`, with a counterexample, on any difference. `rule` is needed for a
    structure of your own, since a checkpoint holds no rule.
    """
    checkpoint = Checkpoint.load(model)
    rule = _rule_for(checkpoint, rule)
    from neuralds.stepwise.certificate import certify_checkpoint

    certificate, _ = certify_checkpoint(checkpoint, list_edits(rule))
    stored = checkpoint.certificate
    # Margins round differently from one processor to the next.
    if stored and replace(stored, margin=certificate.margin) != certificate:
        raise VerificationError(
            "every window is right, but the stored certificate is for other weights, trees or rule"
        )
    return certificate


def explain(model: Model, rule: Rule | None = None) -> str:
    """What the network does, as the Python source that the compiled engine runs.

    An uncertified model is extracted now, mistakes and all; `rule` then only lists its windows.
    """
    checkpoint = Checkpoint.load(model)
    if checkpoint.certified:
        return program_of(checkpoint).source
    rule = _rule_for(checkpoint, rule)
    from neuralds.stepwise.certificate import tabulate
    from neuralds.stepwise.extraction import extract
    from neuralds.stepwise.network import StepwisePGN

    learned = tabulate(StepwisePGN.restore(checkpoint), list(list_windows(rule)))
    return Program(rule.declaration, extract(rule.declaration, learned), checkpoint.highest).source


def _rule_for(checkpoint: Checkpoint, rule: Rule | None) -> Rule:
    if checkpoint.declaration is None:
        raise ValueError(
            f"{checkpoint.name} is a model of the paper's family, whose inputs cannot be listed; "
            "score it with `neuralds evaluate`"
        )
    rule = rule or (RULES | SPECIFICATIONS).get(checkpoint.structure)
    if rule is None:
        raise ValueError(
            f"{checkpoint.name} needs the rule of {checkpoint.structure}, which no checkpoint "
            "holds: in Python, call neuralds.verify(model, rule) or neuralds.explain(model, rule)"
        )
    if rule.declaration != checkpoint.declaration:
        raise ValueError(
            f"{checkpoint.name} was trained on another declaration than this rule's "
            f"({rule.declaration.name}): pass in the rule that it learned"
        )
    return rule
