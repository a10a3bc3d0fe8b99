"""The same seeds give the same representatives as the release, whose digests these are."""

import hashlib

import pytest

from classical import DSU
from classical.machine.workloads import pairs
from neuralds import NeuralDSU

DIGESTS = {
    0: "0bd70ebc154a",
    1: "266aa9e6a867",
    5: "f0d72592cb36",
    -3: "dde58415df57",
    1180591620717411303433: "f23b898c0191",
}


def representatives(make, seed):
    tied = [x % 7 / 7 for x in range(1000)] if seed == 5 else None
    ds = make(elements=1000, seed=seed, priorities=tied)
    for x in range(1000, 3000):
        ds.add(x)
    ds.union_many(*pairs("random", 3000, 1500))
    return hashlib.sha256(str(ds.find_many(range(3000)).tolist()).encode()).hexdigest()[:12]


@pytest.mark.parametrize("seed", DIGESTS)
@pytest.mark.parametrize("make", [DSU, NeuralDSU.load])
def test_representatives(make, seed):
    assert representatives(make, seed) == DIGESTS[seed]
