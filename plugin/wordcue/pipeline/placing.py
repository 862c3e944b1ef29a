"""Keeping one recording's outputs apart from another's of the same name, run after run."""

import os
from dataclasses import replace
from pathlib import Path

from wordcue.core.errors import MediaError
from wordcue.pipeline.delivery import Delivery
from wordcue.pipeline.ledger import Mark, Record, record_of


def placed(delivery: Delivery, media: Path, language: str | None) -> Delivery:
    """`delivery`, in a subfolder if its names are another recording's, and free to replace what `media` outgrew."""
    records = _records(delivery, media, language)
    if not records:
        return delivery
    mark = Mark.of(media)
    if delivery.folder:
        delivery = _in_own_folder(delivery, delivery.folder, media, mark, language)
        records = _records(delivery, media, language)
    if delivery.force:
        return delivery
    outdated = set()
    for path, record in records.items():
        if record.mark.has_grown_into(media):
            if not record.is_untouched(path):
                cause = f"has grown since {path} was made, and that file has been edited"
                raise MediaError(media, f"{cause}. Move it away, or use --force to replace it.")
            outdated.add(path)
        elif delivery.folder and not record.mark.is_same_content(mark):  # as when a camera's card is used again
            cause = f"is not the recording that {path} was made from"
            raise MediaError(media, f"{cause}. Choose another folder with -d, or use --force to replace it.")
    return replace(delivery, outdated=frozenset(outdated))


def _in_own_folder(delivery: Delivery, folder: Path, media: Path, mark: Mark, language: str | None) -> Delivery:
    """day2/C0001.MP4 gets DIR/day2/C0001.srt when DIR/C0001.srt is day 1's."""
    parents = Path(os.path.realpath(media.parent)).parts[1:]
    free = None
    for depth in range(len(parents) + 1):
        candidate = replace(delivery, folder=folder.joinpath(*parents[len(parents) - depth :]))
        marks = [record.mark for record in _records(candidate, media, language).values()]
        if marks and all(each.place == mark.place or each.is_same_content(mark) for each in marks):
            return candidate
        free = free or (None if marks else candidate)
    is_told_to_replace = delivery.force and not delivery.keep_existing  # one named file; a batch names no output
    return delivery if is_told_to_replace else free or delivery


def _records(delivery: Delivery, media: Path, language: str | None) -> dict[Path, Record]:
    return {path: record for path in delivery.paths(media, media, language).values() if (record := record_of(path))}
