"""From what the user named to captions: their earlier edits, their subtitles, the cached transcript, or a new one."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wordcue.captions.presets import preset_names
from wordcue.captions.speakers import name_speakers, speakers_of
from wordcue.captions.time_rules import frame_rate_of
from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import read_bytes
from wordcue.core.model import Transcript
from wordcue.core.progress import OnProgress
from wordcue.core.track import Track
from wordcue.formats.document import STAND_IN_PICTURE, transcript_of
from wordcue.formats.reading import read_track
from wordcue.formats.timecode import standard_rate
from wordcue.formats.transcript_json import LIMIT_MB, read_saved
from wordcue.hosts.editor.edits.draft import Draft
from wordcue.hosts.editor.work_file import Found, Subject, WorkFile, captions_of, find_work
from wordcue.media.identity import digest, media_key
from wordcue.media.probe import MediaInfo, probe
from wordcue.media.source import Source
from wordcue.media.tracks import choose_tracks
from wordcue.pipeline.cache import MediaCache
from wordcue.pipeline.checking import language_of_text, named_language
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.options import ModelOptions
from wordcue.pipeline.result import Captions
from wordcue.pipeline.stored import cached_transcripts

CUES_TO_TELL_RATE = 10


@dataclass(frozen=True, slots=True)
class Request:
    job: Job
    media: Path | None = None
    transcript: Path | None = None
    names_preset: bool = False  # if not, earlier work keeps its own

    @property
    def given(self) -> Path | None:
        """The file of captions or words that the user named."""
        return Path(self.job.caption.edits) if self.job.caption.edits else self.transcript

    @property
    def path(self) -> Path:
        if not (path := self.media or self.given):
            raise UsageError("Choose a video, a recording or a subtitle file.")
        return path

    def check(self) -> None:
        """Fail now for what a user should hear of where they typed it."""
        self.job.check()
        if self.transcript and self.job.speech.language:
            raise UsageError("--language is for transcribing, so it can't go with --transcript.")
        info = probe(Source(self.media)) if self.media else None
        if self.media and info and self.job.speech.audio_track is not None:
            choose_tracks(Source(self.media), info.tracks, self.job.speech.audio_track)
        if self.transcript:
            read_saved(self.transcript, encoding=self.job.caption.encoding)
        if self.job.caption.edits:
            _subtitles(Path(self.job.caption.edits), self.job, info)


@dataclass(frozen=True, slots=True)
class Opened:
    draft: Draft
    file: WorkFile
    info: MediaInfo | None
    cache: MediaCache | None  # only for media that is in it already
    is_resumed: bool = False
    is_new: bool = False  # heard just now, and kept nowhere else


def open_work(request: Request, on_progress: OnProgress) -> Opened:
    job, folder = request.job, request.path.parent
    source = request.media and Source(request.media)
    info = probe(source) if source else None
    cache = MediaCache(source) if source and job.cache else None
    given = digest([read_bytes(request.given, LIMIT_MB)]) if request.given else None
    key = cache.key if cache else media_key(source) if source else given or ""
    cache = cache if cache and cache.has_transcripts() else None
    stem = (request.given if job.caption.edits and request.given else request.path).stem

    def stored() -> list[Transcript]:
        return cached_transcripts(source, job.speech) if source and cache else []

    earlier = [found for found in find_work(folder, key) if _fits(found, job, given)]
    tracks: tuple[int, ...] = ()
    if source and info and info.tracks:
        wanted = job.speech.audio_track
        known = {found.subject.audio_tracks for found in earlier}
        if wanted is None and len(info.tracks) > 1:
            known |= {each.origin.audio_tracks for each in stored() if each.origin}
        if wanted is None and len(known) == 1:
            tracks = known.pop()
        else:
            tracks = tuple(track.number for track in choose_tracks(source, info.tracks, wanted, on_progress))
        if wanted is None and known and tracks not in known:
            tracks = min(known)
    earlier = [found for found in earlier if found.subject.audio_tracks == tracks]
    edited = [found for found in earlier if found.is_edited]
    must_hear = job.speech.task in ("script", "lyrics") or job.model != ModelOptions()
    transcripts = [] if edited else stored()
    if resumed := edited or ([] if transcripts or must_hear else earlier):
        file = WorkFile(resumed[0].subject, folder, stem, _beside(resumed[0].subject, earlier, folder))
        file.given_now = resumed[0].fields.get("given_now")
        return Opened(resumed[0].draft(), file, info, cache, is_resumed=True)

    is_new = not (request.given or (transcripts and not must_hear))
    if is_new:
        assert source
        # Media that isn't in the cache may have been kept out of it with --no-cache.
        captions = replace(job, cache=cache is not None).captions(source, job.transcriber(), on_progress)
    else:
        captions = _rendered(
            replace(request, job=replace(job, cache=cache is not None)), transcripts, info, on_progress
        )
    draft = _draft_of(captions, job, info)
    origin = draft.about.origin
    tracks = origin.audio_tracks if origin and origin.media_key == key and job.speech.audio_track is None else tracks
    subject = Subject(key, tracks, origin.task if origin else "transcribe", draft.language, given)
    return Opened(draft, WorkFile(subject, folder, stem, _beside(subject, earlier, folder)), info, cache, is_new=is_new)


def with_cast(draft: Draft, job: Job) -> Draft:
    """Earlier work, with what --speakers says now."""
    if (cast := job.caption.cast) is None:
        return draft
    # Voices are merged on the page, where it can be seen and undone.
    named = name_speakers(captions_of(draft).transcript, replace(cast, count=None)).speakers
    speakers = tuple({each.id: each for each in (*draft.about.speakers, *named)}.values())
    return replace(draft, about=replace(draft.about, speakers=speakers), track=replace(draft.track, speakers=speakers))


def _fits(found: Found, job: Job, given: str | None) -> bool:
    """A file that the user names is never overruled by work that began from anything else."""
    subject = found.subject
    if given:
        return given == found.fields.get("given_now", subject.given)
    return (
        (subject.task == "translate") == job.speech.translate
        and job.speech.written_language in (None, subject.language)
        and job.speech.task in ("transcribe", subject.task)
    )


def _beside(subject: Subject, earlier: list[Found], folder: Path) -> Path | None:
    return next((each.path for each in earlier if each.subject == subject and each.path.parent == folder), None)


def _rendered(request: Request, stored: list[Transcript], info: MediaInfo | None, on_progress: OnProgress) -> Captions:
    job, source = request.job, Source(request.media) if request.media else None
    if request.transcript:
        return job.render(request.transcript, source, on_progress)
    if not job.caption.edits:
        return job.render(stored[0], source, on_progress)
    for transcript in stored:
        with suppress(WordcueError):  # a translation, say, which opens without word times
            return job.render(transcript, source, on_progress)
    track = _subtitles(path := Path(job.caption.edits), job, info)
    language = job.speech.written_language or named_language(path) or track.language or language_of_text(track.cues)
    track = replace(track, language=language)
    return Captions.of(transcript_of(track), track, job.caption.load_preset(language), edited=True)


def _subtitles(path: Path, job: Job, info: MediaInfo | None) -> Track:
    rate = job.caption.frame_rate or (info and info.picture and info.picture.frame_rate)
    return read_track(path, encoding=job.caption.encoding, frame_rate=standard_rate(rate) if rate else None)


def _draft_of(captions: Captions, job: Job, info: MediaInfo | None) -> Draft:
    heard, track = captions.transcript, captions.track
    about = replace(heard, words=(), speakers=track.speakers or speakers_of(heard))
    if info:
        about = replace(about, picture=info.picture, duration_ms=heard.duration_ms or info.duration_ms)
    if about.picture is None:  # edits must stay on the frames that the cues are timed to
        rate, found = frame_rate_of(track.cues, job.caption.frame_rate)
        if found == "given" or (found == "times" and len(track.cues) >= CUES_TO_TELL_RATE):
            about = replace(about, picture=replace(STAND_IN_PICTURE, frame_rate=rate))
    options = job.caption.with_absolute_paths()
    source = (
        captions.preset.name
        if captions.preset.name in preset_names() and not options.files().get("preset")
        else options.preset
    )
    return Draft(about, track, captions.preset, str(source), options.overrides).with_cues(track.cues)
