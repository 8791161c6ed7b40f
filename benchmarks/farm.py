"""Many real pages on many loopback addresses, served as the speed method says."""

import asyncio
import gzip
import json
import random
import re
import threading

LATENCY = 0.1
PER_ADDRESS = 4
# Brings 1,000 pages to about 220 MB.
LARGEST_PAGE = 870_000
EDITED_SHARE = 0.05


class Page:
    def __init__(self, path):
        self.html = path.read_bytes()
        self.place = self._place_in_content(json.loads(path.with_suffix(".json").read_text()))
        self._gzipped = None

    def _place_in_content(self, labels):
        """Where a word can be added: inside a run of words that the corpus marks as content."""
        unseen = rb"(?is)<(script|style|head|noscript|template)\b.*?</\1>|<!--.*?-->|<(?:=\"[^\"]*\"|[^>])*+>"
        visible = re.sub(unseen, lambda match: b"\0" * len(match[0]), self.html)
        for words in re.findall(r"(?:[a-z]+ ){6}", labels.get("main_content") or "")[:40]:
            if visible.count(words.encode()) == 1:
                return visible.index(words.encode()) + words.index(" ") + 1
        return None

    def body(self, words):
        if not words:
            self._gzipped = self._gzipped or gzip.compress(self.html, 4)
            return self._gzipped
        return gzip.compress(self.html[: self.place] + b"zebra " * words + self.html[self.place :], 4)


class Farm:
    """Even watches send an ETag and answer 304. Odd ones carry a fresh script nonce each round."""

    def __init__(self, corpus, count):
        paths = [path for path in sorted(corpus.glob("*.html")) if path.stat().st_size < LARGEST_PAGE]
        pages = [Page(path) for path in paths[: min(count, 1000)]]
        self.pages = [pages[number % len(pages)] for number in range(count)]
        self.megabytes = sum(len(page.html) for page in self.pages) / 1e6
        self._words, self._round, self._chance = [0] * count, 0, random.Random(1)
        self._loop = asyncio.new_event_loop()
        self.urls = []
        for first in range(0, count, PER_ADDRESS):
            host = first // PER_ADDRESS
            address = f"127.2.{host // 250}.{host % 250 + 1}"
            server = self._loop.run_until_complete(asyncio.start_server(self._serve, address, 0))
            base = f"http://{address}:{server.sockets[0].getsockname()[1]}"
            self.urls += [f"{base}/{number}" for number in range(first, min(first + PER_ADDRESS, count))]
        self._prepare(range(count))
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def next_round(self):
        """Give some pages one more word, and return their URLs."""
        editable = [number for number, page in enumerate(self.pages) if page.place]
        edited = self._chance.sample(editable, round(len(self.pages) * EDITED_SHARE))
        self._round += 1
        for number in edited:
            self._words[number] += 1
        self._prepare(edited)
        return {self.urls[number] for number in edited}

    def _prepare(self, numbers):
        self._bodies = getattr(self, "_bodies", {})
        self._bodies |= {number: self.pages[number].body(self._words[number]) for number in numbers}

    def _reply(self, request):
        number = int(request.split()[1][1:])
        body, etag = self._bodies[number], f'ETag: "v{self._words[number]}"\r\n'
        if number % 2:
            # A second gzip member, so that a round need not compress every page again.
            body, etag = body + gzip.compress(b'<script nonce="%d">run(%d)</script>' % (self._round, self._round)), ""
        elif f'if-none-match: "v{self._words[number]}"'.encode() in request.lower():
            return f"HTTP/1.1 304 Not Modified\r\n{etag}\r\n".encode()
        head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Encoding: gzip\r\n{etag}"
        return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body

    async def _serve(self, reader, writer):
        try:
            while True:
                request = await reader.readuntil(b"\r\n\r\n")
                await asyncio.sleep(LATENCY)
                writer.write(self._reply(request))
                await writer.drain()
        except (asyncio.IncompleteReadError, OSError):
            writer.close()
