"""The web port's routes, and the app's links."""

import re
import urllib.error
import urllib.parse
import urllib.request

from tests.releases.public.api import rpcs

_EVENT = "#/tournament/a1-2"
_LINKS = (
    *("#/", "#/ratings", "#/series/a1", _EVENT),
    *(f"{_EVENT}/{page}" for page in ("standings", "tables", "hands", "record", "seat", "clock")),
    *(f"{_EVENT}/table/3", f"{_EVENT}/table/3/hand/45"),
)


def fetch(url, body=None):
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(errors="replace")


def promises(web):
    status, page = fetch(f"{web}/")
    yield f"GET / gives {status}"
    for rpc in rpcs():
        route = f"/{rpc.containing_service.full_name}/{rpc.name}"
        if fetch(web + route, b"{}")[0] not in (404, 405):
            yield f"POST {route}"

    # With no browser at hand, the router's patterns are read from the scripts that the page loads.
    scripts = {}
    for source in re.findall(r'<script[^>]* src="([^"]+)"', page):
        _load(urllib.parse.urljoin(f"{web}/", source), scripts)
    code = "\n".join(scripts.values())
    patterns = re.findall(r"/(\^#.*?\$)/", code)
    yield from (f"link {link}" for link in _LINKS if any(re.match(each, link) for each in patterns))
    yield from (f"link #{key}=" for key in ("token", "tournament") if f'.get("{key}")' in code)


def _load(url, scripts):
    if url not in scripts:
        scripts[url] = fetch(url)[1]
        for imported in re.findall(r'from "(\.[^"]+)"', scripts[url]):
            _load(urllib.parse.urljoin(url, imported), scripts)
