"""Describes the API. Its results are msgspec records, of which FastAPI knows nothing."""

from typing import Any

import msgspec
from fastapi import FastAPI

from rtk_ledger.queries.breakdown import GROUPINGS
from rtk_ledger.queries.entries import LAST_PAGE, SORTS
from rtk_ledger.queries.filter import CHOICES, DIMENSIONS
from rtk_ledger.web.view import RANGES

Schema = dict[str, Any]

LARGEST_PAGE = 1000
_FILTERS: dict[str, Schema] = {
    "period": {"enum": list(RANGES), "default": "all", "description": "Up to today. Dates outrank it."},
    "since": {"format": "date", "description": "The first day, in the ledger's time zone."},
    "until": {"format": "date", "description": "The last day, included."},
    **{name: {"enum": list(CHOICES[name])} if name in CHOICES else {} for name in DIMENSIONS},
}
_OPTIONS: dict[str, Schema] = {
    "by": {"description": f"One or more of {', '.join(GROUPINGS)}, with commas."},
    "q": {"description": "Text in the command, a call or session id, or step:NAME for a step of the bridge."},
    "sort": {"enum": list(SORTS)},
    "page": {"type": "integer", "minimum": 1, "maximum": LAST_PAGE},
    "size": {"type": "integer", "minimum": 1, "maximum": LARGEST_PAGE},
}
_components: Schema = {}


class Problem(msgspec.Struct):
    error: str


def json_content(kind: Any) -> Schema:
    (schema,), components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    _components.update(components)
    return {"application/json": {"schema": schema}}


def described(result: Any, *options: str) -> Schema:
    """The part of an operation that names the filters, the given options and the result. None is CSV."""
    named = _FILTERS | {name: _OPTIONS[name] for name in options}
    parameters = [
        {"name": name, "in": "query", "schema": {"type": "string"} | s} for name, s in named.items()
    ]
    responses: Schema = {"200": {"content": {"text/csv": {}}}, "4XX": {"description": "A bad parameter."}}
    if result is not None:
        responses["200"]["content"], responses["4XX"]["content"] = json_content(result), json_content(Problem)
    return {"parameters": parameters, "responses": responses}


def add_components(app: FastAPI) -> None:
    own = app.openapi

    def openapi() -> Schema:
        document = own()
        document.setdefault("components", {}).setdefault("schemas", {}).update(_components)
        return document

    app.openapi = openapi  # type: ignore[method-assign]
