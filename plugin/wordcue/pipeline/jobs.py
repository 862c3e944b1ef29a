"""The one pipeline. Every front end makes a `Job` and calls it."""

import glob
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordcue.core.errors import WordcueError
from wordcue.core.model import Transcript
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.core.track import Track
from wordcue.formats.transcript_json import read_saved
from wordcue.media.source import Source
from wordcue.pipeline.cache import MediaCache
from wordcue.pipeline.delivery import STDOUT, UNKNOWN_LANGUAGE, Delivery, Done
from wordcue.pipeline.ledger import Mark, keep_records
from wordcue.pipeline.options import CaptionOptions, ModelOptions, SpeechOptions
from wordcue.pipeline.placing import placed
from wordcue.pipeline.rendering import make_captions
from wordcue.pipeline.result import Captions
from wordcue.pipeline.stored import cached_transcripts, editor_preset

if TYPE_CHECKING:
    from wordcue.pipeline.transcriber import Transcriber


@dataclass(frozen=True, slots=True)
class Job:
    """All that is to be done to a file. It holds no model, so it can be sent to another process."""

    delivery: Delivery = Delivery()  # noqa: RUF009
    speech: SpeechOptions = SpeechOptions()  # noqa: RUF009
    caption: CaptionOptions = CaptionOptions()  # noqa: RUF009
    model: ModelOptions = ModelOptions()  # noqa: RUF009
    cache: bool = True

    @staticmethod
    def among(named: Mapping[str, Any]) -> "Job":
        """From a call's or a command's arguments, which have the options' names."""
        parts = Delivery.among(named), SpeechOptions.among(named), CaptionOptions.among(named)
        return Job(*parts, ModelOptions.among(named), named.get("cache", True))

    def transcriber(self) -> "Transcriber":
        from wordcue.pipeline.transcriber import Transcriber

        return Transcriber(self.model.backend, self.model.model, self.model.device, self.model.options)

    def check(self) -> None:
        """Fail now for a mistake that would stop every file."""
        self.caption.load_preset(self.speech.written_language)
        self.caption.wording(self.speech.terms())

    def captions(
        self, media: Source, transcriber: "Transcriber", on_progress: OnProgress = ignore_progress
    ) -> Captions:
        """Hear the media and make its captions, with nothing written."""
        self.caption.load_preset()  # a mistake in it should cost no time
        style = self.caption.wording(self.speech.terms())
        speech = self.speech
        if (cast := self.caption.cast) and cast.count != 1:
            speech = replace(speech, speaker_count=cast.count, needs_speakers=True)
        transcript = transcriber.stream(media, speech, cache=self.cache, on_progress=on_progress).transcript()
        if self.cache and self._is_named_by_speech:
            self._remembered_language(media, lambda: transcript.language)
        return make_captions(transcript, self.caption, style, media, cache=self.cache, on_progress=on_progress)

    def render(
        self, words: Transcript | str | Path, media: Source | None = None, on_progress: OnProgress = ignore_progress
    ) -> Captions:
        """Captions from a transcript, its JSON file, or media that was captioned before."""
        saved = None
        if isinstance(words, Transcript):
            transcripts = [words]
        elif is_transcript_file(Path(words)):
            transcript, saved = read_saved(words, encoding=self.caption.encoding)
            transcripts = [transcript]
            if saved and (captions := self._as_left(Path(words), transcript, saved, media)):
                return captions
        else:
            transcripts, media = cached_transcripts(Source(Path(words)), self.speech), media or Source(Path(words))
        style = self.caption.wording(self.speech.terms())
        refusals: list[WordcueError] = []
        for transcript in transcripts:  # edits tell which of several they were made from
            try:
                return make_captions(
                    transcript, self.caption, style, media, saved=saved, cache=self.cache, on_progress=on_progress
                )
            except WordcueError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]
        which = "no transcript" if replace(self.speech, glossary=()) == SpeechOptions() else "no such transcript"
        raise WordcueError(f"{words}: has {which} in the cache. Caption it first, or give a transcript's .json file.")

    def run(self, media: Path, transcriber: "Transcriber", on_progress: OnProgress = ignore_progress) -> Done:
        """Caption one file and write its outputs."""
        delivery, language = self._delivery_for(media, transcriber)
        delivery.check(media, media, language, self.inputs)
        mark = Mark.of(media)
        captions = self.captions(Source(media), transcriber, on_progress)
        done = delivery.deliver(captions, media, media, on_progress, self.speech.audio_track)
        keep_records((path for path in done.outputs if path != STDOUT), mark)
        return done

    def run_render(self, words: Path, media: Path | None, on_progress: OnProgress = ignore_progress) -> Done:
        """`render`, and write the outputs."""
        media = media or (None if is_transcript_file(words) else words)
        captions = self.render(words, Source(media) if media else None, on_progress)
        language = captions.transcript.language
        delivery = placed(self.delivery, media, language) if media == words and media else self.delivery
        delivery.check(words, media, language, self.inputs)
        done = delivery.deliver(captions, words, media, on_progress, self.speech.audio_track)
        if media:
            keep_records((path for path in done.outputs if path != STDOUT), Mark.of(media))
        return done

    def outputs(self, media: Path, language: str | None = None) -> list[Path]:
        return list(self.delivery.paths(media, media, language or self.speech.written_language).values())

    def finished(self, media: Path, transcriber: "Transcriber") -> bool:
        """Whether every output is there, was not made from something else, and is to be kept."""
        delivery, language = self._delivery_for(media, transcriber)
        return all(map(delivery.is_kept, delivery.paths(media, media, language).values()))

    def planned(self, media: Path, transcriber: "Transcriber", unknown_language: str | None = None) -> list[Path]:
        """`outputs`, where they go in view of earlier runs."""
        delivery, language = self._delivery_for(media, transcriber)
        return list(delivery.paths(media, media, language or unknown_language).values())

    def spoken_language(self, media: Path, transcriber: "Transcriber") -> str | None:
        """It takes a short listen, once."""
        return self._remembered_language(
            Source(media), lambda: transcriber.detect_language(media, audio_track=self.speech.audio_track)
        )

    @property
    def inputs(self) -> list[Path]:
        return [*self.speech.files().values(), *self.caption.files().values()]

    def _as_left(self, path: Path, transcript: Transcript, saved: Track, media: Source | None) -> Captions | None:
        """The editor's cues in the look that they had there, unless an option asks for other cues."""
        left, options = editor_preset(path, self.caption.encoding), self.caption
        if left is None or options.edits or str(options.preset) not in ("default", left.preset):
            return None
        wording = options.wording(self.speech.terms())
        captions = make_captions(transcript, replace(options, preset="default"), wording, media, saved=saved)
        own = replace(left, overrides={**left.overrides, **options.overrides})
        try:
            return replace(captions, preset=own.load_preset(transcript.language)) if captions.edited else None
        except WordcueError as error:
            notices = (*captions.transcript.notices, Notice(f"The cues have the default look, not their own. {error}"))
            return replace(captions, transcript=replace(captions.transcript, notices=notices))

    def _delivery_for(self, media: Path, transcriber: "Transcriber") -> tuple[Delivery, str | None]:
        """Where this file's outputs go, and the language in their names if that can be known yet."""
        self.caption.load_preset()
        Source(media).check_exists()
        language = self.speech.written_language
        # Beside a film.de.srt, only the spoken language tells our own output from a downloaded translation.
        if self._is_named_by_speech and self._has_tagged_outputs(media):
            language = self.spoken_language(media, transcriber)
        return placed(self.delivery, media, language), language

    def _remembered_language(self, media: Source, find: Callable[[], str | None]) -> str | None:
        return MediaCache(media).fact(("language", self.speech.audio_track), find) if self.cache else find()

    @property
    def _is_named_by_speech(self) -> bool:
        return self.delivery.language_suffix and not self.delivery.output and not self.speech.written_language

    def _has_tagged_outputs(self, media: Path) -> bool:
        first = self.outputs(media)[0]
        stem, tag, suffix = first.name.rpartition(f".{UNKNOWN_LANGUAGE}.")
        return bool(tag) and any(first.parent.glob(f"{glob.escape(stem)}.*.{glob.escape(suffix)}"))


def is_transcript_file(path: Path) -> bool:
    return path.suffix.lower() == ".json"
