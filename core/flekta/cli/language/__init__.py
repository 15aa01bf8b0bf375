"""The subcommands of `flekta language`."""
