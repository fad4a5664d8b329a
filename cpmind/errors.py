"""The few errors that the library raises."""


class CpmindError(Exception):
    """Base of every error that cpmind raises on purpose."""


class InputError(CpmindError, ValueError):
    """Bad input, or input past a stated limit. `line` counts from 1, where there is one."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")
        self.cause = cause
        self.line = line


class LimitReached(CpmindError):
    """Time or memory ran out first, so the answer is unknown."""


class InternalError(CpmindError):
    """An engine's answer failed its independent check. Always a bug in cpmind."""
