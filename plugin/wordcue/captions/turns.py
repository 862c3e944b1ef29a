"""What turns of speech mean to the search for cues: where a cue must end, and when two people may share one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordcue.captions.break_costs import BreakCosts
from wordcue.captions.dialogue import dash_for, opening_dash, voices
from wordcue.captions.layout import Integers
from wordcue.captions.rules import DASHES, Rules
from wordcue.core.model import Word
from wordcue.text.width import width

# An exchange is quick if the answer comes this soon, and one of the two lines is said this fast.
QUICK_ANSWER_MS = 700
BRIEF_LINE_MS = 1200
# On top of what the same two lines would cost as two cues.
QUICK_EXCHANGE = -1.0
SLOW_EXCHANGE = 3.0
PART_OF_A_SENTENCE = 3.0  # for each line that runs on from the cue before, or into the next


class Turns:
    """Indexed by place, as in the search: place n is just before word n."""

    def __init__(
        self, words: Sequence[Word], breaks: BreakCosts, starts_ms: Integers, ends_ms: Integers, rules: Rules
    ) -> None:
        total = len(words)
        self._starts_ms, self._ends_ms = starts_ms, ends_ms
        said = voices(words)
        self.places = [
            place
            for place in range(1, total)
            if said[place] != said[place - 1]
            or (words[place].text[0] in DASHES and breaks.ends_sentence[place - 1] and opening_dash(words[place].text))
        ]
        stops = np.array([*self.places, total, total], np.int64)
        following = np.searchsorted(stops, np.arange(total), "right")
        self.ends: Integers = stops[following]  # of the turn that each word is in
        self.may_share = bool(self.places and rules.dialogue_dash and rules.max_lines > 1)
        self.limits: Integers = stops[following + self.may_share]  # of a cue that starts with each word
        self._between_sentences = np.append(True, breaks.ends_sentence)
        self._between_sentences[stops] = True
        # The columns that a dash takes before each word, on a shared cue's upper and lower line.
        self.dashes = np.full((2, total + 1), width(rules.dialogue_dash), np.int64)
        self.dashes[0] *= rules.dash_first_line
        for place in (place for place, word in enumerate(words if self.may_share else ()) if word.text[0] in DASHES):
            self.dashes[:, place] = [width(dash_for(words[place], rules, first_line=upper)) for upper in (True, False)]

    def sharing_costs(self, firsts: Integers, lasts: Integers) -> NDArray[np.float64]:
        """For cues from `firsts` up to `lasts` that each hold a change of speaker."""
        turns = self.ends[firsts]
        upper_ms = self._ends_ms[turns - 1] - self._starts_ms[firsts]
        lower_ms = self._ends_ms[lasts - 1] - self._starts_ms[turns]
        soon = self._starts_ms[turns] - self._ends_ms[turns - 1] <= QUICK_ANSWER_MS
        costs = np.where(soon & (np.minimum(upper_ms, lower_ms) <= BRIEF_LINE_MS), QUICK_EXCHANGE, SLOW_EXCHANGE)
        for edges in (firsts, lasts):
            costs += PART_OF_A_SENTENCE * ~self._between_sentences[edges]
        return costs
