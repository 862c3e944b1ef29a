"""Captions each download: yt-dlp --use-postprocessor "Wordcue:preset=netflix;format=srt,vtt" URL"""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yt_dlp.postprocessor.common import PostProcessor
from yt_dlp.utils import PostProcessingError

if TYPE_CHECKING:
    from wordcue.hosts.downloads import DownloadCaptioner


class WordcuePP(PostProcessor):  # type: ignore[misc]
    """Only books the work for after the move: a plugin's own turn comes before chapters or sponsors are cut out."""

    def __init__(self, downloader: Any = None, **options: str) -> None:
        self._unbooked = [_CaptionPP(options)]
        super().__init__(downloader)

    def set_downloader(self, downloader: Any) -> None:
        super().set_downloader(downloader)
        if downloader and self._unbooked:
            downloader.add_post_processor(self._unbooked.pop(), when="after_move")


class _CaptionPP(PostProcessor):  # type: ignore[misc]
    def __init__(self, options: dict[str, str]) -> None:
        super().__init__()
        self._options = options

    @classmethod
    def pp_key(cls) -> str:
        return "Wordcue"

    def run(self, info: dict[str, Any]) -> tuple[list[str], dict[str, Any]]:
        from wordcue import WordcueError  # yt-dlp imports every plugin on every run

        if self.get_param("simulate") or self.get_param("skip_download"):
            return [], info
        media = Path(info["filepath"])
        self.to_screen(f'Captioning "{media}"')
        try:
            done = self._captioner.caption(media, self.to_screen)
        except WordcueError as error:
            raise PostProcessingError(str(error)) from error
        if done is None:
            self.to_screen("The captions are there already; force=true replaces them")
            return [], info
        for notice in done.notices:
            self.report_warning(notice)
        for path in done.outputs:
            self.to_screen(f'Wrote "{path}"')
        return [], info

    @cached_property
    def _captioner(self) -> "DownloadCaptioner":
        from wordcue.hosts.downloads import DownloadCaptioner

        return DownloadCaptioner(self._options)
