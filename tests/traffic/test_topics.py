import numpy as np
import pytest

from driftwatch.traffic.topics import COVERS, TopicMap
from driftwatch.traffic.vectors import unit


def texts_on(subjects, each, rng):
    """Vectors of texts whose cosine is about 0.5 on one subject, and 0 between two."""
    centres = np.repeat(np.eye(200)[subjects], each, axis=0)
    return unit((centres + rng.normal(0, 200**-0.5, centres.shape)).astype(np.float32))


def test_a_suite_with_one_case_on_each_subject_has_a_lower_cut():
    rng = np.random.default_rng(0)
    topics = TopicMap(texts_on(range(10), 30, rng))
    assert topics.cut_for(texts_on(range(5), 3, rng)) == pytest.approx(COVERS)
    assert topics.cut_for(texts_on(range(5), 1, rng)) == pytest.approx(0.39)
