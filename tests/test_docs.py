"""The manual names all that the product has, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from rtk_ledger.cli.app import build
from rtk_ledger.queries.filter import Filter
from rtk_ledger.report.csv_export import ENTRY_COLUMNS, TOTAL_COLUMNS
from rtk_ledger.settings import Settings, load_settings
from rtk_ledger.web.downloads import TABLES
from rtk_ledger.web.guard import Access
from rtk_ledger.web.server import guarded_app
from rtk_ledger.web.site import Site

ROOT = Path(__file__).parent.parent
DOCS = sorted(ROOT.glob("docs/*.md"))
REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")
SETTING_FLAGS = {"--db", "--tz", "--encoding"}
FILTER_FLAGS = {f"--{name}" for name in Filter.__struct_fields__}


def commands(group, prefix="rtk-ledger"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def test_every_command_and_flag_is_in_the_reference():
    for name, command in commands(get_command(build())):
        row = re.search(rf"^\| `{name}\b.*", REFERENCE, re.MULTILINE)
        assert row, name
        flags = {max(each.opts, key=len) for each in command.params if each.opts[0].startswith("-")}
        shared = SETTING_FLAGS | (FILTER_FLAGS if flags >= FILTER_FLAGS else set())
        assert [flag for flag in flags - shared if flag not in row[0]] == [], name


def test_every_setting_filter_column_and_table_is_in_the_reference():
    variables = [f"RTK_LEDGER_{name.upper()}" for name in Settings.model_fields]
    names = [*variables, *Filter.__struct_fields__, *ENTRY_COLUMNS, *TOTAL_COLUMNS, *TABLES]
    assert [name for name in names if f"`{name}`" not in REFERENCE] == []


def test_every_api_path_is_in_the_reference(ledger):
    site = Site(ledger, load_settings())
    paths = guarded_app(site, Access.of(site.settings, "127.0.0.1")).openapi()["paths"]
    assert "/api/v1/summary" in paths
    assert [path for path in paths if f"`{path}`" not in REFERENCE] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *DOCS], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
