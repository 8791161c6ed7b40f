"""Link targets as they are kept: absolute, and without the parts that differ from visit to visit."""

import re
from urllib.parse import parse_qsl, unquote, urljoin

from turbohtml import Element

from watcher.extract.markdown import target
from watcher.extract.parameters import lasting

_PATH_SESSION = re.compile(
    r";(?:jsessionid|sid|phpsessid)=[^/?#]*|/\((?:[A-Z]\(\w+\))+\)|/ref=\w+(?:/[\d-]{15,})?(?=$|[?#])", re.IGNORECASE
)
PROTECTED_MAIL = "/cdn-cgi/l/email-protection"
_FILE_TYPES = frozenset(
    """
    pdf doc docx xls xlsx ppt pptx odt ods odp csv zip gz tgz bz2 xz zst 7z rar exe msi dmg pkg deb rpm apk iso jar whl
    bin mp3 mp4 webm mov wav flac epub rtf hwp hwpx xlsm tsv tar appimage msix appx flatpak snap img ova ipa vsix nupkg
    torrent m4a ogg mkv gpx kml kmz
    """.split()
)
# As in /viewer?file=rules.pdf and /rules.pdf/view.
_DOCUMENT_TYPE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|zip)(?=$|[/&#?%])", re.IGNORECASE)
_DOCUMENT_WITHIN = re.compile(rf"(?<![^/=])[^/=&?]+{_DOCUMENT_TYPE.pattern}", re.IGNORECASE)
_NAMES_A_TYPE = re.compile(r"[(\[](?:PDF|DOCX?|XLSX?|CSV|ZIP)\b|\d\s?[KkMG][Bb][)\]]")
_SERVES_A_FILE = re.compile(r"\d/download\b|download/\d")
ABSOLUTE = ("http://", "https://")


class Links:
    """Resolves the links of one page."""

    def __init__(self, base_url: str, page_url: str = "") -> None:
        self._base = base_url
        self._page = (page_url or base_url).partition("#")[0]
        self._joined: dict[str, str] = {}
        self._origin = "/".join(base_url.partition("?")[0].split("/", 3)[:3])

    def resolve(self, href: str) -> str | None:
        """As a Markdown target. None for what leads nowhere else: a place on this page, or a script."""
        href = href.strip().replace("\n", "").replace("\t", "").replace("\r", "")
        if not href or href[0] == "#":
            return None
        if PROTECTED_MAIL in href:
            address = unprotected(href.partition("#")[2])
            return target(f"mailto:{address}") if address else None
        if not href.startswith(ABSOLUTE):
            try:
                href = self._absolute(href)
            except ValueError:
                return None
        if "#" in href and href.partition("#")[0] == self._page:
            return None
        return (
            target(clean(href)) if href.startswith((*ABSOLUTE, "mailto:", "ftp://", "magnet:", "webcal://")) else None
        )

    def _absolute(self, href: str) -> str:
        if href[0] == "/" and href[1:2] != "/" and "/." not in href:
            return self._origin + href
        # An index links to thousands of places on a few pages.
        path, mark, fragment = href.partition("#")
        if path not in self._joined:
            self._joined[path] = urljoin(self._base, path)
        return self._joined[path] + mark + fragment


def unprotected(code: str) -> str:
    """An address that Cloudflare hid under a key, the first byte, which is new on each request."""
    try:
        key, *rest = bytes.fromhex(code)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="replace")


def clean(url: str) -> str:
    if ";" in url or "/(" in url or "/ref=" in url:
        url = _PATH_SESSION.sub("", url)
    if "?" not in url:
        return url
    url, _, fragment = url.partition("#")
    path, _, query = url.partition("?")
    if "safelinks." in path or path.endswith(("google.com/url", "facebook.com/l.php")):
        inner = (value for _, value in parse_qsl(query) if value.startswith(ABSOLUTE))
        return next(inner, url)
    kept = lasting(path, query)
    return path + (f"?{kept}" if kept else "") + (f"#{fragment}" if fragment else "")


def leads_to_file(link: Element) -> bool:
    """Many sites serve documents at addresses without an extension, and name the type in the link instead."""
    href = link.attr("href") or ""
    if file_offered(href) or "download" in link.attrs or _SERVES_A_FILE.search(href):
        return True
    return bool(_NAMES_A_TYPE.search(label := link.text) or file_name(label.strip()))


def file_offered(url: str) -> str:
    """The name of the file that an address gives, or shows in a viewer."""
    if name := file_name(url):
        return name
    within = _DOCUMENT_WITHIN.search(unquote(url)) if _DOCUMENT_TYPE.search(url) else None
    return within[0] if within else ""


def file_name(url: str) -> str:
    """The name of the document or archive that a link leads to, or "" if it leads to a page."""
    name = url.partition("#")[0].partition("?")[0].rpartition("/")[2]
    return unquote(name) if "." in name and name.rpartition(".")[2].lower() in _FILE_TYPES else ""
