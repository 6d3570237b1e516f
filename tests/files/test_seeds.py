from pathlib import Path

import pytest

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.credentials import read_cookies, read_headers
from deepweb_spiders.files.seeds import listed_seeds, pushed_seed, read_seeds

SEEDS = ["https://a.example/", "https://b.example/find?ids=1,2"]
A, B = SEEDS


def saved(text, encoding="utf-8"):
    Path("file.txt").write_bytes(text.encode(encoding))
    return "file.txt"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\r\n\r\n  {B} \r\n",
        f"# my sites\na.example  # the shop\n\u200b{B}#top",
        f'Sites to read\n\nname,url\nA.org,{A}\n,\n"B, Inc.","{B}"\n',
        f"name;url;note\nA;{A};\nB;{B};good, large\n",
        f"url\tnote\n{A}\tx\n{B}\t\n",
        f'url,note\n{A},x\n"{B}",y\n',
        f"{A}, {B}",
        f"{A} {B}",
        f"- {A}\n2. {B}",
    ],
)
def test_a_list_as_people_save_it(text, encoding):
    assert read_seeds(saved(text, encoding)) == SEEDS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\nexample\n", "line 2: 'example' is not a web address"),
        (f"http:/a.example\n{B}", "line 1"),
        ("ftp://a.example", "line 1: .* must be http or https"),
        ("url\n\n", "has no web address"),
    ],
)
def test_a_line_that_is_no_address_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_seeds(saved(text))


def test_under_headings_a_separator_ends_an_address():
    text = "Site URL,rank,note\nhttps://a.example/?q=1,2\nhttps://b.example/,3,one; two\n"
    assert read_seeds(saved(text)) == ["https://a.example/?q=1", "https://b.example/"]


@pytest.mark.parametrize("read", [read_headers, read_cookies])
def test_an_empty_export_is_not_taken_for_a_login(read):
    with pytest.raises(InputError, match="has no"):
        read(saved("# Netscape HTTP Cookie File\n"))


def test_arguments_and_pushed_seeds():
    assert listed_seeds(f"a.example,{B},") == listed_seeds(f" {A}, {B}") == SEEDS
    assert listed_seeds("bücher.example") == ["https://xn--bcher-kva.example/"]
    assert pushed_seed(b"a.example") == pushed_seed(b'{"url": "a.example"}') == A


def test_headers_and_cookies():
    text = "# mine\r\n[https://www.a.example/x]\r\nx-key : one: two \r\nHost: a.example\r\n"
    assert read_headers(saved(text, "utf-16")) == {"a.example": {"X-Key": "one: two"}}
    (cookie,) = read_cookies(saved("# Netscape\n\n.a.example\tTRUE\t/\tTRUE\t0\tid\tv 1\n"))
    assert (cookie.domain, cookie.secure, cookie.value) == (".a.example", True, "v 1")


@pytest.mark.parametrize("read", [read_headers, read_cookies])
@pytest.mark.parametrize("text", ["Cookie: id=secret", "secret", "[a:secret@a.example]"])
def test_an_error_never_quotes_a_secret(read, text):
    with pytest.raises(InputError, match="line 1") as error:
        read(saved(text))
    assert "secret" not in str(error.value)
