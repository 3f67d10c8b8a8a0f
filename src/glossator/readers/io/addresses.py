"""What kind of address a name is, and which parts of it must never be written down."""

from __future__ import annotations

import re
from urllib.parse import unquote

_URL = re.compile(r"(?:\w+::)*[a-zA-Z][a-zA-Z0-9+]+://")
_CHAIN = re.compile(r"::(?![^\[\]/]*\])")  # fsspec's; not the colons of an IPv6 host
# The second form is a password with a "/", "?" or "#" left unescaped, where a port would be.
_LOGIN = re.compile(r"(?<=://)([^/?#]*|[^/?#:@\[]*:(?!\d*(?:[/?#]|$))[^@]*)@")
_URL_IN_TEXT = re.compile(r"""\w+://[^\s'"<>]+|/[^\s'"<>?]*\?[^\s'"<>]+""")

_SECRET = re.compile(
    r"""x-(?:amz|goog|oss|cos)-.+ | temp_url_.+ | q-(?:sign-.+|ak|key-time|.+-list)
      | (?!.*(?:page|next|continu)) .* (?:token|signature|secret|password|passwd) _*
      | .* (?:api|access|auth|subscription) [-_]? key (?:[-_]?id)?
      | sig | hmac | jwt | pwd | auth | authorization | tempauth | rlkey | hdnts
      | googleaccessid | key-pair-id""",
    re.VERBOSE,
)
# These go with a signature, and change when it is renewed. Without one they may name a page.
_SIGNING_TERMS = {
    "sig": re.compile(  # Azure
        r"s(?:[ervtips]|rt|pr|ip|dd|es|cid|k(?:[tesv]|oid|tid|dutid)|[ad]?u?oid)|rsc[cdelt]|exp(?:ires)?"
    ),
    "signature": re.compile(r"expires|policy|keyname|urlprefix|hash-algorithm"),
    "token": re.compile(r"exp(?:ires)?"),
}
_GOOGLE_KEY = "key=AIza"  # any other "key" is more likely to name a page


def is_web(name: str) -> bool:
    return name[:8].lower().startswith(("http://", "https://"))


def is_remote(name: str) -> bool:
    return _URL.match(name) is not None


def below(url: str, path: str) -> str:
    """The address of a path within a folder on the web, with the folder's query."""
    folder, mark, query = url.partition("?")
    return f"{folder.rstrip('/')}/{path}{mark}{query}"


def split_chain(url: str) -> tuple[str, str, str]:
    """The link of an fsspec chain that names the files, with what stands before and after it."""
    start = len("".join(url.partition("://")[0].rpartition("::")[:2]))
    end = len(url) if is_web(url) or not (mark := _CHAIN.search(url, start)) else mark.start()
    return url[:start], url[start:end], url[end:]


def split_login(url: str) -> tuple[str, str | None]:
    """The URL without its "user:password@", and that login as written."""
    login = _LOGIN.match(url, url.find("://") + len("://"))
    return (url[: login.start()] + url[login.end() :], login[1]) if login else (url, None)


def without_secrets(name: str) -> str:
    """The address with no password, token or signature. Signing it again gives the same."""
    if not is_remote(name):
        return name
    return "::".join(map(_public_link, [name] if is_web(name) else _CHAIN.split(name)))


def scrubbed(message: object) -> str:
    """Another library's message, with no secrets in the addresses that it quotes."""
    return _URL_IN_TEXT.sub(lambda url: _public_link(url[0]), str(message))


def _public_link(url: str) -> str:
    bare, login = split_login(url)
    # On the web a user name may be a token. Elsewhere it says where to look: Azure's container,
    # a home folder. GitHub's file system writes "owner:repository@".
    if is_web(url):
        url = bare
    elif login and not url.startswith("github://"):
        url = url.replace(f"{login}@", f"{login.partition(':')[0]}@", 1)
    url, hash_mark, fragment = url.partition("#")
    url, question_mark, query = url.partition("?")
    return url + _public_fields(question_mark, query) + _public_fields(hash_mark, fragment)


def _public_fields(mark: str, query: str) -> str:
    if "=" not in query:
        return mark + query
    fields = query.split("&")
    names = [unquote(field.partition("=")[0]).lower().removeprefix("amp;") for field in fields]
    secret = [_SECRET, *(terms for name, terms in _SIGNING_TERMS.items() if name in names)]
    kept = [
        field
        for field, name in zip(fields, names, strict=True)
        if not (field.startswith(_GOOGLE_KEY) or any(kind.fullmatch(name) for kind in secret))
    ]
    return mark + "&".join(kept) if kept else ""
