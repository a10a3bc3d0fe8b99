"""What a structure knows about the model that runs it, if one does."""

from typing import NamedTuple


class About(NamedTuple):
    description: str = "this structure"  # for messages
    remedy: str = ""  # for the message about an operation that it lacks
    model_error: type[Exception] | None = None  # what a wrong model raises
    exact: bool = True  # False for a model without a certificate
    answers_fit_pointers: bool = True  # False where `union` may say one thing and do another

    def unlearned(self, operation: str) -> NotImplementedError:
        return NotImplementedError(f"{self.description} never learned {operation}{self.remedy}")


HAND_WRITTEN = About()
