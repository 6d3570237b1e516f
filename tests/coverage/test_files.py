"""Crawls as other programs and people save them."""

import random
from pathlib import Path

import pytest

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.crawls import read_crawl
from deepweb_spiders.files.seeds import read_seeds
from tests.support.webs import write_warc

A, B = "http://a.test/", "http://a.test/wiki/Paris,_Texas"
LISTS = {
    "plain": f"{A}\n{B}\n",
    "notes": f"\ufeffMy crawl\r\n# of June\r\n\r\n {A} # home\r\n{B}\r\ndns:a.test\r\n",
    "quoted": f'"{A}"\n"{B}"\n',
    "csv": f'Referrer,URL,Status\n{A}x,{A},200\n{A}y,"{B}",200\n{A},{A}gone,404\n',
    "semicolons": f"Crawl;;\n;;\nid;Address;Status Code\n1;{A};200\n2;{B};200\n3;{A}x;0\n",
    "long cells": f'url,title\n{A},"Home\nand more"\n"{B}",5" wide\n',
    "no heading": f"{A}\tHome\n{B}\tParis\n",
    "json": f'{{"url": "{A}"}}\n{{"url": "{B}", "status": 200}}\n{{"url": "{A}x", "status": 500}}',
    "json array": f'[\n{{"url": "{A}"}},\n{{"url": "{B}"}}\n]',
    "cdx": " CDX N b a m s k r M S V g\n"
    f"test,a)/ 20240101000000 {A} text/html 200 X - - 512 0 a.warc\n"
    f"test,a)/w 20240101000000 {B} warc/revisit - X - - 404 0 a.warc\n"
    f"test,a)/x 20240101000000 {A}x text/html 404 X - - 200 0 a.warc\n",
    "cdxj": f'test,a)/ 20240101000000 {{"url": "{A}", "status": "200"}}\n'
    f'test,a)/w 20240101000000 {{"url": "{B}"}}\n',
}


def read(content, name="crawl.txt"):
    Path(name).write_bytes(content)
    return read_crawl([Path(name)], [A])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("form", LISTS)
def test_every_form_of_list_gives_the_same_pages(form, encoding):
    assert list(read(LISTS[form].encode(encoding)).pages.values()) == [A, B]


def test_a_seed_file_keeps_the_commas_of_its_addresses():
    Path("seeds.txt").write_text(LISTS["plain"])
    assert read_seeds("seeds.txt") == [A, B]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a.txt", "a.txt has no web address"),
        (b"http://a.test/\nno address", "a.txt", "a.txt, line 2: 'no address' is not a web"),
        (b'{"link": 1}', "a.jsonl", 'line 1: it is not one JSON object with a "url"'),
        (b"http://a.test/\n", "a.warc", "not a valid WARC file"),
        (b"", "a.warc", "a.warc holds no"),
    ],
)
def test_a_bad_file_is_named(content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def archive(name):
    page = '<img src="i"><link rel=stylesheet href="/s.css"><p style="background:url(b.png)">'
    copies = [(A, 200, "text/html", page), (f"{A}i", 200, "image/png", "x")]
    return write_warc(
        name, [*copies, (f"{A}gone", 404, "text/html", ""), (B, 200, "text/html", "")]
    )


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_an_archive_gives_pages_resources_and_what_its_pages_embed(name):
    holdings = read_crawl([archive(name)], [A])
    assert list(holdings.pages.values()) == [A, B]
    assert holdings.resources == {"a.test/i"}
    assert holdings.embedded["a.test/"] == [f"{A}i", f"{A}s.css", f"{A}b.png"]


@pytest.mark.parametrize("form", [*LISTS, "a.warc", "a.warc.gz"])
def test_damaged_files_are_read_or_refused(form):
    whole = LISTS[form].encode() if form in LISTS else archive(form).read_bytes()
    rng = random.Random(form)
    for _ in range(100):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.randint(0, 6)] = rng.choices(b'\n\r\t ",;:/[]{}%@0a\\', k=2)
        try:
            assert len(read(damaged, "a.txt" if form in LISTS else form).pages) <= 6
        except InputError as error:
            assert "\n" not in str(error)
