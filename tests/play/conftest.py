import pytest

from cpmind.strategy.greedy import position


@pytest.fixture
def too_large(monkeypatch):
    """Treat every game as one that cannot be listed."""
    monkeypatch.setattr(position, "MAX_LISTED", 0)
