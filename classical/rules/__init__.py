"""The shipped structures in step form, and the specifications, which allow many algorithms."""

from classical.rules.dsu import dsu as _dsu
from classical.rules.dsu_spec import dsu_spec as _dsu_spec
from classical.rules.link_cut import lct, lct_max
from classical.rules.link_cut_full import lct_full

RULES = {rule.declaration.name: rule for rule in (_dsu, lct, lct_max, lct_full)}
SPECIFICATIONS = {_dsu_spec.declaration.name: _dsu_spec}
