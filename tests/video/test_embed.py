from dataclasses import replace

import av
import pytest

from tests.formats.samples import MARKUP, captions, cue
from wordcue.core.errors import UsageError, WordcueError
from wordcue.formats.reading import read_track
from wordcue.media.probe import probe
from wordcue.media.source import Source
from wordcue.video.embed import check_can_embed, embedded_path

PICTURE = ("-f", "lavfi", "-i", "testsrc=size=160x90:rate=25:duration=2")
TONE = ("-f", "lavfi", "-i", "sine=duration=2")
GERMAN = captions(cue("Grüß dich|du da", 800), language="de")


def embed(media, result=GERMAN, **options):
    output = embedded_path(media)
    return output, result.embed(media, output, **options)


def packets(path, **selection):
    with av.open(f"file:{path}") as container:
        return [(float(each.pts * each.time_base), bytes(each)) for each in container.demux(**selection) if each.size]


def tracks(path):
    with av.open(f"file:{path}") as container:
        return [(stream.codec_context.name, stream.language) for stream in container.streams.subtitles]


def cue_after_first_frame_s(path):
    start_s = next(time_s for time_s, data in packets(path, subtitles=0) if "Grüß".encode() in data)
    return start_s - min(time_s for time_s, _ in packets(path, video=0))


@pytest.mark.parametrize(
    ("suffix", "track"),
    [
        (".mp4", ("mov_text", "deu")),
        (".MOV", ("mov_text", "ger")),
        (".mkv", ("srt", "ger")),
        (".webm", ("webvtt", "ger")),
    ],
)
def test_adds_a_tagged_track_and_copies_the_rest(ffmpeg, tmp_path, suffix, track):
    media = tmp_path / f"-i a:b 'c' %d{suffix}"
    ffmpeg(*PICTURE, *TONE, "-deadline", "realtime", media)
    before = media.read_bytes()
    output, notices = embed(media)
    assert (tracks(output), notices) == ([track], ())
    for kind in ("video", "audio"):
        assert [data for _, data in packets(output, **{kind: 0})] == [data for _, data in packets(media, **{kind: 0})]
    first_frame_s = min(time_s for time_s, _ in packets(media, video=0))
    assert cue_after_first_frame_s(output) == pytest.approx(0.8 - first_frame_s, abs=0.01)
    assert media.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "arguments", "first_frame_s"),
    [
        ("offset.ts", (*PICTURE, *TONE, "-output_ts_offset", 600), 0.011),
        ("late-sound.ts", (*PICTURE, "-itsoffset", 0.6, *TONE), 0),
        ("offset.mkv", (*PICTURE, *TONE, "-c:a", "flac", "-output_ts_offset", 5), 0),
        ("late-picture.mp4", ("-itsoffset", 0.4, *PICTURE, *TONE, "-vsync", "passthrough"), 0.4),
        ("old.avi", (*PICTURE, *TONE, "-c:a", "pcm_s16le"), 0),
    ],
)
def test_cues_keep_to_the_players_clock(ffmpeg, tmp_path, name, arguments, first_frame_s):
    ffmpeg(*arguments, tmp_path / name)
    assert cue_after_first_frame_s(embed(tmp_path / name)[0]) == pytest.approx(0.8 - first_frame_s, abs=0.005)


def test_keeps_subtitles_timecode_chapters_and_title(ffmpeg, tmp_path):
    captions(cue("Hello")).save(tmp_path / "old.srt")
    (tmp_path / "meta").write_text(";FFMETADATA1\ntitle=Talk\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=2\ntitle=One\n")
    inputs = (*PICTURE, *TONE, "-i", tmp_path / "old.srt", "-i", tmp_path / "meta", "-map_metadata", 3)
    options = ("-c:s", "mov_text", "-metadata:s:s:0", "language=eng", "-timecode", "10:00:00:00")
    ffmpeg(*inputs, *options, tmp_path / "talk.mp4")
    output, notices = embed(tmp_path / "talk.mp4")
    assert (tracks(output), notices) == ([("mov_text", "eng"), ("mov_text", "deu")], ())
    assert probe(Source(output)).picture.timecode == "10:00:00:00"
    with av.open(str(output)) as container:
        assert (container.metadata["title"], len(container.chapters())) == ("Talk", 1)


def test_keeps_attachments_and_carries_karaoke_in_matroska(ffmpeg, tmp_path):
    (tmp_path / "font.ttf").write_bytes(b"font")
    attach = ("-attach", tmp_path / "font.ttf", "-metadata:s:t:0", "mimetype=font/ttf")
    ffmpeg(*PICTURE, "-frames:v", 1, tmp_path / "art.png")
    cover = ("-attach", tmp_path / "art.png", "-metadata:s:t:1", "mimetype=image/png")
    ffmpeg(*PICTURE, *attach, *cover, tmp_path / "talk.mkv")
    output, notices = embed(tmp_path / "talk.mkv", karaoke=True)
    assert rb"{\kf40}" in packets(output, subtitles=0)[0][1]
    with av.open(str(output)) as container:
        assert (len(container.streams.attachments), notices) == (1, ())
        art = container.streams.video[1]
        assert (art.metadata["filename"], art.disposition) == ("art.png", av.stream.Disposition.attached_pic)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_markup_stays_text(ffmpeg, tmp_path, suffix):
    ffmpeg(*PICTURE, tmp_path / f"talk{suffix}")
    ffmpeg("-i", embed(tmp_path / f"talk{suffix}", captions(cue(MARKUP)))[0], tmp_path / "back.srt")
    assert read_track(tmp_path / "back.srt").cues[0].text == MARKUP


def test_karaoke_in_mp4_is_plain_and_says_so(ffmpeg, tmp_path):
    ffmpeg(*TONE, tmp_path / "talk.m4a")
    output, (notice,) = embed(tmp_path / "talk.m4a", karaoke=True)
    assert "--burn" in notice
    assert sum(b"dich" in data for _, data in packets(output, subtitles=0)) == 1


def test_failures_are_one_line_and_leave_nothing(ffmpeg, tmp_path, monkeypatch):
    media = tmp_path / "talk.mp4"
    ffmpeg(*PICTURE, media)
    with pytest.raises(UsageError, match="is the original"):
        GERMAN.embed(media, media, force=True)
    with pytest.raises(WordcueError, match=r"^[^\n]*out.webm: the captions can't be embedded \(ffmpeg: [^\n]*$"):
        GERMAN.embed(media, tmp_path / "out.webm")
    assert list(tmp_path.iterdir()) == [media]
    monkeypatch.setenv("PATH", "")
    with pytest.raises(WordcueError, match="--embed needs the ffmpeg program"):
        check_can_embed(media)


@pytest.mark.parametrize("suffix", ["mkv", "mp4"])
@pytest.mark.parametrize("edited", [False, True])
def test_a_track_that_no_person_saw_is_titled_as_generated(ffmpeg, tmp_path, suffix, edited):
    ffmpeg("-f", "lavfi", "-i", "sine=d=2", media := tmp_path / f"a.{suffix}")
    replace(captions(cue("Hello")), edited=edited).embed(media, output := tmp_path / f"b.{suffix}")
    with av.open(str(output)) as container:
        assert ("English (generated)" in container.streams.subtitles[0].metadata.values()) != edited
