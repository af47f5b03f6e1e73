"""The arguments that several endpoints share."""

from typing import Annotated

from deskgate.gate.arguments import about

PathArgument = Annotated[str, about("Absolute, ~/… or FOLDER/…")]
EncodingArgument = Annotated[str, about("If not UTF-8: cp1252, utf-16le, …", max_length=40)]
VersionArgument = Annotated[str, about("Fail unless the file still has this `version`.")]
IgnoredArgument = Annotated[bool, about("Include what .gitignore skips.")]
GlobArgument = Annotated[
    str, about("*.py, src/**/*.{ts,tsx}; without / it matches at any depth.", max_length=1000)
]
