# ruff: noqa: E501
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.examples import read_examples
from deepweb_spiders.files.template_folder import TemplateFolder
from deepweb_spiders.files.templates import load_template, save_template, template_from_text
from deepweb_spiders.templates.model import Template

YAML = r"""
site: clips.example
start_urls: [https://clips.example/new]
pages:
  - url: 'https://clips\.example/new(\?page=\d+)?'
  - url: 'https://clips\.example/watch/\w+'
    collection: videos
    fields:
      title: '<h1[^>]*>(.+?)</h1>'
      hits:
        rules:
          - regex: '播放[:：]\s*([\d,.]+万?)'
          - json: stats.views
        type: integer
        validate: {min: 1, required: true}
      tags:
        rules: [{together: [{css: 'a.tag', limit: 3}, {anchor: 'No', xpath: '../i'}]}]
        select: all
"""
XML = r"""<?xml version="1.0" encoding="UTF-8"?>
<site name="clips.example">
  <start_url>https://clips.example/new</start_url>
  <page url="https://clips\.example/new(\?page=\d+)?"/>
  <page collection="videos">
    <url>https://clips\.example/watch/\w+</url>
    <field name="title"><![CDATA[<h1[^>]*>(.+?)</h1>]]></field>
    <field name="hits" type="integer">
      <regex>播放[:：]\s*([\d,.]+万?)</regex>
      <json>stats.views</json>
      <validate min="1" required="true"/>
    </field>
    <field name="tags" select="all">
      <together><css limit="3">a.tag</css><anchor xpath="../i">No</anchor></together>
    </field>
  </page>
</site>
"""


def written(name, text, encoding="utf-8"):
    path = Path(name)
    path.write_bytes(text.encode(encoding))
    return path


def test_yaml_and_xml_are_one_model():
    assert load_template(written("a.xml", XML)) == load_template(written("a.yaml", YAML))


@pytest.mark.parametrize("name", ["copy.yaml", "copy.xml"])
def test_a_saved_template_reads_back_the_same(name):
    template = template_from_text(YAML)
    save_template(template, Path(name))
    assert load_template(name) == template


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("name", "text"), [("a.yaml", YAML), ("a.xml", XML)])
def test_files_as_windows_saves_them(name, text, encoding):
    path = written(name, text.replace("\n", "\r\n"), encoding)
    assert load_template(path) == template_from_text(YAML)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("(.+?)</h1>", "(.+?</h1>", "line 9: pages[2].fields.title.rules[1].regex: not a regular"),
        ("(.+?)</h1>", "(a{9999}){9999}", "line 9: pages[2].fields.title.rules[1].regex: the pat"),
        (
            "type: integer",
            "typ: integer",
            "line 14: pages[2].fields.hits.typ: unknown key 'typ'; d",
        ),
        ("type: integer", "type: int", "line 14: pages[2].fields.hits.type: should be 'text', "),
        ("type: integer", "type: text", "min and max need a type that is a number"),
        ("a.tag", "a..tag", "not a CSS selector"),
        ("../i", "../[", "not an XPath expression"),
        ("      tags:", "      hits:", "line 16: 'hits' is given twice"),
        ("      tags:", "      site:", "'site' is a column that every row has"),
        ("collection: videos", "collection: runs", "line 7: pages[2].collection: the collection"),
        ("site: clips.example\n", "", "site: is missing"),
        ("    collection", "\tcollection", "line 7: broken YAML"),
        ("[https:", "[ftp:", "line 3: start_urls[1]: 'ftp://clips.example/new' is not a web"),
    ],
)
def test_a_mistake_names_file_place_and_cause(right, wrong, message):
    with pytest.raises(InputError, match=f"^a.yaml, .*{re.escape(message)}"):
        load_template(written("a.yaml", YAML.replace(right, wrong)))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("stats.views</json>", "stats.views</json><regexp>a</regexp>", "line 10: .*unknown key"),
        ("万?)", "万?", "line 9: .*not a regular expression"),
        (">a.tag<", "><b>a</b><", "line 14: <css> holds markup"),
        ("</site>", "", "broken XML"),
        ('"UTF-8"?>', '"UTF-8"? >', "a bad <.xml"),
        ('min="1"', 'min="1e999"', "finite number"),
    ],
)
def test_a_mistake_in_xml(right, wrong, message):
    with pytest.raises(InputError, match=f"^a.xml, .*{message}"):
        load_template(written("a.xml", XML.replace(right, wrong)))


@given(st.text(" a<&]>'\"\n\x85\u2028é#:", min_size=1), st.sampled_from(["a.yaml", "a.xml"]))
def test_any_pattern_survives_saving(pattern, name):
    template = Template(site="a.example", pages=[{"url": "/", "fields": {"f": pattern}}])
    with TemporaryDirectory() as folder:
        save_template(template, Path(folder, name))
        assert load_template(Path(folder, name)).to_data() == template.to_data()


def test_what_xml_cannot_hold_is_refused():
    template = Template(site="a.example", pages=[{"url": "/", "fields": {"f": "\x01"}}])
    with pytest.raises(InputError, match="XML holds no control codes"):
        save_template(template, Path("a.xml"))


def test_aliases_cannot_make_an_endless_template():
    with pytest.raises(InputError, match="too large or too deep"):
        template_from_text("site: a.example\npages: &loop [*loop]")


def test_a_repair_is_used_until_the_original_is_edited():
    original = written("a.yaml", YAML)
    (file,) = TemplateFolder.load(".").files
    file.save_repaired(file.template.pages[1:])
    assert original.read_text() == YAML
    assert [len(file.template.pages) for file in TemplateFolder.load(".").files] == [1]
    written("a.yaml", YAML.replace("h1", "h2"))
    assert [len(file.template.pages) for file in TemplateFolder.load(".").files] == [2]


def test_examples_over_several_lines_with_comments_and_numbers():
    written("p.html", "<h1>x</h1>")
    text = '# mine\n\n{"page": ".\\\\p.html", "url": "a.example/1",\n "fields": {"p": 4.50, "q": null}},'
    (example,) = read_examples(written("e.jsonl", text, "utf-16"), None, None)
    assert (example.page.url, example.fields) == ("https://a.example/1", {"p": ["4.50"], "q": []})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n{"page": "gone.html"}', "line 2: cannot read gone.html"),
        ("\n\n{'page': 1}", "line 3: not JSON"),
        ('{"url": "a.example", "title": "x"}', "line 1: unknown key 'title'"),
        ('{"fields": {"a": {"b": 1}}}', "line 1: a should be a text"),
        ("", "holds no examples"),
        ('{"page": "a\\u0000"}', "line 1: .* cannot be the name of a file"),
    ],
)
def test_bad_examples(text, message):
    with pytest.raises(InputError, match=message):
        read_examples(written("e.jsonl", text), None, None)
