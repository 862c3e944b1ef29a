"""A transcript for Word, with names in bold."""

import io
import re
import zipfile

from wordcue.core.model import join_words
from wordcue.core.track import Cue
from wordcue.formats.direction import runs_right_to_left
from wordcue.formats.document import Document
from wordcue.formats.prose import passages

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write(document: Document) -> bytes:
    import docx  # it takes as long to load as a render takes
    from docx.oxml.parser import OxmlElement

    file = docx.Document()
    about = file.core_properties
    about.title, about.author, about.comments = _NOT_XML.sub(" ", document.name)[:255], "", ""
    about.language = document.language
    # Adding at the end searches the whole body each time, so paragraphs go in before a last one.
    last = file.add_paragraph()
    for time, name, words in passages(document):
        paragraph, text = last.insert_paragraph_before(), join_words(words)
        if right_to_left := runs_right_to_left(Cue(0, 0, (words,))):
            paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
        for part, bold in ((time and f"{time} ", None), (name and f"{name} ", True), (text, None)):
            if part:
                run = paragraph.add_run(_NOT_XML.sub(" ", part))
                run.bold, run.font.rtl = bold, right_to_left or None
    if len(file.paragraphs) > 1:
        file.element.body.remove(last._p)
    saved = io.BytesIO()
    file.save(saved)
    return _undated(saved)


def _undated(archive: io.BytesIO) -> bytes:
    """So that the same words always give the same file."""
    copy = io.BytesIO()
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), old.read(name), zipfile.ZIP_DEFLATED)
    return copy.getvalue()
