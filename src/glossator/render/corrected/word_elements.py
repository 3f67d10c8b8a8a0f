"""What the writers share whose files have an element for each word."""

from __future__ import annotations

from abc import abstractmethod
from functools import cached_property

from glossator.document import Document
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Transcript
from glossator.render.corrected.tags import Tag, find_tags
from glossator.render.corrected.writer import Writer


class WordElementWriter(Writer):
    @abstractmethod
    def transcribe(self, source: Source) -> Transcript[int]:
        """The format's reader. A word's origin is the number of its element."""

    def parse(self, source: Source) -> Document:
        return self.transcribe(source).document(source.name)

    def read(self) -> None:
        transcript = self.transcribe(self.source)
        self.document, self._origins = transcript.document(self.source.name), transcript.origins

    @cached_property
    def _tags(self) -> list[Tag]:
        return find_tags(self.stored.text)
