"""All-words XML in the unified format of Raganato et al. (2017), and its key files."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from lxml import etree

from whichsense.documents import Document, DocumentBuilder, Instance
from whichsense.errors import InputError
from whichsense.formats.decoding import read_text


def read(file: IO[bytes], source: str) -> Iterator[Document]:
    """A document for each ``<text>``, with the file's own tokens, lemmas and parts of speech."""
    try:
        for _, text in etree.iterparse(file, tag="text", resolve_entities=False):
            builder = DocumentBuilder()
            for sentence in text.iter("sentence"):
                builder.end_sentence()
                for word in sentence.iter("wf", "instance"):
                    written, tag = word.text or "", word.get("pos")
                    span = builder.add_phrase(written, tag)
                    if word.tag == "instance":
                        lemma = word.get("lemma", written)
                        builder.instances.append(Instance(*span, lemma, tag, word.get("id", "")))
            text.clear()
            yield builder.build(source)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{source} is not well-formed XML: {error.msg}") from None


def read_keys(path: Path) -> dict[str, tuple[str, ...]]:
    """The right senses of each instance, from ``instance-id sense-key...`` lines."""
    keys = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if fields := line.split():
            if len(fields) == 1:
                raise InputError(f"{path}, line {number}: an instance id with no sense.")
            keys[fields[0]] = tuple(fields[1:])
    return keys
