"""Which audio tracks to hear.

Cameras and recorders give each microphone a track, and those belong together. Dubs and commentaries don't, and often
carry no tag to say so. They are told apart by ear: people at microphones take turns, and where one voice reaches two
microphones, both rise and fall with it. A dub talks over the main track, saying something else.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordcue.core.errors import MediaError, UsageError
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress, Progress, ignore_progress
from wordcue.inference.audio import Floats
from wordcue.inference.vad import FRAME_MS, VOICED, detect_voice
from wordcue.media.decoding import decode_track
from wordcue.media.level import even_out
from wordcue.media.probe import AudioTrack
from wordcue.media.source import Source
from wordcue.text.languages import parse_language

Wanted = int | str | Sequence[int] | None  # a number, "1,2", a language, or the default

STAGE = "Comparing the audio tracks"
STRETCH_FRAMES = 1500 // FRAME_MS  # a few syllables, and mostly one person's
MIN_SPEECH_FRAMES = 300 // FRAME_MS  # a word
SAME_VOICE = 0.6  # the correlation of two tracks' loudness within a stretch
TALKING_OVER = 0.4  # of the stretches with speech. In conversation, overlaps are about a tenth.


def choose_tracks(
    source: Source, tracks: Sequence[AudioTrack], wanted: Wanted, on_progress: OnProgress = ignore_progress
) -> tuple[AudioTrack, ...]:
    """Numbers are taken as given. Otherwise it is the main track, with those that belong to it.

    Finding those means reading them, so pass the numbers on instead of choosing twice.
    """
    named = named_tracks(source.path, tracks, wanted)
    if track_numbers(wanted):
        return named
    (main,) = named
    others = [track for track in _of_one_language(main, tracks) if track.codec and track != main]
    if not others or not main.codec or main.channel_count > 2:  # surround sound is a finished mix
        return (main,)
    return _heard_together(source, [main, *others], on_progress) or (main,)


def named_tracks(path: Path, tracks: Sequence[AudioTrack], wanted: Wanted) -> tuple[AudioTrack, ...]:
    """Those with the numbers given, or else the main one. Nothing is read."""
    if not tracks:
        raise MediaError(path, "has no audio. Give a file with sound in it.")
    numbers = track_numbers(wanted)
    if numbers:
        matches = [track for track in tracks if track.number in numbers]
    else:
        matches = [track for track in tracks if wanted is None or track.language == parse_language(str(wanted))]
    if not matches or len(matches) < len(numbers):
        missing = next((number for number in numbers if not 0 < number <= len(tracks)), wanted)
        listed = ", ".join(f"{track.number} ({track.language or 'no language tag'})" for track in tracks)
        raise MediaError(path, f"has no audio track '{missing}'. Choose from: {listed}.")
    if numbers:
        return tuple(matches)
    return (min(matches, key=lambda track: (track.is_commentary, not track.is_default)),)


def track_numbers(wanted: Wanted) -> tuple[int, ...]:
    """In order. There are none for the default, or for a language."""
    text = ",".join(map(str, wanted)) if isinstance(wanted, list | tuple) else "" if wanted is None else str(wanted)
    if re.fullmatch(r"\s*[0-9]{1,9}([\s,+]+[0-9]{1,9})*[\s,]*", text):
        return tuple(sorted({int(number) for number in re.findall("[0-9]+", text)}))
    if "," in text or text[:1].isdecimal():
        raise UsageError(f"'{text}' names no audio tracks. Give a number, several as in 1,2, or one language.")
    return ()


def other_tracks_notices(
    chosen: Sequence[AudioTrack], tracks: Sequence[AudioTrack], has_words: bool
) -> tuple[Notice, ...]:
    """For when one track was chosen by default. A tagged dub or commentary is no cause for doubt."""
    others = _of_one_language(chosen[0], tracks) if has_words else tracks
    if len(chosen) > 1 or all(track in chosen for track in others):
        return ()
    message = f"Only audio track {chosen[0].number} of {len(tracks)} was heard. Choose others with --audio-track."
    return (Notice(message, "tracks"),)


def _of_one_language(main: AudioTrack, tracks: Sequence[AudioTrack]) -> list[AudioTrack]:
    return [track for track in tracks if track.language == main.language and not track.is_commentary]


@dataclass(frozen=True, slots=True)
class _Activity:
    """A row for each stretch, and a column for each of its frames."""

    loudness: Floats
    voice: Floats

    @property
    def has_speech(self) -> bool:
        return bool((self.voice > VOICED).sum() >= MIN_SPEECH_FRAMES)

    def speaks_without(self, other: "_Activity") -> bool:
        return bool(((self._shares > 0.5) & (other._shares == 0)).any())

    def talks_over(self, other: "_Activity") -> bool:
        ours, theirs = self._shares > 0.5, other._shares > 0.5
        # Loudness outlasts a room's echo, and its steps outlast a change of speaker within the stretch.
        likeness = np.maximum(_correlations(self.loudness, other.loudness), _correlations(self._steps, other._steps))
        return bool((ours & theirs & (likeness < SAME_VOICE)).sum() > TALKING_OVER * (ours | theirs).sum())

    @property
    def _shares(self) -> Floats:
        shares: Floats = (self.voice > VOICED).mean(axis=1)
        return shares

    @property
    def _steps(self) -> Floats:
        steps: Floats = np.diff(np.log(self.loudness + 1e-4), axis=1)
        return steps


def _correlations(ours: Floats, theirs: Floats) -> Floats:
    ours, theirs = (rows - rows.mean(axis=1, keepdims=True) for rows in (ours, theirs))
    correlations: Floats = (ours * theirs).mean(axis=1) / (ours.std(axis=1) * theirs.std(axis=1) + 1e-12)
    return correlations


def _heard_together(source: Source, tracks: Sequence[AudioTrack], on_progress: OnProgress) -> tuple[AudioTrack, ...]:
    """Those with speech, so that hiss, music and timecode stay out of the mix."""
    taken: dict[AudioTrack, _Activity] = {}
    for track, activity in zip(tracks, _activities(source, tracks, on_progress), strict=True):
        # Another codec or surround sound mostly means another version of the same mix.
        is_alike = track.codec == tracks[0].codec and track.channel_count <= 2
        if activity.has_speech and all(
            not activity.talks_over(other) and (is_alike or activity.speaks_without(other)) for other in taken.values()
        ):
            taken[track] = activity
    return tuple(sorted(taken, key=lambda track: track.number))


def _activities(source: Source, tracks: Sequence[AudioTrack], on_progress: OnProgress) -> Iterator[_Activity]:
    """The tracks are read side by side, so that the disk gives each part of the file once."""
    streams = {track: _frames(source, track) for track in tracks}
    parts = {track: [np.zeros((2, 0), np.float32)] for track in tracks}
    counts = dict.fromkeys(tracks, 0)
    while streams:
        track = min(streams, key=counts.__getitem__)
        on_progress(Progress(STAGE, counts[track] * FRAME_MS, None))
        if (part := next(streams[track], None)) is None:
            del streams[track]
        else:
            parts[track].append(part)
            counts[track] += part.shape[1]
    length = max(counts.values()) + -max(counts.values()) % STRETCH_FRAMES
    for track in tracks:
        frames = np.pad(np.concatenate(parts[track], axis=1), ((0, 0), (0, length - counts[track])))
        yield _Activity(*frames.reshape(2, -1, STRETCH_FRAMES))


def _frames(source: Source, track: AudioTrack) -> Iterator[Floats]:
    """Each frame's loudness, over its chance of a voice."""
    with suppress(MediaError):  # if the track is chosen, reading it again says what is wrong
        mono = (block[0] for block in decode_track(source, track.number, lambda _: None))
        for frames, voice in detect_voice(even_out(mono)):
            yield np.stack([frames.std(axis=1), voice])
