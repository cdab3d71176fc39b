"""Senseval's lexical-sample files. The real ones look like XML but are not well-formed."""

import re
from collections.abc import Iterator
from html import unescape

from whichsense.documents import MOST_CHARACTERS, Document, DocumentBuilder, Instance
from whichsense.errors import InputError
from whichsense.formats.source import Source, too_long

_LANDMARK = re.compile(r"<lexelt\b[^<>]*>|<instance\b|</instance\s*>")
_MARKUP = re.compile(r"<!\[CDATA\[(.*?)\]\]>|<!--.*?-->|<(/?[A-Za-z]+)\b([^<>]*)>", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ITEM = re.compile(r"(.+?)(?:[.-]([nvajr]))?")


def _attributes(markup: str) -> dict[str, str]:
    return {name: unescape(double or single) for name, double, single in _ATTRIBUTE.findall(markup)}


def documents(source: Source) -> Iterator[Document]:
    """A document for each ``<instance>``, whose ``<head>`` is the word to tag."""
    item, size = "", 0
    pieces: list[str] = []
    opened = 0  # the line of the instance that is being read
    for number, line in enumerate(source.lines(), 1):
        at = 0
        for landmark in _LANDMARK.finditer(line):
            if landmark[0].startswith("</") and opened:
                markup = "".join([*pieces, line[at : landmark.start()]])
                yield _instance(markup.replace("\r\n", "\n"), item, source.name, opened)
                opened = 0
            elif opened:
                raise InputError(f"{source.name}, line {opened}: the <instance> is never closed.")
            elif landmark[0] == "<instance":
                opened, at, pieces, size = number, landmark.start(), [], 0
            elif landmark[0].startswith("</"):
                raise InputError(f"{source.name}, line {number}: the <instance> was never opened.")
            else:
                item = _attributes(landmark[0]).get("item", "")
        if opened:
            pieces.append(line[at:])
            if (size := size + len(line) - at) > MOST_CHARACTERS:
                raise too_long(f"{source.name}, line {opened}")
    if opened:
        raise InputError(f"{source.name}, line {opened}: the <instance> is never closed.")


def _instance(markup: str, item: str, source: str, line: int) -> Document:
    name, tag = "", None
    senses: list[str] = []
    # Each stretch of the context: its text, its tag if it is a token, and whether it is the target.
    stretches: list[tuple[str, str | None, bool]] = []
    in_context = in_head = had_head = False
    parts = _MARKUP.split(markup)
    for literal, element, inside, after in zip(*(parts[at::4] for at in (1, 2, 3, 4)), strict=True):
        if element == "instance":
            name = _attributes(inside).get("id", "")
        elif element == "answer":
            senses += filter(None, [_attributes(inside).get("senseid")])
        elif element in ("context", "/context"):
            in_context = element == "context"
        elif element in ("head", "/head"):
            in_head, had_head = element == "head" and not had_head, True
        elif element in ("wf", "/wf"):
            tag = _attributes(inside).get("pos", "") if element == "wf" else None
        if in_context:
            stretches.append(((literal or "") + unescape(after), tag, in_head))
    document, spans = _laid_out(stretches)
    if not spans:
        raise InputError(f"{source}, line {line}: the <instance> has no <head> in its <context>.")
    start, end = spans[0][0], spans[-1][1]
    named = _ITEM.fullmatch(item)
    lemma, pos = named.groups() if named else (document.text[start:end], None)
    document.instances = [Instance(start, end, lemma, pos, name, tuple(senses))]
    document.source, document.line = source, line
    return document


def _laid_out(
    stretches: list[tuple[str, str | None, bool]],
) -> tuple[Document, list[tuple[int, int]]]:
    """The context, with the file's own tokens if it has any, and the spans of the target."""
    spans = []
    if any(tag is not None for _, tag, _ in stretches):
        builder = DocumentBuilder()
        for text, tag, is_head in stretches:
            for word in text.split():
                spans += [builder.add(word, tag=tag or None)] * is_head
                if tag == ".":
                    builder.end_sentence()
        return builder.build(), spans
    whole = "".join(text for text, _, _ in stretches)
    at = len(whole.lstrip()) - len(whole)
    for text, _, is_head in stretches:
        if is_head and text.strip():
            spans.append((at + len(text) - len(text.lstrip()), at + len(text.rstrip())))
        at += len(text)
    return Document(whole.strip()), spans
