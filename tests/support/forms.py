"""Small pages for the tests of forms."""

from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.read import read_forms
from deepweb_spiders.page.page import Page

URL = "http://site.example/dir/page"


def form_in(html, url=URL):
    return read_forms(Page(url, html))[0]


def interface_in(html, url=URL):
    (interface,) = detect_interfaces(Page(url, html))
    return interface
