import pytest

from driftwatch.records.word_changes import in_words, pieces


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("You have 30 days to return it.", "You have 60 days to return it.", "30 → 60"),
        ("You can return it.", "You can not return it.", "(nothing) → not"),
        ("退货期限是三十天。", "退货期限是六十天。", "三 → 六"),
        ("Within 30 days.", "I cannot help with that", ""),
        ("the same", "the same", ""),
        (None, "only one was kept", ""),
    ],
)
def test_the_words_that_differ_are_named_where_the_rest_is_alike(before, after, said):
    assert in_words(before, after) == said
    if said:
        sides = zip(*pieces(before, after), strict=True)
        assert ["".join(side) for side in sides] == [before, after]
