"""Key files: the sense chosen for each instance that the input lists."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from whichsense.choices import Choice
from whichsense.formats.writing import PassageWriter
from whichsense.text.passages import Passage


class Keys(PassageWriter):
    def passage(self, passage: Passage, choices: list[Choice]) -> Iterator[str]:
        for instance in passage.document.instances or ():
            start, end = instance.start + passage.offset, instance.end + passage.offset
            at = bisect_left(choices, start + 1, key=attrgetter("end"))
            if at < len(choices) and choices[at].start < end:
                sense = choices[at].sense
                yield f"{instance.id} {'_'.join((sense.key or sense.id).split())}\n"
