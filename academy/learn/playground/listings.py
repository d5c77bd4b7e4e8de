"""A form for each tool, resource and prompt that a server lists. The listings may be any JSON at all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from academy.grading.jsonish import as_list, as_object, dump, parse
from academy.grading.verdict import Exchange

LISTINGS = ("tools/list", "resources/list", "resources/templates/list", "prompts/list")
_MOST_LISTED = 100
_MOST_FIELDS = 50


@dataclass(frozen=True)
class Field:
    name: str
    # How what is typed becomes JSON.
    kind: Literal["text", "number", "json"] = "text"
    required: bool = False
    type_name: str = ""
    description: str = ""
    default: str = ""
    # Each as JSON.
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Listed:
    kind: Literal["tool", "resource", "template", "prompt"]
    # A name, or a resource's URI.
    name: str
    description: str
    fields: tuple[Field, ...] = ()


def listed_in(listings: Iterable[Exchange]) -> tuple[Listed, ...]:
    results = (as_object(as_object(parse(exchange.received or "")).get("result")) for exchange in listings)
    return tuple(item for result in results for item in _listed(result))[:_MOST_LISTED]


def _listed(result: dict[str, Any]) -> Iterator[Listed]:
    def listed(key: str, name: str) -> Iterator[tuple[str, str, dict[str, Any]]]:
        for item in map(as_object, as_list(result.get(key))):
            yield _text(item.get(name)), _text(item.get("description")), item

    for name, description, tool in listed("tools", "name"):
        yield Listed("tool", name, description, fields_of(as_object(tool.get("inputSchema"))))
    for uri, description, _ in listed("resources", "uri"):
        yield Listed("resource", uri, description)
    for uri, description, _ in listed("resourceTemplates", "uriTemplate"):
        yield Listed("template", uri, description)
    for name, description, prompt in listed("prompts", "name"):
        arguments = map(as_object, as_list(prompt.get("arguments"))[:_MOST_FIELDS])
        yield Listed("prompt", name, description, tuple(map(_prompt_field, arguments)))


def _prompt_field(argument: dict[str, Any]) -> Field:
    required, description = argument.get("required") is True, _text(argument.get("description"))
    return Field(_text(argument.get("name")), "text", required, "string", description)


def fields_of(schema: dict[str, Any]) -> tuple[Field, ...]:
    """A field for each property of an object's JSON Schema."""
    properties = list(as_object(schema.get("properties")).items())[:_MOST_FIELDS]
    required, definitions = as_list(schema.get("required")), as_object(schema.get("$defs"))
    return tuple(_tool_field(name, as_object(own), name in required, definitions) for name, own in properties)


def _tool_field(name: str, schema: dict[str, Any], required: bool, definitions: dict[str, Any]) -> Field:
    # `X | None` gets the field of X: leaving it empty is how to say None.
    options = [option for option in map(as_object, as_list(schema.get("anyOf"))) if option.get("type") != "null"]
    schema = options[0] | schema if len(options) == 1 else schema
    schema = as_object(definitions.get(_text(schema.get("$ref")).removeprefix("#/$defs/"))) | schema
    type_name = _text(schema.get("type"))
    choices = [True, False] if type_name == "boolean" else as_list(schema.get("enum"))
    # An enum whose values have titles is written as `oneOf`.
    choices = choices or [each["const"] for each in map(as_object, as_list(schema.get("oneOf"))) if "const" in each]
    simple = not choices and type_name in ("string", "number", "integer")
    return Field(
        name,
        kind="json" if not simple else "text" if type_name == "string" else "number",
        required=required,
        type_name=type_name or "JSON",
        description=_text(schema.get("description")),
        default=dump(schema["default"]) if "default" in schema else "",
        choices=tuple(map(dump, choices)),
    )


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
