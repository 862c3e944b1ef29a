"""Many files in one run: `plan` names their outputs, and `run_here` or `cluster.run_on_ray` captions them."""

from wordcue.batch.planning import plan
from wordcue.batch.running import run_here
from wordcue.batch.tasks import Outcome, Task

__all__ = ["Outcome", "Task", "plan", "run_here"]
