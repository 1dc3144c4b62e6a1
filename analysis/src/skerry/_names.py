"""Users' names as they are written into files for other software."""

import re


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def sample_name(island: str, creature: int) -> str:
    return inert(re.sub(r"\s", "_", f"{island}_{creature}"))
