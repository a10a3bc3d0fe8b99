"""A rule as a structure."""

from classical.machine.actions import Functions
from classical.machine.engine import RuleEngine
from classical.machine.rule import Rule
from classical.runtime.declared_calls import DeclaredCalls
from classical.runtime.elements import ElementSource


class Stepped(DeclaredCalls):
    """A rule, run step by step. `actions` take the place of the rule's own."""

    def __init__(
        self, rule: Rule, elements: ElementSource = (), *, actions: Functions | None = None
    ) -> None:
        super().__init__(elements, RuleEngine(rule, None, actions))
