import pytest

from glossator.readers.io.addresses import scrubbed, without_secrets

PAGE = "https://h.example/a.html"


@pytest.mark.parametrize(
    "signature",
    [
        "X-Amz-Algorithm=A&X-Amz-Credential=C&X-Amz-Date=1&X-Amz-Expires=9&X-Amz-Signature=S",
        "AWSAccessKeyId=A&Expires=1&Signature=S%3D",
        "X-Goog-Algorithm=A&X-Goog-Date=1&x-goog-signature=S",
        "GoogleAccessId=A&Expires=1&Signature=S",
        "Policy=P&Signature=S&Key-Pair-Id=K",
        "sv=1&sr=b&sp=r&st=1&se=2&spr=https&skoid=O&sktid=T&skt=1&ske=2&sks=b&skv=1&sig=S",
        "temp_url_sig=S&temp_url_expires=1",
        "access_token=T",
        "token=T&expires=1",
        "__token__=exp=1~hmac=S",
        "api-key=K&client_secret=S&password=P&key=AIzaK",
    ],
)
def test_a_signature_goes_and_the_query_that_names_the_page_stays(signature):
    assert without_secrets(f"{PAGE}?{signature}") == PAGE
    assert without_secrets(f"{PAGE}?versionId=7&{signature}&q=a+b") == f"{PAGE}?versionId=7&q=a+b"


@pytest.mark.parametrize(
    ("address", "public"),
    [
        ("http://ann:pw@h:80/a@b", "http://h:80/a@b"),
        ("https://ghp_token@h/a", "https://h/a"),
        ("https://ann:p@ss@h/a", "https://h/a"),
        ("https://ann:pa/ss@h/a", "https://h/a"),
        ("http://ann:pw@[::1]:80/a?token=T", "http://[::1]:80/a"),
        ("https://h/a#access_token=T", "https://h/a"),
        ("sftp://ann:pw@h/a?.html", "sftp://ann@h/a?.html"),
        ("zip://*.html::simplecache::https://a:pw@h/z?sig=S", "zip://*.html::simplecache::https://h/z"),
        ("simplecache::ftp://a:pw@h/z", "simplecache::ftp://a@h/z"),
    ],
)  # fmt: skip
def test_a_login_goes(address, public):
    assert without_secrets(address) == public


@pytest.mark.parametrize(
    "address",
    [
        f"{PAGE}?key=ABC-1&policy=privacy&st=NY&se=2&pageToken=3&expires=2020#top",
        "https://h:8080/@ann?to=a@b",
        "abfs://box@account.dfs.core.windows.net/a",
        "github://owner:repository@main/a.md",
        "notes/a?token=1.txt",
    ],
)
def test_an_address_with_no_secret_is_untouched(address):
    assert without_secrets(address) == address


def test_a_quoted_address_is_scrubbed():
    message = "403, url='https://a:pw@h/a?sig=S' after /b?p=1&token=T failed"
    assert scrubbed(message) == "403, url='https://h/a' after /b?p=1 failed"
