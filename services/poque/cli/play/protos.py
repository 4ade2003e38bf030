"""`poque protos`: the API's definitions and the pages that they cite, for a client in another language."""

import re
from pathlib import Path
from typing import Annotated

import typer

import poque
from poque.cli.render.output import saving, say
from poque.errors import BadInput

# It tells a file that may be replaced from one of the author's own.
_MARK = "Written by `poque protos`, which replaces this file when it is run again."
_CITED_PAGE = re.compile(r"docs/[\w-]+\.md")
_GO_ELEMENT = r"[\w~-]+(?:\.[\w~-]+)*"
_GO_MODULE = re.compile(rf"(?!-){_GO_ELEMENT}(?:/{_GO_ELEMENT})*", re.ASCII)
MOST_MODULE_CHARS = 200


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if there is none.")],
    go_module: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="Your Go module, as go.mod names it. The package is PATH/poque/v1."
        ),
    ] = None,
) -> None:
    """Write the API's protos, with options for Go and Java, and the pages that their comments cite."""
    if go_module is not None and not (
        len(go_module) <= MOST_MODULE_CHARS and _GO_MODULE.fullmatch(go_module)
    ):
        raise BadInput(
            f"--go-module is a path such as example.org/mybot, of at most {MOST_MODULE_CHARS} characters, "
            f"not {go_module[:80]!r}."
        )
    sources = _sources()
    protos = {file.name: file.read_text("utf-8") for file in sorted(sources.glob("protos/poque/v1/*.proto"))}
    pages = sorted({page for text in protos.values() for page in _CITED_PAGE.findall(text)})
    files = {
        folder / "poque/v1" / name: _with_options(name, text, go_module) for name, text in protos.items()
    }
    files |= {folder / page: f"<!-- {_MARK} -->\n{(sources / page).read_text('utf-8')}" for page in pages}
    _write(files)
    say(f"Wrote {len(protos)} protos to {folder / 'poque/v1'}, and {len(pages)} pages to {folder / 'docs'}.")


def _sources() -> Path:
    """The folder that holds protos/ and docs/: in the package if it came from a wheel, or else the clone."""
    package = Path(poque.__file__).resolve().parent
    return package / "manual" if (package / "manual").is_dir() else package.parents[1]


def _with_options(name: str, proto: str, go_module: str | None) -> str:
    """They are not in protos/, where they would rename the classes of clients that were built from there."""
    # Java's outer class is named for the file, and so by default would often share a message's name.
    outer_class = f"{Path(name).stem.title().replace('_', '')}Proto"
    go_package = f"{go_module}/poque/v1" if go_module else "poque/v1"
    options = (
        f'option go_package = "{go_package};poquev1";\n'
        "option java_multiple_files = true;\n"
        f'option java_outer_classname = "{outer_class}";\n'
        'option java_package = "poque.v1";\n'
    )
    *_, last_of_heading = re.finditer(r"^(?:package|import) .*\n", proto, re.MULTILINE)
    end = last_of_heading.end()
    return f"// {_MARK}\n\n{proto[:end]}\n{options}{proto[end:]}"


def _write(files: dict[Path, str]) -> None:
    try:
        for file in files:
            if file.exists() and not _is_marked(file):
                raise BadInput(
                    f"{file} is in the way: `poque protos` did not write it. Choose another folder."
                )
        for folder in sorted({file.parent for file in files}):
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None
    for file, text in files.items():
        with saving(file) as out:
            out.write(text)


def _is_marked(file: Path) -> bool:
    with file.open("rb") as stream:
        return _MARK.encode() in stream.read(2 * len(_MARK))
