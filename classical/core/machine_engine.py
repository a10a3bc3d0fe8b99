"""The engine that asks a policy for every step."""

from classical.core.engine import Engine
from classical.core.user_actions import GivenActions, give_actions
from classical.machine.declaration import Declaration
from classical.machine.listing import Table, listed_only
from classical.machine.rule import Rule
from classical.machine.running import Policy
from classical.memory.keys import Keys


class MachineEngine(Engine):
    """Runs in Python. A subclass gives the `policy`."""

    def __init__(self, declaration: Declaration, keys: Keys | None = None) -> None:
        super().__init__(tuple(declaration.operations), declaration, keys)
        self.in_python = True

    def run(self, code: int, first: int, second: int) -> int:
        return self.step_through(self.journal(), code, first, second, None)


class RuleEngine(MachineEngine):
    def __init__(
        self, rule: Rule, keys: Keys | None = None, actions: GivenActions | None = None
    ) -> None:
        super().__init__(rule.declaration, None if rule.actions else keys)
        give_actions(self, actions or rule.actions)
        self._rule = rule
        self.listed: Table | None = None  # if it is set, any other window is an error

    def policy(self) -> Policy:
        return self._rule.decide if self.listed is None else listed_only(self._rule, self.listed)
