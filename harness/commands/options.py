"""The options that several commands share."""

from typing import Annotated

from typer import Option

Models = Annotated[
    list[str] | None,
    Option(
        help="Names, families, globs, all, quick, hf:OWNER/NAME, st:NAME or folders, "
        "comma-separated.  [default: quick]"
    ),
]
Tasks = Annotated[list[str] | None, Option(help="Names, globs or all.  [default: all]")]
Data = Annotated[
    list[str] | None,
    Option(help="builtin, study or folders of your own.  [default: builtin,study]"),
]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")]
Strict = Annotated[bool, Option("--strict", help="Exit with 1 if anything is unavailable.")]
TrustRemoteCode = Annotated[
    bool, Option("--trust-remote-code", help="Run Python code that comes with a checkpoint.")
]
Checkpoints = Annotated[
    list[str] | None,
    Option(help="A variant: the model's subfolders or hub revisions, as names or globs."),
]
Prototypes = Annotated[
    str | None, Option(help="A variant: build the prototypes from another corpus, spoken-bnc.")
]
