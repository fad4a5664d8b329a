"""What lets a board or an answer show itself in a script or a notebook.

The words belong to report/, which stands above the classes that it describes. This is one of the
two imports that point up; pyproject.toml names them.
"""

from typing import Any

from cpmind.errors import LimitReached
from cpmind.status import Status


class Reported:
    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints, as plain dicts and lists."""
        from cpmind.report.forms import json_of

        return json_of(self)

    def __str__(self) -> str:
        from cpmind.report.forms import text_of

        return text_of(self)

    def _repr_html_(self) -> str:
        from cpmind.report.forms import html_of

        return html_of(self)


class WithStatus(Reported):
    """An answer with a `status`. It is true for yes or found, and false for no or none."""

    def __bool__(self) -> bool:
        status: Status = vars(self)["status"]
        if status is Status.UNKNOWN:
            why = vars(self).get("reason") or "a limit came first"
            raise LimitReached(f"the answer is unknown, so it is neither true nor false: {why}")
        return status not in (Status.NO, Status.NONE)
