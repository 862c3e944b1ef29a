"""Make docs/looks.png and docs/looks.webp: the built-in looks, still and moving, over a generated picture.

Needs ffmpeg with libass and libwebp, and fonts for Arabic, Japanese and colour emoji, such as Noto's.
"""

import subprocess
import tempfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import wordcue
from wordcue.captions.presets import LOOKS, load_preset
from wordcue.core.model import Picture, Transcript, Word
from wordcue.core.track import Cue, Placement
from wordcue.video.drawing import drawing_of
from wordcue.video.preview import LABEL

DOCS = Path(__file__).parent.parent / "docs"
WORD_MS = 380
PICTURE = Picture(1080, 1080, Fraction(20))
BAND = 0.48  # of that picture's height, around its middle, is shown
COLOURS = (("2B1B5A", "C0457A"), ("0F3D4C", "2C9C8F"), ("1B2A6B", "4F8FE0"), ("0B1026", "2A1F5C"), ("7A2E2E", "E8964A"))
ENGLISH = "Captions that people love❤️ to watch."
SONG = "Row, row, row your boat, gently down the stream."
# A look, its language, its words, and which of them is being said.
STILLS = [
    *((look, "en", SONG if look in ("karaoke", "lyrics") else ENGLISH, 2) for look in LOOKS),
    ("box", "ar", "ترجمة يحبها الجميع", 1),
    ("shorts", "ja", "みんなが 見たく なる", 1),
    ("glow", "ru", "Каждое слово вовремя", 1),
    ("sticker", "hi", "हर शब्द सही समय पर", 1),
]
MOVING = [
    (look, "en", "Make every word land right on time🔥", 0)
    for look in ("shorts", "box", "reveal", "glow", "podcast", "sticker")
]


def scripts(look: str, language: str, text: str) -> list[str]:
    """The look's captions, and its name."""
    starts_ms = range(0, 60_000, WORD_MS)
    words = (
        Word(w, ms, ms + WORD_MS, joined=language == "ja" and ms > 0)
        for w, ms in zip(text.split(), starts_ms, strict=False)
    )
    overrides = {"position": "middle", "size_percent": 1.2 * load_preset(look).style.size_percent}
    overrides |= {"max_lines": 1, "size_percent": 7.6} if look == "lyrics" else {}
    captions = wordcue.render(Transcript(tuple(words), language), preset=look, overrides=overrides)
    name = Cue(0, 60_000, ((Word(look, 0, 1),),), placement=Placement("top", "left", 2.5, 52.5 - 50 * BAND))
    label = wordcue.Captions(
        captions.transcript, (name,), replace(captions.preset, style=replace(LABEL, size_percent=4))
    )
    return [drawing_of(each, PICTURE).script for each in (captions.document(), label.document(karaoke=False))]


def sheet(tiles: list[tuple[str, str, str, int]], columns: int, side_px: int, output: Path, *options: str) -> None:
    graph, height_px = [], round(BAND * side_px / 2) * 2
    with tempfile.TemporaryDirectory() as folder:
        for index, (look, language, text, said) in enumerate(tiles):
            for name, script in zip("ab", scripts(look, language, text), strict=True):
                Path(folder, f"{index}{name}.ass").write_text(script, "utf-8")
            dark, light = COLOURS[3 if look == "glow" else (0, 1, 2, 4)[(index + index // columns) % 4]]
            ends = f"x0=0:y0=0:x1=0:y1={side_px - 1}:speed=0.00001"
            graph.append(
                f"gradients=size={side_px}x{side_px}:rate={PICTURE.frame_rate}:c0=0x{dark}:c1=0x{light}:{ends},"
                f"format=rgb24,trim=end_frame=1,loop=-1:1,setpts=N+{(said and said + 0.6) * WORD_MS / 1000}/TB,"
                f"ass={index}a.ass,ass={index}b.ass,crop={side_px}:{height_px},setpts=N[t{index}]"
            )
        layout = "|".join(f"{n % columns * side_px}_{n // columns * height_px}" for n in range(len(tiles)))
        graph.append("".join(f"[t{n}]" for n in range(len(tiles))) + f"xstack={len(tiles)}:{layout}")
        command = ["ffmpeg", "-v", "error", "-nostdin", "-y", "-lavfi", ";".join(graph), *options, str(output)]
        subprocess.run(command, cwd=folder, check=True)


if __name__ == "__main__":
    sheet(STILLS, 4, 400, DOCS / "looks.png", "-frames:v", "1", "-pred", "mixed")
    sheet(MOVING, 3, 300, DOCS / "looks.webp", "-t", "3", "-c:v", "libwebp_anim", "-loop", "0", "-quality", "88")
