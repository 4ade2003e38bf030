"""Every link in the manual, and every mention of a page in the source, leads somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_has_its_file_and_its_heading():
    broken = []
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page_and_the_source_names_no_other():
    pages = {page.name for page in (ROOT / "docs").glob("*.md")}

    def named(*files):
        return {name for file in files for name in re.findall(r"docs/([\w-]+\.md)", file.read_text("utf-8"))}

    assert named(ROOT / "README.md") == pages
    assert named(*(ROOT / "services").rglob("*.py"), *(ROOT / "protos").rglob("*.proto")) <= pages
