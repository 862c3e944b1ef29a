"""Turning a container's timestamps into places on the player's clock."""

from collections.abc import Hashable

MAX_STEP_FORWARD_S = 10.0  # as FFmpeg's own tool: more than this, in a broadcast stream, is a splice
MAX_STEP_BACK_S = 1.0
MAX_GAP_S = 6 * 3600.0
JITTER_S = 0.1
DRIFT_S = 0.012
DRIFT_LASTS_S = 1.0


class PlayerClock:
    """Follows the packets of all streams, and closes the jumps where recordings were joined."""

    def __init__(self, origin_s: float, *, may_jump: bool) -> None:
        self.offset_s = -origin_s
        self._max_step_s = MAX_STEP_FORWARD_S if may_jump else MAX_GAP_S
        self._ends_s: dict[Hashable, float] = {}

    def follow(self, stream: Hashable, stamp_s: float, duration_s: float) -> None:
        if stream in self._ends_s:
            time_s, expected_s = stamp_s + self.offset_s, self._ends_s[stream]
            # Audio that drops out while the picture runs on is a gap, not a jump.
            if time_s < expected_s - MAX_STEP_BACK_S or time_s > max(self._ends_s.values()) + self._max_step_s:
                self.offset_s += expected_s - time_s
        self._ends_s[stream] = stamp_s + self.offset_s + duration_s


class Pacer:
    """Says how much silence to add, or audio to drop, so that each frame is heard when it is due."""

    def __init__(self) -> None:
        self.heard_s = 0.0
        self._drifted_s = DRIFT_LASTS_S  # the first frame is placed exactly

    def gap_before(self, due_s: float | None, duration_s: float) -> float:
        """Negative for an overlap. Timestamps that merely wobble change nothing."""
        gap_s = 0.0 if due_s is None else due_s - self.heard_s
        self._drifted_s = self._drifted_s + duration_s if abs(gap_s) > DRIFT_S else 0.0
        if abs(gap_s) < JITTER_S and self._drifted_s < DRIFT_LASTS_S:
            gap_s = 0.0
        else:
            self._drifted_s = 0.0
        self.heard_s += gap_s + duration_s
        return gap_s
