"""The OpenAPI description of records, from the same types that read and write them."""

from typing import Any

import msgspec

from rolecall.document import KINDS, Entity, Kind, ModelInfo, Sentence


class Record(msgspec.Struct):
    """Input: `text`, or a sentence's `tokens` and any `predicates`. Other keys pass through."""

    id: Any = None
    text: str | None = None
    date: str | None = None
    tokens: list[str] | None = None
    predicates: list[int] | None = None
    kinds: list[Kind] | None = None


class LabelledRecord(msgspec.Struct):
    """The input's own keys, with its entities, its sentences and their frames."""

    text: str
    model: ModelInfo
    sentences: list[Sentence]
    entities: list[Entity] | None = None
    id: Any = None


class Refusal(msgspec.Struct):
    detail: str


(_INPUT, _OUTPUT, _REFUSAL), COMPONENTS = msgspec.json.schema_components(
    [Record | list[Record], LabelledRecord | list[LabelledRecord], Refusal],
    ref_template="#/components/schemas/{name}",
)


def _json(schema: dict[str, Any], description: str) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


LABEL_OPERATION = {
    "parameters": [
        {
            "name": "kinds",
            "in": "query",
            "description": "Which predicates to find, in records with no `kinds`. By default all.",
            "schema": {"type": "array", "items": {"enum": list(KINDS)}},
            "explode": False,
        }
    ],
    "requestBody": {"required": True, **_json(_INPUT, "One record, or a list of them.")},
    "responses": {
        "200": _json(_OUTPUT, "The labelled record, or a list of them in the same order."),
        "400": _json(_REFUSAL, "The body is not JSON."),
        "413": _json(_REFUSAL, "The body is too large."),
        "422": _json(_REFUSAL, "A record is not valid."),
        "503": _json(_REFUSAL, "The queue is full. Try again after `Retry-After` seconds."),
    },
}
