"""Many files in one run: `plan` names their outputs, and `run_here` or `cluster.run_on_ray` captions them."""

from wordcue.pipeline.batch.planning import plan
from wordcue.pipeline.batch.running import run_here
from wordcue.pipeline.batch.tasks import Outcome, Task

__all__ = ["Outcome", "Task", "plan", "run_here"]
