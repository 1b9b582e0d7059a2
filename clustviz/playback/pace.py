"""How long Auto stays on each step."""

LONGEST = 0.65  # seconds
WHOLE = 20.0  # about how long a run of many steps takes

_SLOW_STEPS = 4  # at either end, where a run is interesting
_MIDDLE = WHOLE - 4 * _SLOW_STEPS * LONGEST  # the remaining time, shared by all steps


def dwell(step: int, steps: int) -> float:
    """Seconds to show step number `step` of `steps`, at normal speed."""
    from_an_end = max(1, min(step, steps - step))
    return min(LONGEST, LONGEST * (_SLOW_STEPS / from_an_end) ** 2 + _MIDDLE / max(1, steps))


def advance(step: int, steps: int, seconds: float) -> int:
    """The step that is due this long after `step` appeared: the next one, or one further on."""
    while True:
        # Far from the ends, neighbouring steps last about as long, so several are passed at once.
        stride = max(1, min(step, steps - step) // 200)
        seconds -= stride * dwell(step, steps)
        step += stride
        if step >= steps or seconds < dwell(step, steps):
            return min(step, steps)
