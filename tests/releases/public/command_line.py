"""Every command, with its arguments and options."""

import enum
from unittest import mock

from typer.core import TyperGroup

from tests.releases.public.terminal import call_main


def promises(words=()):
    command, subject = _command(words), " ".join(("poque", *words))
    yield subject
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        # A caller knows an argument by its position, and never by its name.
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        for name in names:
            yield from (f"{subject} {name}{fact}" for fact in _facts(each))
        yield from (f"{subject} {name}" for name in each.secondary_opts)
        if each.required:
            yield f"{subject} requires {names[0]}"
    if isinstance(command, TyperGroup):
        for name in command.list_commands(None):
            yield from promises((*words, name))


def _command(words):
    """Commands are loaded only when they are typed, so this types one and stops it before it runs."""
    with mock.patch.object(TyperGroup, "main", autospec=True) as main:
        call_main(words)
    command = main.call_args.args[0]
    for word in words:
        command = command.get_command(None, word)
    return command


def _facts(parameter):
    yield ""
    yield " is a flag" if getattr(parameter, "is_flag", False) else " takes a value"
    if parameter.multiple or parameter.nargs == -1:
        yield " may be repeated"
    if parameter.envvar:
        yield f" is also {parameter.envvar}"
    if (default := parameter.default) is not None:
        yield f" defaults to {getattr(default, 'value', default)}"
    if isinstance(choices := parameter.type_descriptor.annotation, enum.EnumType):
        yield from (f" may be {choice.value}" for choice in choices)
