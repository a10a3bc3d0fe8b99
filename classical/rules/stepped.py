"""A rule as a structure."""

from classical.core.declared_calls import DeclaredCalls
from classical.core.machine_engine import RuleEngine
from classical.ids.elements import ElementSource
from classical.machine.listing import list_windows
from classical.machine.rule import Functions, Rule


class Stepped(DeclaredCalls):
    """A rule, run step by step. `actions` take the place of the rule's own.

    With `checked`, a window that the rule's invariant rejects is a `RuleError`.
    """

    def __init__(
        self,
        rule: Rule,
        elements: ElementSource = (),
        *,
        actions: Functions | None = None,
        checked: bool = False,
    ) -> None:
        engine = RuleEngine(rule, None, actions)
        engine.listed = list_windows(rule) if checked else None
        super().__init__(elements, engine)
