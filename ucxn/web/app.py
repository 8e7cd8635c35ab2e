"""The routes of the page, and who may use them."""

import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from click import unstyle
from flask import Flask, Response, abort, request, stream_with_context

from ucxn.errors import UcxnError, collecting_warnings
from ucxn.grew.confinement import Confinement
from ucxn.layer.constructs import describe
from ucxn.layer.decisions import ACCEPT, REJECT
from ucxn.render.authoring import verdict_lines
from ucxn.render.drawing import hit_html
from ucxn.render.markup import filled
from ucxn.render.report.page import heat_map
from ucxn.run import Runner
from ucxn.verbs.counts import Report
from ucxn.verbs.hits import Hit
from ucxn.verbs.report import report
from ucxn.web.review import Review, key_of
from ucxn.web.workbench import Workbench

MOST_HITS, EXAMPLES_PER_CELL, NEAREST_MISSES = 500, 50, 5
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",  # the address has the token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Answer = dict[str, Any]


def create_app(workbench: Workbench, review: Review, token: str) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=1 << 20, TRUSTED_HOSTS=["127.0.0.1", "localhost"])
    permitted = workbench.permitted_files()
    reports: dict[tuple[str, ...], Report] = {}  # the tables that were shown, with their examples

    @app.before_request
    def refuse_strangers() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "Requests from other sites are refused.")
        given = request.args.get("token", "") if request.method == "GET" else request.headers.get("X-Token", "")
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the address that `ucxn serve` printed, with its token.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @contextmanager
    def working(answer: Answer) -> Iterator[Runner]:
        """Runs patterns within bounds, and puts an error and the warnings in the answer."""
        bounds = Confinement(permitted, request.environ.get("waitress.client_disconnected", bool))
        with bounds.in_force(), collecting_warnings() as warnings:
            try:
                yield Runner(workbench.jobs, bounds.start_chunk)
            except UcxnError as error:
                answer["error"] = _problem(error, workbench)
            except OSError as error:
                answer["error"] = _problem(f"{error.filename}: {error.strerror}", workbench)
        answer["warnings"] = [_problem(warning, workbench) for warning in warnings]

    def route(function: Callable[[Runner], Answer]) -> None:
        def view() -> Answer:
            answer: Answer = {}
            with working(answer) as runner:
                answer |= function(runner)
            return answer

        app.add_url_rule(f"/api/{function.__name__}", function.__name__, view, methods=["POST"])

    @app.get("/")
    def page() -> str:
        return filled("serve.html", workbench=workbench, review=review, token=token)

    @app.get("/counts.js")
    def counts_script() -> Response:
        return Response(filled("counts.js"), mimetype="text/javascript")

    @app.post("/api/search")
    def search() -> Response:
        text, limit = _field("text"), min(_field("limit", int), MOST_HITS)

        def lines() -> Iterator[str]:
            answer: Answer = {}
            with working(answer) as runner:
                for hit in workbench.search(text, limit, runner):
                    if isinstance(hit, Hit):
                        yield json.dumps({"html": hit_html(hit), "where": f"{hit.sentence.file}:{hit.line}"}) + "\n"
                    else:
                        answer["total"] = hit
            yield json.dumps(answer) + "\n"

        return Response(stream_with_context(lines()), mimetype="application/x-ndjson")

    @route
    def load(runner: Runner) -> Answer:
        return {"text": workbench.text()}

    @route
    def save(runner: Runner) -> Answer:
        workbench.save(_field("text"), _field("loaded"))
        return {}

    @route
    def explain(runner: Runner) -> Answer:
        explanation = workbench.explain(_field("text"), _field("where"), runner)
        sentence, verdicts = explanation
        nodes = next((verdict.matches[0] if verdict.matches else verdict.nearest for verdict in verdicts), {})
        drawing = hit_html(Hit(sentence, sentence.line, list(nodes), list(nodes.values())))
        reasons = unstyle("\n".join(verdict_lines(explanation, NEAREST_MISSES))).strip()
        return {"html": drawing, "reasons": reasons, "where": f"{sentence.file}:{sentence.line}"}

    @route
    def keep(runner: Runner) -> Answer:
        added = workbench.keep(_field("text"), _field("where"), _field("nearMiss", bool), runner)
        labels = "; ".join(describe(construct, added.sentence.forms()) for construct in added.constructs)
        return {"message": f"Kept in {added.file}: {labels or 'a near miss'}"}

    @route
    def families(runner: Runner) -> Answer:
        return {"families": workbench.families()}

    @route
    def standing(runner: Runner) -> Answer:
        candidate, hits, verdicts, precision = review.standing(_field("only"), runner)
        shown = candidate and {"key": key_of(candidate), "html": hit_html(candidate.hit), "rule": candidate.rule}
        tally = {"accepted": verdicts[ACCEPT], "rejected": verdicts[REJECT], "skipped": verdicts[None]}
        return {"candidate": shown, "hits": hits, "precision": precision, **tally}

    @route
    def decide(runner: Runner) -> Answer:
        return {"isNew": review.decide(*map(_field, ("key", "verdict", "note")))}

    @route
    def undo(runner: Runner) -> Answer:
        review.undo(*map(_field, ("key", "verdict", "note")))
        return {}

    @route
    def counts(runner: Runner) -> Answer:
        by, level, per = settings = tuple(map(_field, ("by", "level", "per")))
        with workbench.census(runner, with_decisions=True) as census:
            reports[settings] = report(census, by, level, per or None, EXAMPLES_PER_CELL)
        return {"html": heat_map(reports[settings])}

    @route
    def examples(runner: Runner) -> Answer:
        table = reports.get(tuple(map(_field, ("by", "level", "per"))))
        cells = (row.counts.get(_field("column")) for row in (table.rows if table else ()) if row.key == _field("row"))
        return {"html": "".join(hit_html(hit) for cell in cells if cell for hit in cell.examples)}

    return app


def _field(name: str, kind: type = str) -> Any:
    value = request.json.get(name) if isinstance(request.json, dict) else None
    if not isinstance(value, kind):
        abort(400, f"The request lacks {name}.")
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _problem(problem: object, workbench: Workbench) -> Answer:
    """With its line, if that is in the editor."""
    line = problem.line if isinstance(problem, UcxnError) and workbench.is_in_editor(problem.file) else None
    return {"message": str(problem), "line": line}
