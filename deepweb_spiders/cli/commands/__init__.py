"""One module per subcommand, each with a `command`: a function, or a Typer of subcommands."""
