"""A rule as a structure."""

from classical.machine.engine import RuleEngine
from classical.machine.rule import Rule
from classical.runtime.declared_calls import DeclaredCalls
from classical.runtime.elements import ElementSource


class Stepped(DeclaredCalls):
    """A rule, run step by step."""

    def __init__(self, rule: Rule, elements: ElementSource = ()) -> None:
        super().__init__(elements, RuleEngine(rule))
