"""Words into cues."""

from wordcue.captions.rules import Rules
from wordcue.model import Cue, Transcript, Word, join_words


def segment(transcript: Transcript, rules: Rules) -> tuple[Cue, ...]:
    cues: list[list[list[Word]]] = []
    for word in transcript.words:
        lines = cues[-1] if cues else []
        last = lines[-1][-1] if lines else None
        if last is None or last.ends_cue or last.text.endswith((".", "?", "!")) or rules.max_words == 1:
            cues.append([[word]])
        elif len(join_words([*lines[-1], word])) <= rules.max_line_length:
            lines[-1].append(word)
        elif len(lines) < rules.max_lines:
            lines.append([word])
        else:
            cues.append([[word]])
    return tuple(Cue(lines[0][0].start_ms, lines[-1][-1].end_ms, tuple(map(tuple, lines))) for lines in cues)
