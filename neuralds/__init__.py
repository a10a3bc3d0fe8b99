"""Learned data structures: Pointer Graph Networks behind the classical structures' calls."""

from neuralds.errors import ModelError, VerificationError
from neuralds.evaluation import evaluate
from neuralds.structures import NeuralDSU, NeuralLinkCutTree, NeuralStructure
from neuralds.studies.study import study
from neuralds.training import discover, train
from neuralds.verification import explain, mistakes, verify

__all__ = [
    "ModelError",
    "NeuralDSU",
    "NeuralLinkCutTree",
    "NeuralStructure",
    "VerificationError",
    "discover",
    "evaluate",
    "explain",
    "mistakes",
    "study",
    "train",
    "verify",
]
