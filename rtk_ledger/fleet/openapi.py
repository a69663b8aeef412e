"""Describes the ingest API for OpenAPI, since FastAPI cannot read msgspec's types."""

from typing import Any

from msgspec.json import schema_components

from rtk_ledger.fleet.wire import Batch, Offer, Plan, Refusal, Stored

# A dot keeps these apart from the names that FastAPI gives its own schemas.
_NAME = "ingest.{name}"
_REFERENCE = f"#/components/schemas/{_NAME}"
_SCHEME = "hostToken"
_REFUSALS = {
    "400": "Malformed.",
    "401": "No valid token.",
    "403": "Another host's data.",
    "408": "The body came too slowly.",
    "409": "At odds with what the server holds.",
    "413": "Too large, as sent or once decompressed.",
    "415": "An unknown Content-Encoding.",
    "503": "The database failed; try again.",
}


def operation(request: type, reply: type) -> dict[str, Any]:
    refusals = {status: {"description": text, **_content(Refusal)} for status, text in _REFUSALS.items()}
    return {
        "security": [{_SCHEME: []}],
        "requestBody": {"required": True, **_content(request)},
        "responses": {"200": _content(reply), **refusals},
    }


def with_components(document: dict[str, Any]) -> dict[str, Any]:
    """Add what `operation` refers to."""
    _, schemas = schema_components([Batch, Offer, Plan, Refusal, Stored], ref_template=_REFERENCE)
    components = document.setdefault("components", {})
    components.setdefault("schemas", {}).update({_NAME.format(name=name): schemas[name] for name in schemas})
    components.setdefault("securitySchemes", {})[_SCHEME] = {"type": "http", "scheme": "bearer"}
    return document


def _content(kind: type) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": _REFERENCE.format(name=kind.__name__)}}}}
