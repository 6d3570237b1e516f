"""The entry point: finds the subcommands and turns our errors into one line."""

import io
import os
import pkgutil
import sys
from importlib import import_module

import typer

from deepweb_spiders.cli import commands
from deepweb_spiders.errors import DeepwebError


def build_app(wanted: str = "") -> typer.Typer:
    """The command, with only the wanted subcommand loaded if there is one of that name."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback(help="Harvest the databases behind search forms.")(lambda: None)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        command = import_module(f"{commands.__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # what is redirected is read back as UTF-8
    try:
        build_app(*sys.argv[1:2])(prog_name="deepweb")
    except DeepwebError as error:
        sys.exit(f"deepweb: {error}")
    except BrokenPipeError:
        # The reader has gone, as with `| head`; keep the exit's own flush quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
