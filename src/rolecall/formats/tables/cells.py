"""Any value as the text of a cell."""

import json
import math
from typing import Any

from rolecall.tables.columns import Joined


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):  # These are as in JSON, which is slow for so many cells.
        return "true" if value else "false"
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return repr(value)
    if isinstance(value, Joined | tuple):
        return "; ".join(map(cell_text, value))
    if isinstance(value, dict) and all(isinstance(part, str) for part in value.values()):
        return "; ".join(f"{name}: {part}" for name, part in value.items())
    return json.dumps(value, ensure_ascii=False)
