"""Reads a whole message as a person sees it."""

from selectolax.lexbor import LexborHTMLParser

from .characters import visible
from .charsets import decode
from .headers import read_headers
from .mime import Node, Parser
from .model import Attachment, Message, Part


def read_message(raw: bytes) -> Message:
    parser = Parser()
    root = parser.parse(raw)
    if any(node.type == "multipart/encrypted" for node in root.walk()):
        return Message(read_headers(raw), encrypted=True)
    lines = visible(_text(root))[0].strip().split("\n")
    return Message(
        read_headers(raw),
        "\n".join(line for line in lines if not line.startswith(">")),
        "\n".join(line for line in lines if line.startswith(">")),
        tuple(_part(node).attachment for node in root.walk() if node.file_name),
        tuple(parser.warnings),
    )


def read_part(raw: bytes, part_name: str) -> Part | None:
    return next((_part(n) for n in Parser().parse(raw).walk() if n.name == part_name), None)


def _part(node: Node) -> Part:
    data = node.data()
    attachment = Attachment(node.name, node.file_name, node.type, len(data))
    return Part(attachment, data, node.parameters.get("charset"))


def _text(node: Node) -> str:
    if node.children:
        shown = node.children[-1:] if node.type == "multipart/alternative" else node.children
        return "\n".join(map(_text, shown))
    if node.file_name or not node.type.startswith("text/"):
        return ""
    text = decode(node.data(), node.parameters.get("charset"))
    return LexborHTMLParser(text).text() if node.type == "text/html" else text
