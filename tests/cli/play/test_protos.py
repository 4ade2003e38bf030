import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from poque.cli.play.protos import command
from poque.errors import BadInput
from poque.strategies.solved import TABLES

ROOT = Path(__file__).parents[3]


def compiled(root, out):
    names = sorted(file.relative_to(root) for file in root.glob("poque/v1/*.proto"))
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", f"--descriptor_set_out={out}"]
    subprocess.run([*protoc, *names], cwd=root, check=True)
    return FileDescriptorSet.FromString(out.read_bytes()).file


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_it_writes_the_public_api_with_options_for_go_and_java(tmp_path):
    command(tmp_path / "api", go_module="example.org/my-bot/v2")
    written = compiled(tmp_path / "api", tmp_path / "set")

    assert {file.options.go_package for file in written} == {"example.org/my-bot/v2/poque/v1;poquev1"}
    assert {(file.options.java_package, file.options.java_multiple_files) for file in written} == {
        ("poque.v1", True)
    }
    # Each is a file, and Windows and macOS do not tell their names apart by case.
    classes = [file.options.java_outer_classname.lower() for file in written]
    classes += [each.name.lower() for file in written for each in (*file.message_type, *file.enum_type)]
    assert len(set(classes)) == len(classes)

    for file in written:
        file.ClearField("options")
    assert written == compiled(ROOT / "protos", tmp_path / "set")
    assert not (tmp_path / "api/poque/internal").exists()


def test_every_page_that_a_comment_cites_is_beside_the_protos(tmp_path):
    command(tmp_path)
    comments = "".join(file.read_text("utf-8") for file in tmp_path.rglob("*.proto"))
    cited = set(re.findall(r"\S+\.md\b", comments))
    assert "docs/clients.md" in cited
    for page in cited:
        assert (tmp_path / page).read_text("utf-8").endswith((ROOT / page).read_text("utf-8"))


def test_it_replaces_its_own_files_and_no_others(tmp_path):
    command(tmp_path)
    command(tmp_path, go_module="mybot")
    assert '"mybot/poque/v1;poquev1"' in (tmp_path / "poque/v1/play.proto").read_text("utf-8")

    (tmp_path / "docs/games.md").write_text("My own notes.")
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=r"games\.md is in the way"):
        command(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "module", ["", "my bot", 'a";', "https://example.org/bot", "a//b", "../a", "a" * 201]
)
def test_a_bad_module_is_refused(tmp_path, module):
    with pytest.raises(BadInput, match="--go-module is a path"):
        command(tmp_path, go_module=module)


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "api").touch()
    with pytest.raises(BadInput, match=r"api.*Not a directory"):
        command(tmp_path / "api")


@pytest.mark.full
def test_a_wheel_made_of_what_the_image_copies_writes_the_same_as_the_clone(tmp_path):
    source = tmp_path / "source"
    admitted = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    copied = re.findall(r"^COPY (.+) \S+$", (ROOT / "deploy/Dockerfile").read_text(), re.MULTILINE)
    for name in set(admitted) & set(" ".join(copied).split()):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    with zipfile.ZipFile(*source.glob("dist/*.whl")) as wheel:
        wheel.extractall(tmp_path / "site")
    assert (tmp_path / "site/poque/manual").is_dir()
    assert contents(tmp_path / "site/poque/strategies/solved/tables") == contents(TABLES)

    subprocess.run([sys.executable, "-m", "poque", "protos", "../wheel"], cwd=tmp_path / "site", check=True)
    command(tmp_path / "clone")
    assert contents(tmp_path / "wheel") == contents(tmp_path / "clone")
