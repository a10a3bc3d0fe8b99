"""A training run's progress, and the folder that lets it go on after a kill."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from classical.atomic import replacing
from neuralds.paper.schedules import Recipe

STATE_FILE = "state.safetensors"
FORMAT_VERSION = "1"


def saved_settings(folder: Path | None) -> dict[str, Any]:
    """The settings of the run in `folder`; empty if there is none that `resume` would take."""
    with suppress(OSError, SafetensorError, KeyError, ValueError, TypeError):
        if folder is not None:
            with safe_open(folder / STATE_FILE, "pt") as file:
                settings = dict(json.loads(file.metadata()["settings"]))
            return settings | asdict(Recipe.recorded(settings))
    return {}


@dataclass
class RunState:
    """Everything that the next epoch depends on. Each epoch seeds its own random numbers."""

    settings: dict[str, Any]
    model: nn.Module
    optimizer: torch.optim.Optimizer
    history: list[dict[str, Any]] = field(default_factory=list)  # one entry per validation
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def epoch(self) -> int:
        return int(self.history[-1]["epoch"]) if self.history else 0

    @property
    def best(self) -> dict[str, Any]:
        """The entry with the highest validation F1; of equals, the latest."""
        return sorted(self.history, key=lambda entry: entry["validation_f1"])[-1]

    def record(self, entry: dict[str, Any]) -> None:
        self.history.append(entry)
        if self.best is entry:
            self.best_weights = {name: x.clone() for name, x in self.model.state_dict().items()}

    def save(self, folder: Path) -> None:
        groups = {"model": self.model.state_dict(), "best": self.best_weights}
        groups |= {str(index): x for index, x in self.optimizer.state_dict()["state"].items()}
        # Copies, because safetensors refuses weights that share memory.
        tensors = {
            f"{group}/{name}": x.clone(memory_format=torch.contiguous_format)
            for group, members in groups.items()
            for name, x in members.items()
        }
        metadata = {
            "version": FORMAT_VERSION,
            "settings": json.dumps(self.settings),
            "history": json.dumps(self.history),
        }
        # The log goes first, so that a finished state never sits beside an unfinished log.
        with replacing(folder / "metrics.jsonl") as file:
            file.write("".join(f"{json.dumps(x)}\n" for x in self.history).encode())
        with replacing(folder / STATE_FILE) as file:
            file.write(safetensors.torch.save(tensors, metadata))

    def resume(self, folder: Path) -> None:
        """Take up the run in `folder`, if there is one."""
        path = folder / STATE_FILE
        if not path.exists():
            return
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            with safe_open(path, "pt") as file:
                metadata = file.metadata() or {}
                if metadata.get("version", "1") != FORMAT_VERSION:
                    raise ValueError(
                        f"its format version is {metadata['version']}; upgrade neuralds"
                    )
                settings, history = (json.loads(metadata[key]) for key in ("settings", "history"))
                for key in file.keys():  # noqa: SIM118, the file is not iterable
                    group, name = key.split("/", 1)
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except (SafetensorError, KeyError, ValueError) as error:
            raise ValueError(f"{path} is not a run of the paper's model: {error}") from error
        settings |= asdict(Recipe.recorded(settings))  # with what it did not record
        differences = [
            f"{key} {settings.get(key)}, not {self.settings.get(key)}"
            for key in self.settings | settings
            if settings.get(key) != self.settings.get(key)
        ]
        if differences:
            raise ValueError(
                f"{folder} holds a run with {'; '.join(differences)}: "
                "delete it, or name another (--run-dir)"
            )
        self.history = history
        self.best_weights = groups.pop("best")
        self.model.load_state_dict(groups.pop("model"))
        moments = {int(index): members for index, members in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
