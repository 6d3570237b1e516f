"""What detecting forms costs beside an lxml parse, on a folder of saved pages.

python -m benchmarks.form_detection FOLDER

The folder holds UTF-8 pages named *.html.gz. Times are CPU milliseconds a page.
"""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import process_time

from lxml import html

from deepweb_spiders.forms.classifier import packaged_model
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.page.page import Page


def main(folder: Path) -> None:
    spent: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = process_time()
        yield
        spent[name] += process_time() - start

    packaged_model()
    paths = sorted(folder.glob("*.html.gz"))
    forms = 0
    for path in paths:
        body = gzip.decompress(path.read_bytes())
        # Each page has a host of its own, so that none of its forms has been seen.
        url, text = f"http://{path.name}.example/", body.decode("utf-8", "replace")
        page, again = Page(url, text), Page(url, text)
        with timed("parse"):
            tree = html.document_fromstring(body, html.HTMLParser(encoding="utf-8"))
        del tree
        with timed("new_with_parse"):
            forms += len(detect_interfaces(page))
        _ = again.root
        with timed("seen_without_parse"):
            detect_interfaces(again)
        del page, again
    times = (f"{name}={1000 * seconds / len(paths):.2f}" for name, seconds in spent.items())
    ratio = spent["new_with_parse"] / spent["parse"]
    print(f"pages={len(paths)} forms={forms}", *times, f"ratio={ratio:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
