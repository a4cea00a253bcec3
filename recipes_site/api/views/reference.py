"""The OpenAPI document as a plain page: the usual viewers need styles that the CSP forbids."""

import json
from collections import defaultdict
from http import HTTPStatus
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt

from recipes_site.api.v1 import api
from recipes_site.api.v1.errors import refusal

Node = dict[str, Any]


class Row(NamedTuple):
    name: str
    type: SafeString
    required: bool
    description: str
    default: str


def reference(request: HttpRequest) -> HttpResponse:
    document = api.get_openapi_schema()
    topics = defaultdict(list)
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            described = {"method": method.upper(), "path": path, **_operation(operation)}
            topics[gettext(operation["tags"][0])].append(described)
    types = {
        name: {"rows": _properties(node), "values": node.get("enum")}
        for name, node in sorted(document["components"]["schemas"].items())
    }
    return render(request, "api/reference.html", {"topics": dict(topics), "types": types})


def _operation(operation: Node) -> Node:
    status = min(operation["responses"])
    return {
        "id": operation["operationId"],
        "summary": gettext(operation["summary"]),
        "scope": operation["x-scope"],
        "rows": [_row(p["name"], p["schema"], p["required"]) for p in operation["parameters"]],
        "body": _content(operation.get("requestBody", {})),
        "status": status,
        "answer": _content(operation["responses"][status]),
    }


def _content(node: Node) -> str:
    return _type(node["content"]["application/json"]["schema"]) if "content" in node else ""


def _properties(node: Node) -> list[Row]:
    required = node.get("required", ())
    return [_row(name, each, name in required) for name, each in node.get("properties", {}).items()]


def _row(name: str, node: Node, required: bool) -> Row:
    description, default = node.get("description"), node.get("default")
    shown = "" if default in (None, "", []) else json.dumps(default)
    return Row(name, _type(node), required, gettext(description) if description else "", shown)


def _type(node: Node) -> SafeString:
    if "$ref" in node:
        return format_html('<a href="#{0}">{0}</a>', node["$ref"].rpartition("/")[2])
    if choices := node.get("anyOf") or node.get("allOf"):
        return format_html_join(" | ", "{}", ([_type(each)] for each in choices))
    if "enum" in node:
        return format_html_join(" | ", '"{}"', ([value] for value in node["enum"]))
    if "prefixItems" in node:
        parts = format_html_join(", ", "{}", ([_type(each)] for each in node["prefixItems"]))
        return format_html("[{}]", parts)
    if "items" in node:
        return format_html("{}[]", _type(node["items"]))
    return format_html("{}", node.get("format") or node["type"])


@csrf_exempt
def no_such_operation(request: HttpRequest) -> HttpResponse:
    hint = " No address ends in a slash." if request.path.endswith("/") else ""
    return refusal(HTTPStatus.NOT_FOUND, f"There is no such operation.{hint} See /api/docs/.")
