"""What whoever starts the server decides. A request can change none of it."""

from dataclasses import dataclass, field

from wordcue.pipeline.jobs import Job


@dataclass(frozen=True, slots=True)
class Settings:
    api_key: str | None = field(default=None, repr=False)
    open_to_network: bool = False  # other machines may call without a key
    max_upload_mb: int = 1000
    max_requests: int = 32  # uploading, waiting or being transcribed
    job: Job = field(default_factory=Job)  # a request adds its language, task and terms
