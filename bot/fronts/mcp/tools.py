"""A command as an MCP tool, and its reply as a tool's result."""

import base64
import mimetypes
from urllib.parse import quote

from mcp import types
from pydantic_core import to_json

from bot.contract.reply import Reply
from bot.contract.spec import CommandSpec
from bot.core.registry import Runnable
from engine import File

CONFIRM = "confirm_erasure"
"""A destructive tool's extra argument. A client may ignore a hint, but it cannot leave this out."""


def as_tool(command: Runnable) -> types.Tool:
    spec = command.spec
    schema = spec.request_schema
    if spec.destructive:
        confirm = {"const": True, "type": "boolean", "description": "Set only if the user asked for this."}
        schema = schema | {
            "properties": schema["properties"] | {CONFIRM: confirm},
            "required": [*schema.get("required", ()), CONFIRM],
        }
    return types.Tool(
        name=spec.name,
        description=f"{spec.summary}\n\n{spec.description}".strip(),
        input_schema=schema,
        output_schema=command.reply_schema(),
        annotations=types.ToolAnnotations(destructive_hint=_may_destroy(spec)),
    )


def as_result(reply: Reply) -> types.CallToolResult:
    """The text, the other fields (some clients show a model nothing but the content), and the files."""
    fields = reply.model_copy(update={"files": [], "marks": [], "buttons": [], "follow_up": None}).as_json()
    content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
    if rest := {name: value for name, value in fields.items() if name != "text"}:
        content.append(types.TextContent(text=to_json(rest).decode()))
    return types.CallToolResult(content=[*content, *map(_as_content, reply.files)], structured_content=fields)


def as_failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)


def _may_destroy(spec: CommandSpec) -> bool | None:
    """A command about the account may erase something with the right arguments, so it gets no assurance."""
    if spec.destructive:
        return True
    return False if spec.category == "writing" or not spec.request_schema["properties"] else None


def _as_content(file: File) -> types.ContentBlock:
    data = base64.b64encode(file.data).decode()
    kind = mimetypes.guess_type(f"file{file.suffix}")[0] or "application/octet-stream"
    if file.suffix == ".png":
        return types.ImageContent(data=data, mime_type=kind)
    blob = types.BlobResourceContents(uri=f"frostline:///{quote(file.name)}", mime_type=kind, blob=data)
    return types.EmbeddedResource(resource=blob)
