"""JSON Schemas of the files that users write, for editors."""

from typing import Any

from driftwatch.engine.config import environments
from driftwatch.engine.config.settings import Settings
from driftwatch.grading.rubric import Rubric
from driftwatch.grading.rules import check_schema
from driftwatch.suites.case_model import CaseModel

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_VARIABLE = {"type": "string", "pattern": r"\$\{"}


def schemas() -> dict[str, dict[str, Any]]:
    """By file name."""
    return {
        "config.schema.json": _config(),
        "cases.schema.json": _cases(),
        "rubric.schema.json": _DIALECT | Rubric.model_json_schema(),
    }


def _config() -> dict[str, Any]:
    schema = Settings.model_json_schema()
    schema["$defs"]["WatchSettings"]["properties"]["checks"]["items"] = check_schema()
    own = schema["$defs"]["WatchSettings"]["properties"]
    changes = {"type": ["object", "null"], "propertyNames": {"enum": list(environments.KEYS)}}
    own["environments"] = {"type": ["object", "null"], "additionalProperties": changes}
    for model in (schema, *schema["$defs"].values()):
        properties = model.get("properties", {})
        for name, allowed in properties.items():
            if allowed.get("type") in ("integer", "number", "boolean") or "enum" in allowed:
                properties[name] = {"anyOf": [allowed, _VARIABLE]}
    return _DIALECT | schema | {"title": "driftwatch config"}


def _cases() -> dict[str, Any]:
    case = CaseModel.model_json_schema()
    one, check = {"$ref": "#/$defs/case"}, {"$ref": "#/$defs/check"}
    checks = {"anyOf": [{"type": "array", "items": check}, check]}
    case["properties"] |= {"checks": checks, "every_turn": checks}
    case["$defs"]["TurnModel"]["properties"]["checks"] = checks
    many = {"type": "array", "items": one}
    wrapped = {
        "type": "object",
        "properties": {"cases": many, "$schema": {"type": "string"}},
        "required": ["cases"],
        "additionalProperties": False,
    }
    definitions = case.pop("$defs", {}) | {"case": case, "check": check_schema()}
    return _DIALECT | {
        "title": "driftwatch cases",
        "anyOf": [many, wrapped, one],
        "$defs": definitions,
    }
