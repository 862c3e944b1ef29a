"""Captions that someone corrected, joined to the words that were heard."""

from dataclasses import replace
from itertools import chain

from wordcue.captions.dialogue import undashed
from wordcue.captions.speakers import speaker_names, speakers_of, without_labels
from wordcue.core.model import Speaker, Transcript, Word
from wordcue.core.track import Track
from wordcue.timing.edits import apply_edits


def edited(transcript: Transcript, track: Track, name: str) -> tuple[Transcript, Track]:
    """The track keeps all that the file said, and gains word times. `name` is for messages."""
    track = without_labels(track, speaker_names(speakers_of(transcript)).values())
    track = _with_known_speakers(track, transcript)
    transcript, track = apply_edits(transcript, replace(track, language=transcript.language or track.language), name)
    # Dialogue dashes belong to these cues, and would be in the way of any that are made afresh.
    shown = chain.from_iterable(undashed(cue).words for cue in track.cues)
    words = tuple(
        replace(word, text=bare.text.lstrip("\u202b").rstrip("\u202c") or bare.text, runs=bare.runs)
        for word, bare in zip(transcript.words, shown, strict=True)
    )
    return replace(transcript, words=words, speakers=track.speakers or transcript.speakers), track


def _with_known_speakers(track: Track, transcript: Transcript) -> Track:
    """A name that we wrote for a voice means that voice again."""
    known = {name: voice for voice, name in speaker_names(speakers_of(transcript)).items()}
    ids = {speaker.id: known.get(speaker.id, speaker.id) for speaker in track.speakers}
    if all(old == new for old, new in ids.items()) or len(set(ids.values())) < len(ids):
        return track

    def renamed(word: Word) -> Word:
        return replace(word, speaker=ids.get(word.speaker or ""))

    cues = tuple(replace(cue, lines=tuple(tuple(map(renamed, line)) for line in cue.lines)) for cue in track.cues)
    return replace(track, cues=cues, speakers=tuple(Speaker(ids[each.id], each.name) for each in track.speakers))
