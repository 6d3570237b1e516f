from pathlib import Path

import pytest

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_marks_and_line_ends_make_no_difference(encoding):
    Path("a.txt").write_bytes("海\r\nb\rc\n".encode(encoding))
    assert read_text(Path("a.txt")) == "海\nb\nc\n"


def test_another_encoding_is_refused_until_it_is_named():
    Path("a.txt").write_bytes("a\n海".encode("gbk"))
    with pytest.raises(InputError, match="line 2: not utf-8"):
        read_text(Path("a.txt"))
    assert read_text(Path("a.txt"), "gbk") == "a\n海"


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"cannot read a\.txt: No such file"):
        read_text(Path("a.txt"))
