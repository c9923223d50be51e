"""The first seeds of each fuzzer. A trial holds its own assertions."""

import random

import pytest

from tests.fuzz import importer, reader


@pytest.mark.parametrize(
    ("fuzzer", "outcomes"), [(reader, {"all read", "some refused"}), (importer, {"imported", "refused"})]
)
def test_damaged_input_is_read_or_refused(tmp_path, fuzzer, outcomes):
    assert {fuzzer.trial(random.Random(seed), tmp_path) for seed in range(250)} == outcomes
