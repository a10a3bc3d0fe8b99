"""Learned data structures: Pointer Graph Networks behind the classical structures' calls."""

from neuralds.errors import ModelError, VerificationError
from neuralds.structures import NeuralDSU, NeuralLinkCutTree, NeuralStructure
from neuralds.training import discover, train
from neuralds.verification import explain, verify

__all__ = [
    "ModelError",
    "NeuralDSU",
    "NeuralLinkCutTree",
    "NeuralStructure",
    "VerificationError",
    "discover",
    "explain",
    "train",
    "verify",
]
