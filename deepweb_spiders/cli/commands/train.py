"""`deepweb train`: teach the form classifier with labelled pages."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import EncodingOption, JsonOption
from deepweb_spiders.cli.output import print_json, print_table


def command(
    labels: Annotated[
        list[Path], Argument(help="JSON Lines files of pages and their forms' kinds.")
    ],
    output: Annotated[Path | None, Option("--output", "-o", help="Write the model here.")] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Learn from these pages alone, not on top of ours.")
    ] = False,
    folds: Annotated[
        int | None, Option(min=2, help="Cross-validate by domain with this many folds.")
    ] = None,
    credit: Annotated[str, Option(help="Who labelled the pages; kept in the model.")] = "",
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train the classifier of forms on labelled pages."""
    from dataclasses import replace

    from deepweb_spiders.errors import InputError
    from deepweb_spiders.files.form_model import save_form_model
    from deepweb_spiders.files.labelled_forms import read_examples
    from deepweb_spiders.files.replace import check_writable
    from deepweb_spiders.forms.classifier import packaged_model

    if output is None and folds is None:
        raise InputError("give -o FILE to write a model, or --folds N to measure one")
    if output is not None:
        if output.resolve() in map(Path.resolve, labels):
            raise InputError(f"{output} holds the labels: write the model to another file")
        check_writable(output)
    examples = [example for path in labels for example in read_examples(path, encoding)]
    if not examples:
        raise InputError(f"there is no labelled form in {', '.join(map(str, labels))}")

    from deepweb_spiders.forms.training import cross_validate, train

    base = None if from_scratch else packaged_model()
    figures: dict[str, float] = {
        "forms": len(examples),
        "domains": len({example.domain for example in examples}),
    }
    if folds is not None:
        figures |= {k: round(v, 3) for k, v in cross_validate(examples, folds, base).items()}
    if output is not None:
        model = train(examples, base)
        save_form_model(replace(model, credit=f"{model.credit} {credit}".strip()), output)
    if as_json:
        print_json(figures)
    else:
        print_table(list(figures), [list(figures.values())])
