"""The manual is true: its commands run, its examples work and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import plants
from plants.cli import program
from plants.kitbash.kit import read_kit
from scripts import node_reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNABLE = [page for page in PAGES if re.search("^```(sh|python)$", page.read_text("utf-8"), re.M)]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_commands_and_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = 0
    for language, text in blocks(page):
        for line in text.replace("\\\n", " ").splitlines() if language == "sh" else ():
            words = shlex.split(re.sub(r"^python scripts/run\.py (?=\w)", "sporeling ", line), comments=True)
            if words[:1] == ["sporeling"]:
                result = CliRunner().invoke(program, words[1:], catch_exceptions=False)
                assert result.exit_code == 0, f"{line}\n{result.output}"
                ran += 1
    if code := "\n".join(text for language, text in blocks(page) if language == "python"):
        script = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{code}"
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        ran += 1
    assert ran


def test_the_example_files_load(tmp_path):
    project, kit = (text for language, text in blocks(ROOT / "docs" / "formats.md") if language == "json")
    (tmp_path / "a.plant").write_text(project)
    (tmp_path / "kit.json").write_text(kit)
    assert len(plants.generate(plants.load(tmp_path / "a.plant").randomised(1)).placements) == 12
    assert read_kit(tmp_path).parts["stem"].shapes["plain"].sockets[0].radius == 0.01


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")] == []


def test_the_node_reference_is_up_to_date():
    assert node_reference.PAGE.read_text("utf-8") == node_reference.page(), (
        "run python -m scripts.node_reference"
    )


def test_the_api_page_names_everything_public():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    members = [name for cls in (plants.Project, plants.Patch) for name in dir(cls)]
    public = [name for name in (*plants.__all__, *members) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", text)] == []
