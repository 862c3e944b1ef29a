"""The closed list of sounds, and the words by which Whisper describes each."""

import re

# A description is read a token at a time, and the first of these that it matches counts.
DESCRIPTIONS = {
    "music": r"music|piano|guitar|jazz|melod",
    "applause": r"appla|clap",
    "cheering": r"cheer(s|ing)",
    "laughter": r"laugh|chuckl|giggl|cackl",
    "barking": r"bark|\bdog",
    "crying": r"\bcr(y|ies)|\bsob|baby",
    "screaming": r"scream|shriek",
    "coughing": r"cough",
    "snoring": r"snor(e|ing)",
    "birdsong": r"\bbird|chirp",
    "knocking": r"knock",
    "bell": r"bell|chime|\bding",
    "horn": r"horn|honk",
    "gunfire": r"\bgun(s|f| f| s)|\bshots?\b",
    "explosion": r"explo|\bboom",
    "thunder": r"thunder",
    "shattering": r"glass (sh|br)|shatter",
    "typing": r"typing|keyboard|typewriter",
}
# Whisper knows these too, and one that it prefers rules a tag out.
UNTAGGED = (
    r"wind|water|wave|rain|engine|motor|fire crack|click|tick|beep|door (o|c|s)|foot|bang|thud|"
    r"sneez|grunt|groan|sigh|hale|gasp|throat|speak|chatter|howl|meow"
)
OTHER = "other"


def label_for(description: str) -> str | None:
    """None while the words so far name nothing."""
    patterns = DESCRIPTIONS | {OTHER: UNTAGGED}
    return next((label for label, pattern in patterns.items() if re.search(pattern, description)), None)
