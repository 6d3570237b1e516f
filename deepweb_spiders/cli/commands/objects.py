"""deepweb objects: query what scripts have stored, along its relations."""

import sys
from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import DEFAULT_STORE, JsonOption, OutputOption, StoreOption
from deepweb_spiders.cli.output import print_json, print_table

TABLE_ROWS = 50


def command(
    class_name: Annotated[
        str | None,
        Argument(
            metavar="[CLASS]", help="A class, or an object's id. Without it, list the classes."
        ),
    ] = None,
    conditions: Annotated[
        list[str] | None,
        Argument(help="Such as 'Year>=2005', or 'Author.Name=Ada Alder' for a related class."),
    ] = None,
    count: Annotated[bool, Option("--count", help="Print only how many match.")] = False,
    output: OutputOption = None,
    store: StoreOption = DEFAULT_STORE,
    json: JsonOption = False,
) -> None:
    """Find the objects of a class by their fields and by the objects related to them."""
    from itertools import islice

    from deepweb_spiders.cli.object_views import print_classes, print_object
    from deepweb_spiders.files.export import export
    from deepweb_spiders.store.objects import find_objects, stored_model
    from deepweb_spiders.store.open import open_store

    with open_store(store, create=False) as opened:
        if class_name is None:
            return print_classes(opened, json)
        if ":" in class_name:
            return print_object(opened, class_name, json)
        found = find_objects(opened, class_name, conditions or ())
        if output:
            print(f"Wrote {export(lambda: found, output, 'objects'):,} to {output}")
        elif count:
            print(sum(1 for _ in found))
        elif json:
            for document in found:
                print_json(document)
        elif shown := list(islice(found, TABLE_ROWS)):
            names = list(stored_model(opened).classes[class_name].fields)
            rows = [[one["_id"], *map(one["fields"].get, names)] for one in shown]
            print_table(["id", *names], rows)
            if next(found, None):
                print(f"The first {TABLE_ROWS}; see --count, --json and -o.", file=sys.stderr)
        else:
            print(f"No {class_name} matches.", file=sys.stderr)
    return None
