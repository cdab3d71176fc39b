"""SemCor's original tag files, which are SGML with unquoted attributes."""

import re
from html import unescape

from whichsense.documents import Document, DocumentBuilder, Instance
from whichsense.errors import NotFoundError
from whichsense.inventory import wordnet

_ELEMENT = re.compile(r"<(wf|punc)\b([^>]*)>([^<]*)</\1>|</s>")
_ATTRIBUTE = re.compile(r"""(\w+)=(?:"([^"]*)"|(\S+))""")
_POSITION_MARKER = re.compile(r"\((a|p|ip)\)")


def parse(markup: str, source: str | None = None) -> Document:
    """One tag file. Its instances are the words tagged with a sense that WordNet 3.0 has."""
    builder = DocumentBuilder()
    for element, attributes, word in _ELEMENT.findall(markup):
        if not element:
            builder.end_sentence()
            continue
        fields = {name: quoted or bare for name, quoted, bare in _ATTRIBUTE.findall(attributes)}
        span = builder.add_phrase(unescape(word), fields.get("pos", "."))
        if "lexsn" not in fields or fields.get("wnsn") == "0":
            continue
        senses = []
        for ending in _POSITION_MARKER.sub("", fields["lexsn"]).split(";"):
            try:
                senses.append(wordnet().sense(f"{fields.get('lemma')}%{ending}"))
            except NotFoundError:
                continue
        if senses:
            name = f"t{len(builder.instances):04d}"
            keys = tuple(sense.key or "" for sense in senses)
            builder.instances.append(Instance(*span, senses[0].lemma, senses[0].pos, name, keys))
    return builder.build(source)
