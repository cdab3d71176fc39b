"""SemEval's XML, and key files.

All-words files are in the unified format of Raganato et al. (2017). Files of ``<instances>`` are
those of the 2013 task on sense induction.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from lxml import etree

from whichsense.documents import Document, DocumentBuilder, Instance
from whichsense.errors import InputError
from whichsense.formats.decoding import read_text
from whichsense.formats.source import Source

_LEXICAL_ITEM = re.compile(r"[^.]+[.-][nvajr]")
_WEIGHT = re.compile(r"/[\d.]+$")


def read(file: IO[bytes], source: str) -> Iterator[Document]:
    return documents(Source(file, source))


def documents(source: Source) -> Iterator[Document]:
    """A document for each ``<text>``, with the file's own tokens, lemmas and parts of speech."""
    found = False
    for element in _elements(source):
        if element.tag == "text":
            document = _text(element)
        elif "tokenStart" in element.attrib:
            document = _context(element, source.name)
        else:
            continue
        document.source, document.line = source.name, element.sourceline
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]
        found = found or bool(document.text)
        yield document
    if not found:
        raise InputError(
            f"{source.name} is XML, but not Senseval's or SemEval's. "
            "To tag it as it stands, use --input-format text."
        )


def _elements(source: Source) -> Iterator[Any]:
    inside_only: dict[str, Any] = {"resolve_entities": "internal", "no_network": True}
    parser = etree.XMLPullParser(tag=("text", "instance"), encoding="utf-8", **inside_only)
    try:
        for number, chunk in enumerate(source.chunks()):
            parser.feed((chunk if number else chunk.lstrip()).encode())
            yield from (element for _, element in parser.read_events())
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise InputError(f"{source.name} is not well-formed XML: {error.msg}") from None


def _text(text: Any) -> Document:
    builder = DocumentBuilder()
    for sentence in text.iter("sentence"):
        builder.end_sentence()
        for word in sentence.iter("wf", "instance"):
            written, tag = (
                "".join(word.itertext()) if len(word) else word.text or "",
                word.get("pos"),
            )
            span = builder.add_phrase(written, tag)
            if word.tag == "instance":
                lemma = word.get("lemma", written.strip())
                builder.instances.append(Instance(*span, lemma, tag, word.get("id", "")))
    return builder.build()


def _context(element: Any, source: str) -> Document:
    text, get = "".join(element.itertext()), element.get
    start, end = get("tokenStart"), get("tokenEnd", "")
    if not (start.isdecimal() and end.isdecimal() and (word := text[int(start) : int(end)])):
        raise InputError(f"{source}, line {element.sourceline}: the token lies outside the text.")
    instance = Instance(
        int(start), int(end), get("lemma", word), get("partOfSpeech"), get("id", "")
    )
    return Document(text, instances=[instance])


def read_keys(path: Path) -> dict[str, tuple[str, ...]]:
    """The right senses of each instance, from ``[lexical-item] instance-id sense...`` lines."""
    keys = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if fields := line.partition("!!")[0].split():
            if len(fields) == 1:
                raise InputError(f"{path}, line {number}: an instance id with no sense.")
            if len(fields) > 2 and _LEXICAL_ITEM.fullmatch(fields[0]):
                del fields[0]
            keys[fields[0]] = tuple(_WEIGHT.sub("", sense) for sense in fields[1:])
    return keys
