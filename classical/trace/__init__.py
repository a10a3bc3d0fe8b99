"""Records of the operations made on a structure, and the workloads that make them."""

from classical.trace.format import Operation, Trace

__all__ = ["Operation", "Trace"]
