"""The shipped structures in step form, and the specifications, which allow many algorithms."""

from classical.rules.avl import avl as _avl
from classical.rules.dsu import dsu as _dsu
from classical.rules.dsu_spec import dsu_spec as _dsu_spec
from classical.rules.heaps import pairing_heap, skew_heap
from classical.rules.link_cut import lct, lct_max
from classical.rules.link_cut_full import lct_full

RULES = {rule.declaration.name: rule for rule in (_dsu, lct, lct_max, lct_full)}
# These have no shipped model.
STUDY_RULES = {rule.declaration.name: rule for rule in (skew_heap, pairing_heap, _avl)}
SPECIFICATIONS = {_dsu_spec.declaration.name: _dsu_spec}
ALL_RULES = RULES | STUDY_RULES | SPECIFICATIONS
