"""How much a box has to do with the rest of its page. A teaser or a banner is about something else."""

import re
from itertools import accumulate
from urllib.parse import urlsplit

from watcher.extract.chrome.lines import Box, Line

# The start of a long word, which its other forms share, or two Chinese or Japanese signs.
_STEM = re.compile(r"(?<![^\W\d_])[^\W\d_\u3040-\u9fff]{5,6}|[\u3040-\u9fff]{2}")
_JOINT = re.compile(r"[-_]")
_MOST_STEMS, _MOST_LINES = 40, 20


class Relevance:
    def __init__(self, lines: list[Line], url: str) -> None:
        self._lines, self._url = lines, urlsplit(url)
        texts = ["\n" if line.gone else f"{line.text.lower()}\n" for line in lines]
        self._text, self._starts = "".join(texts), [0, *accumulate(map(len, texts))]
        self.words_in_address = _words_in(self._url.path)

    def share_on_topic(self, part: Box, box: Box) -> float:
        """Of the long words in a part of the box, those that the page also has outside it. -1 if there are none."""
        text, starts = self._text, self._starts
        stems = set(_STEM.findall(text, starts[part.start], starts[part.stop])[:_MOST_STEMS])
        start, stop = starts[box.start], starts[box.stop]
        found = sum(text.find(stem, 0, start) >= 0 or text.find(stem, stop) >= 0 for stem in stems)
        return found / len(stems) if stems else -1

    def words_in_link(self, box: Box) -> int:
        """In the wordiest address of another page that it links, since articles have such addresses."""
        links = (link for line in self._lines[box.start : box.stop][:_MOST_LINES] for link in line.links)
        return max((self._words_in_target(link.attr("href") or "") for link in links), default=0)

    def _words_in_target(self, href: str) -> int:
        try:
            target = urlsplit(href)
        except ValueError:
            return 0
        return _words_in(target.path) if target.path not in ("", self._url.path) else 0


def _words_in(path: str) -> int:
    name = path.rstrip("/").rpartition("/")[2]
    return len(_JOINT.split(name)) if name else 0
