"""A confidence as people see it."""


def percent(confidence: float) -> str:
    """A half goes up, as it does in the pages' scripts."""
    return f"{int(100 * confidence + 0.5)}%"
