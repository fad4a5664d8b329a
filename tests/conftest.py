import json
import signal
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from cpmind.cli.main import run

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Output(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command line in this process."""

    def invoke(*args):
        status = run([str(arg) for arg in args])
        return Output(status, *capsys.readouterr())

    return invoke
