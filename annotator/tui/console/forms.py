"""What a form is, and the command that it stands for once it is filled in."""

import glob
import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from textual.content import Content

Values = Mapping[str, str]


class Field(NamedTuple):
    """Its label is the text `field_NAME`, and it is the option `--NAME` unless `option` says otherwise.

    An `option` of "" makes it an argument, and None keeps it out of the command. Each choice is as shown and as typed.
    """

    name: str
    sort: Literal["text", "path", "paths", "choice", "many", "switch", "long"] = "text"
    option: str | None = "--"
    start: str = ""
    choices: Sequence[tuple[str, str]] = ()
    required: bool = False
    hint: str = ""
    is_rare: bool = False
    only_if_changed: bool = False
    # Its value for the other fields' values. It follows them until something is typed in it.
    follows: Callable[[Values], str] | None = None
    applies: Callable[[Values], bool] = lambda _: True


class Form(NamedTuple):
    """`warning` gives the name of a text to confirm, if any. `extra` gives options that no one field stands for."""

    title: str
    about: str | Content
    words: Sequence[str]
    fields: Sequence[Field] = ()
    warning: Callable[[Values], str] = lambda _: ""
    extra: Callable[[Values], list[str]] = lambda _: []
    # The field whose text is saved in a file, which the command is given in its place.
    in_file: str = ""
    is_quiet: bool = False  # its output is not worth a page


def option(name: str, value: str) -> list[str]:
    return [f"{name}={value}"] if value.startswith("-") else [name, value]


def path_of(typed: str) -> str:
    """As a shell would take it. A file that is dragged into a terminal comes in quotes."""
    if len(typed) > 1 and typed[0] == typed[-1] in "'\"":
        typed = typed[1:-1]
    return os.path.expanduser(typed)  # noqa: PTH111 - Path would raise on an unknown user


def exists(typed: str) -> bool:
    return bool(typed) and os.path.lexists(path_of(typed))


def _paths(typed: str) -> list[str]:
    try:
        words = [typed] if exists(typed) else shlex.split(typed, posix=os.name != "nt")
    except ValueError:
        words = [typed]
    found = []
    for word in map(path_of, words):
        found += [word] if exists(word) else sorted(glob.glob(word)) or [word]  # noqa: PTH207 - it may be absolute
    return found


def arguments(form: Form, values: Values, study: Path) -> list[str]:
    options, plain = form.extra(values), list[str]()
    for field in form.fields:
        value = values[field.name].strip()
        is_left_out = value == field.start.strip() if field.only_if_changed else not value
        if field.option is None or is_left_out or not field.applies(values):
            continue
        name = f"--{field.name.replace('_', '-')}" if field.option == "--" else field.option
        given = _paths(value) if field.sort == "paths" else [path_of(value) if field.sort == "path" else value]
        if not name:
            plain += given
        else:
            options += [name] if field.sort == "switch" else option(name, given[0])
    if study != Path("study.db") or "ANNOTATE_STUDY" in os.environ:
        options += option("--study", str(study))
    if any(each.startswith("-") for each in plain):
        return [*form.words, *options, "--", *plain]
    return [*form.words, *plain, *options]
