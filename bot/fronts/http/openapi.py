"""The OpenAPI schema: FastAPI's account of the fixed routes, and a path for each command's signature."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from bot.contract.reply import Reply
from bot.contract.spec import CommandSpec, Schema
from bot.core.registry import Registry
from bot.fronts.http.commands import EVENT_STREAM, PREFIX
from bot.fronts.http.errors import STATUSES, Error
from engine import File

_COMPONENTS = "#/components/schemas/"
_ERRORS = {
    str(status): {
        "description": meaning,
        "content": {"application/json": {"schema": {"$ref": f"{_COMPONENTS}Error"}}},
    }
    for status, meaning in STATUSES.values()
}
_ERRORS_OF_FIXED_ROUTES = ("401", "413", "422", "429", "503")
_HISTORY = {
    "name": "history",
    "in": "query",
    "description": "False keeps this request out of the key's history.",
    "schema": {"type": "boolean", "default": True},
}
_ASK = {
    "name": "ask",
    "in": "query",
    "description": "True answers 409 with a question, in place of erasing or replacing anything.",
    "schema": {"type": "boolean", "default": False},
}
_EVENT = {
    "type": "object",
    "properties": {"event": {"enum": ["progress", "reply", "error"]}, "data": {"type": "string"}},
}


def openapi_schema(api: FastAPI, registry: Registry) -> Schema:
    schema = get_openapi(title=api.title, version=api.version, description=api.description, routes=api.routes)
    for methods in schema["paths"].values():
        for operation in methods.values():
            if "security" not in operation:
                operation["responses"] |= {status: _ERRORS[status] for status in _ERRORS_OF_FIXED_ROUTES}
    components = schema["components"]["schemas"]
    del components["HTTPValidationError"], components["ValidationError"]
    components["Error"] = Error.model_json_schema()
    shared = Reply.model_json_schema(mode="serialization")["$defs"]
    for spec in registry.specs():
        request = _publish(_body_schema(spec), f"{spec.name}.request", shared, components)
        reply = _publish(registry[spec.name].reply_schema(), f"{spec.name}.reply", shared, components)
        schema["paths"][PREFIX + spec.name] = {"post": _operation(spec, request, reply)}
    schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"key": []}]
    return schema


def _operation(spec: CommandSpec, request: Schema, reply: Schema) -> Schema:
    examples = [{"text": text} for text in spec.examples if text and "=" not in text]
    body = {"schema": request} | ({"example": examples[0]} if examples else {})
    answer = {
        "description": "The reply; or, if the client accepts events, its progress and then the reply.",
        "content": {"application/json": {"schema": reply}, EVENT_STREAM: {"schema": _EVENT}},
    }
    return {
        "operationId": f"run_{spec.name}",
        "tags": [spec.plugin],
        "summary": spec.summary,
        "description": spec.description,
        "parameters": [_HISTORY, _ASK],
        "requestBody": {"required": spec.text == "required", "content": {"application/json": body}},
        "responses": {"200": answer} | _ERRORS,
    }


def _body_schema(spec: CommandSpec) -> Schema:
    """The signature's schema, and what the dispatcher adds: any body may have text or a file."""
    file = {"anyOf": [File.model_json_schema(), {"type": "null"}]}
    properties = {"text": {"type": "string"}, "file": file} | spec.request_schema["properties"]
    required = [name for name in spec.request_schema.get("required", ()) if name != "text"]
    schema = spec.request_schema | {"properties": properties, "required": required}
    if spec.text == "required":
        schema["anyOf"] = [{"required": ["text"]}, {"required": ["file"]}]
    return schema


def _publish(schema: Schema, name: str, shared: Schema, components: Schema) -> Schema:
    """Add `schema` to the components and refer to it. Its own types take its name, so none can clash."""
    own = schema.get("$defs", {})
    names = {key: key if shared.get(key) == value else f"{name}.{key}" for key, value in own.items()}

    def moved(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: moved(value) for key, value in node.items() if key != "$defs"}
        if isinstance(node, list):
            return [moved(item) for item in node]
        if isinstance(node, str) and (key := node.removeprefix("#/$defs/")) != node and key in names:
            return _COMPONENTS + names[key]
        return node

    components.update({names[key]: moved(value) for key, value in own.items()}, **{name: moved(schema)})
    return {"$ref": _COMPONENTS + name}
