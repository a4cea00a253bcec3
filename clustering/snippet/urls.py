"""When two addresses name the same page."""

from urllib.parse import SplitResult, unquote, urljoin, urlsplit

TRACKING_PARAMETERS = ("utm_", "fbclid=", "gclid=")
INDEX_PAGES = ("/index.html", "/index.htm")


def split_url(url: str) -> SplitResult:
    """Split a URL; a malformed one is all path."""
    try:
        return urlsplit(url.strip())
    except ValueError:
        return SplitResult("", "", url, "", "")


def is_web_url(url: str) -> bool:
    parts = split_url(url)
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def page_key(url: str) -> str:
    """The URL without scheme, `www.`, default port, index page, tracking and fragment."""
    parts = split_url(url)
    host = parts.netloc.lower().removeprefix("www.").removesuffix(":80").removesuffix(":443")
    path = unquote(parts.path)
    if path.endswith(INDEX_PAGES):
        path = path.rpartition("/")[0]
    kept = sorted(p for p in parts.query.split("&") if p and not p.startswith(TRACKING_PARAMETERS))
    return host + path.rstrip("/") + ("?" + "&".join(kept) if kept else "")


def resolve(base: str, reference: str) -> str:
    """A link's absolute address; "" when it is malformed."""
    try:
        return urljoin(base, reference.strip())
    except ValueError:
        return ""
