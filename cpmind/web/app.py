"""The routes. A plain function runs in a thread, so a slow one delays no other."""

import mimetypes
import re
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from cpmind.advise.suggest import Suggestion
from cpmind.certificate.shipped import shipped_paths
from cpmind.errors import CpmindError, InputError, LimitReached
from cpmind.play.record import Record
from cpmind.play.session import Session
from cpmind.rules import Score
from cpmind.rules.dictionary import installed
from cpmind.rules.game import NAMED_GAMES
from cpmind.web import atlas, forms
from cpmind.web.analysis import analyse, best_guess, reviewed
from cpmind.web.boards import codes_in
from cpmind.web.games import Games
from cpmind.web.guard import Guard, refusal
from cpmind.web.limits import Limits
from cpmind.web.solvers import Solvers
from cpmind.web.views import Json, session_view, suggestion_view, unfinished_view

STATIC = Path(__file__).parent / "static"
Study = Callable[[forms.BoardForm, Limits], Json]
_STEPS = {"undo": Session.undo, "back": Session.take_back, "resign": Session.resign}


def create_app(
    *,
    limits: Limits | None = None,
    hosts: Iterable[str] = (),
    record: Record | None = None,
    shared: bool = False,
) -> FastAPI:
    """A server that is `shared` with others tells nobody of a game whose id they do not have."""
    limits = limits or Limits()
    solvers = Solvers(limits)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        solvers.close()

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no module is
    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.include_router(_game_routes(Games(limits, record), shared), prefix="/api/games")
    app.include_router(_study_routes(solvers, limits), prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    app.add_middleware(Guard, limits=limits, hosts=tuple(hosts))
    for error in (CpmindError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, _refuse)
    return app


def _game_routes(games: Games, shared: bool) -> APIRouter:
    routes = APIRouter()

    def play(name: str, kind: str, form: forms.MoveForm, make: Callable[[Session], None]) -> Json:
        with games.visit(name, make, form.turn, (kind, form)) as session:
            return session_view(session)

    @routes.post("")
    def start(form: forms.NewGame) -> Json:
        if form.id is not None:
            games.revive(form.id, form.turn, form.setup(), form.clues())
        with games.visit(form.id or games.start(form.setup(), form.clues())) as session:
            return session_view(session)

    @routes.post("/unfinished")
    def unfinished(form: forms.KnownGames) -> Json:
        mine = (it for it in games.unfinished() if not shared or it.id in form.ids)
        return {"games": [unfinished_view(it) for it in mine if forms.can_start(it)]}

    @routes.get("/{name}")
    def show(name: str) -> Json:
        with games.visit(name) as session:
            return session_view(session)

    @routes.delete("/{name}")
    def end(name: str, forget: bool = False) -> Json:
        games.end(name, forget=forget)
        return {}

    @routes.post("/{name}/guess")
    def guess(name: str, form: forms.CodeForm) -> Json:
        return play(name, "guess", form, lambda session: session.guess(form.code))

    @routes.post("/{name}/score")
    def score(name: str, form: forms.ScoreForm) -> Json:
        def make(session: Session) -> None:
            if form.row == len(session.match.board.clues) + 1:
                session.answer(Score(*form.score))
            else:
                session.mend(form.row, Score(*form.score))

        return play(name, "score", form, make)

    @routes.post("/{name}/dispute")
    def dispute(name: str, form: forms.DisputeForm) -> Json:
        return play(name, "dispute", form, lambda session: session.dispute(form.disputed))

    @routes.post("/{name}/hint")
    def hint(name: str, form: forms.StepForm | None = None) -> Json:
        hints: list[Suggestion] = []
        with games.visit(name, lambda it: hints.append(it.hint()), form.turn if form else None):
            return suggestion_view(hints[0])

    @routes.post("/{name}/{move}")
    def step(
        name: str, move: Literal["undo", "back", "resign"], form: forms.StepForm | None = None
    ) -> Json:
        return play(name, move, form or forms.StepForm(), _STEPS[move])

    return routes


def _study_routes(solvers: Solvers, limits: Limits) -> APIRouter:
    routes = APIRouter()

    async def study(job: Study, form: forms.BoardForm, request: Request) -> Json:
        text = re.sub("(?m)^listed-.*", "", form.text).encode(errors="replace")
        if len(text) > limits.text_bytes:
            raise HTTPException(413, f"a request has at most {limits.text_bytes:,} bytes")
        return await solvers.run(partial(job, form, limits), request.is_disconnected)

    @routes.post("/board")
    async def board(form: forms.BoardForm, request: Request) -> Json:
        return await study(analyse, form, request)

    @routes.post("/board/{kind}")
    async def more(
        kind: Literal["optimal", "review"], form: forms.BoardForm, request: Request
    ) -> Json:
        return await study(best_guess if kind == "optimal" else reviewed, form, request)

    @routes.post("/list")
    async def listing(file: forms.ListFile, request: Request) -> Json:
        return await solvers.run(partial(codes_in, file), request.is_disconnected)

    @routes.post("/strategy")
    def strategy(line: forms.StrategyPath) -> Json:
        game = NAMED_GAMES[line.game].with_lies(line.lies)
        return atlas.walk(game, line.ending, [Score(*answer) for answer in line.answers])

    @routes.get("/bounds")
    def bounds() -> Json:
        return {"rows": atlas.bounds_table()}

    @routes.get("/words")
    def words() -> Json:
        return {"installed": installed()}

    @routes.get("/certificates/{name}")
    def certificate(name: str) -> FileResponse:
        if (path := {path.name: path for path in shipped_paths()}.get(name)) is None:
            raise HTTPException(404, "there is no such certificate")
        return FileResponse(path, filename=path.name, media_type="application/octet-stream")

    return routes


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case InputError():
            return refusal(400, str(error), error.line)
        case RequestValidationError():
            first = error.errors()[0]
            place = ".".join(str(part)[:40] for part in first["loc"][1:])
            return refusal(400, f"{place or 'the request'}: {first['msg']}")
        case HTTPException():
            return refusal(error.status_code, error.detail)
        case LimitReached():
            return refusal(504, str(error))
    return refusal(500, f"this is a bug in cpmind: {error}")
