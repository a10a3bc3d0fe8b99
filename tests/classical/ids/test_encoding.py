import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from classical.ids import encoding
from classical.ids.numbering import number_pairs

TEXTS = st.lists(st.text("ab\0é字", max_size=3), min_size=1, max_size=30)


@given(st.lists(TEXTS, min_size=1, max_size=3))
@example([["", "a", "", "b", ""], [""]])
@example([[""]])
def test_groups_give_each_string_one_place(chunks):
    sliced = [pa.array(["skipped", *chunk], pa.large_string())[1:] for chunk in chunks]
    strings = [text for chunk in chunks for text in chunk]
    distinct, places = encoding._encode_in_groups(pa.chunked_array(sliced))
    assert sorted(distinct.to_pylist()) == sorted(set(strings))
    assert distinct.take(places).to_pylist() == strings


@pytest.mark.parametrize(("drawn_from", "grouped"), [(1000, False), (4 * 10**6, True)])
def test_long_columns_are_numbered_in_order_of_first_sight(drawn_from, grouped):
    rows = np.random.default_rng(0).integers(drawn_from, size=(2**20, 2))
    us, vs = (pa.array(column).cast(pa.large_string()) for column in rows.T)
    assert encoding._has_many_strings(pa.chunked_array([us, vs])) == grouped

    ids, firsts, seconds = number_pairs(us, vs)
    codes, numbers = pd.factorize(rows.ravel())
    assert ids.tolist() == list(map(str, numbers.tolist()))
    assert np.array_equal(firsts, codes[::2])
    assert np.array_equal(seconds, codes[1::2])
