"""Make sample.mp4: sample.txt, spoken by a Piper voice over a plain picture.

Needs ffmpeg on PATH and `pip install piper-tts`. The voice was trained on LJ Speech, which is in the public domain.
"""

import subprocess
import tempfile
import wave
from pathlib import Path

from huggingface_hub import hf_hub_download
from piper import PiperVoice

HERE = Path(__file__).parent
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
PAUSE_S = 0.5
PICTURE = "gradients=size=640x360:rate=24000/1001:c0=0x14314f:c1=0x2f6f73:n=2:speed=0.004:seed=1"


def speak(text: str, path: Path) -> None:
    model, config = (hf_hub_download("rhasspy/piper-voices", name) for name in (VOICE, f"{VOICE}.json"))
    voice = PiperVoice.load(model, config)
    pause = bytes(2 * int(PAUSE_S * voice.config.sample_rate))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))
        file.writeframes(pause + b"".join(sentence.audio_int16_bytes + pause for sentence in voice.synthesize(text)))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        speech = Path(scratch, "speech.wav")
        speak((HERE / "sample.txt").read_text("utf-8"), speech)
        inputs = ["-f", "lavfi", "-i", PICTURE, "-i", str(speech), "-shortest"]
        encoding = ["-pix_fmt", "yuv420p", "-crf", "30", "-b:a", "48k", "-movflags", "+faststart"]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *inputs, *encoding, str(HERE / "sample.mp4")], check=True)


if __name__ == "__main__":
    main()
