"""Generates the Python code for protos/, or with --check says whether the committed code is current."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "services"


def generate(out: Path) -> dict[Path, str]:
    protos = sorted((ROOT / "protos").rglob("*.proto"))
    with_services = [proto for proto in protos if "\nservice " in proto.read_text()]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for options, files in (
        ([f"--python_out={out}", f"--mypy_out=quiet:{out}"], protos),
        ([f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}"], with_services),
    ):
        if files:
            protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'protos'}"]
            subprocess.run([*protoc, *options, *files], check=True, env={**os.environ, "PATH": path})
    return generated_under(out)


def generated_under(folder: Path) -> dict[Path, str]:
    files = [*folder.rglob("*_pb2*.py"), *folder.rglob("*_pb2*.pyi")]
    return {file.relative_to(folder): file.read_text() for file in files}


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        wanted = generate(Path(out))
    present = generated_under(SOURCE)
    stale = sorted(file for file in wanted.keys() | present.keys() if wanted.get(file) != present.get(file))
    if "--check" in sys.argv:
        if stale:
            sys.exit(f"Out of date, run `make protos`: {', '.join(map(str, stale))}")
        return
    for file in stale:
        if file in wanted:
            (SOURCE / file).write_text(wanted[file])
        else:
            (SOURCE / file).unlink()


if __name__ == "__main__":
    main()
