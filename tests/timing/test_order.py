from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from wordcue import Word
from wordcue.timing.order import in_order

TIMES = st.integers(-500, 3000)


@given(st.lists(st.builds(Word, st.text("ab", min_size=1), TIMES, TIMES), max_size=30), st.integers(30, 2500))
def test_any_words_come_out_in_order_with_length_and_inside(words, limit_ms):
    placed = in_order(words, limit_ms)
    assert [word.text for word in placed] == [word.text for word in words]
    assert all(0 <= word.start_ms < word.end_ms <= limit_ms for word in placed)
    assert all(first.end_ms <= second.start_ms for first, second in pairwise(placed))
    assert in_order(placed, limit_ms) == placed
