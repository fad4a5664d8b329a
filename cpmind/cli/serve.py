"""`cpmind serve`: the web page."""

import click

from cpmind.cli.output import warn
from cpmind.cli.stats import no_record_option, record_option
from cpmind.errors import InputError

_PORT = click.IntRange(0, 65535)


@click.command("serve")
@click.option(
    "--port", type=_PORT, default=8000, metavar="N", show_default=True, help="0 picks a free one."
)
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", show_default=True, help="Where to listen."
)
@click.option(
    "--allow-host", "names", multiple=True, metavar="NAME", help="Its name behind a proxy."
)
@click.option("--open", "launch", is_flag=True, help="Open the page in your browser.")
@record_option
@no_record_option
def command(
    port: int, host: str, names: tuple[str, ...], launch: bool, record: str | None, no_record: bool
) -> int:
    """Serve the web page: play, solve a board, walk a strategy, see the bounds.

    \b
    Example:
      cpmind serve --port 8000 --open
    """
    try:
        from cpmind.web import server
        from cpmind.web.analysis import compile_search
        from cpmind.web.app import create_app
        from cpmind.web.solvers import meanwhile
    except ModuleNotFoundError as error:
        raise InputError('the page needs the web extra: pip install ".[web]"') from error
    from cpmind.play.record import Record

    with server.listen(host, port) as listener:
        private, address = server.is_private(listener) and not names, server.address_of(listener)
        if not private:
            warn("warning: others may reach the page, which has no login and no encryption")
        # Other people's games do not belong in the user's own record.
        recorded = not no_record and (private or record is not None)
        kept = Record(record) if recorded else None
        app = create_app(hosts=(host, *names), record=kept, shared=not private)
        print(f"Serving on {address} (Ctrl-C stops it)", flush=True)
        if launch:
            click.launch(address)
        with meanwhile(compile_search):
            server.server_for(app).run([listener])
    return 0
