"""`install` and `uninstall` change what they must and nothing else."""

import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from rtk_ledger.install.hermes_config import plugin_list, with_plugin, without_plugin
from tests.support import cli

CONFIG = "# mine\nmodel:\n    name: 'x'   # odd spacing\nplugins:\n    enabled:\n    - rtk-rewrite\n"


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def hermes(home):
    (home / ".hermes/profiles/bravo").mkdir(parents=True)
    (home / ".hermes/config.yaml").write_text(CONFIG)
    (home / ".hermes/config.yaml").chmod(0o640)
    return home / ".hermes"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment\n",
        "model: x",
        CONFIG,
        CONFIG.replace("\n", "\r\n"),
        "\ufeff" + CONFIG,
        'plugins:\n  enabled: ["rtk-rewrite"]  # keep\nz: 1\n',
        "plugins:\n  enabled: []\n",
        "plugins:\n  # why\n  disabled: [a]\n",
        "plugins: {enabled: [a, b]}\n",
        "t:\n  enabled: [a]\n  u:\n    enabled:\n      - b\nplugins:\n  enabled:\n\n    # c\n    - c\n",
        "notes: |\n  enabled: [x]\n  - rtk-ledger\nplugins:\n  enabled: [a]\n",
    ],
)
def test_the_config_comes_back_byte_for_byte(text):
    added = with_plugin(text, "rtk-ledger")
    assert plugin_list(added, "enabled") == ["rtk-ledger", *plugin_list(text, "enabled")]
    assert with_plugin(added, "rtk-ledger") == added
    assert without_plugin(added, "rtk-ledger") == text


@pytest.mark.parametrize(
    "text", ["plugins:\n", "plugins: {}\n", "plugins:\n  enabled:\n", "a: &a [x]\nplugins:\n  enabled: *a\n"]
)
def test_rare_layouts_keep_their_settings_and_comments(text):
    text = f"model: x  # mine\n{text}"
    added = with_plugin(text, "rtk-ledger")
    assert "rtk-ledger" in plugin_list(added, "enabled")
    assert "# mine" in added
    assert YAML().load(added) | {"plugins": 0} == YAML().load(text) | {"plugins": 0}
    assert plugin_list(without_plugin(added, "rtk-ledger"), "enabled") == plugin_list(text, "enabled")


def test_install_is_repeatable_and_uninstall_undoes_it(hermes):
    before = tree(hermes)
    assert f"would update {hermes / 'config.yaml'}" in cli("install", "hermes", "--dry-run").stdout
    assert tree(hermes) == before
    cli("install", "hermes")
    installed = tree(hermes)
    for folder in (hermes, hermes / "profiles/bravo"):
        assert "rtk-ledger" in plugin_list((folder / "config.yaml").read_text(), "enabled")
        assert folder / "plugins/rtk-ledger/__init__.py" in installed
    assert (hermes / "config.yaml").stat().st_mode & 0o777 == 0o640
    assert "Nothing to do" in cli("install", "hermes").stdout
    assert "would remove" in cli("uninstall", "hermes", "--dry-run").stdout
    assert tree(hermes) == installed
    cli("uninstall", "hermes")
    assert tree(hermes) == before
    assert "Nothing to do" in cli("uninstall", "hermes").stdout


def test_the_plugin_loads_with_the_standard_library_alone(hermes):
    cli("install", "hermes")
    load = "import importlib; print(importlib.import_module('rtk-ledger').register.__name__)"
    assert (
        subprocess.check_output([sys.executable, "-S", "-c", load], cwd=hermes / "plugins") == b"register\n"
    )


def test_a_linked_config_stays_a_link(hermes, tmp_path):
    kept = (hermes / "config.yaml").rename(tmp_path / "dotfiles.yaml")
    (hermes / "config.yaml").symlink_to(kept)
    cli("install", "hermes")
    assert (hermes / "config.yaml").is_symlink()
    assert "rtk-ledger" in kept.read_text()


@pytest.mark.parametrize(
    "text", ["api_key: [hunter2\n", "- a list\n", "plugins: on\n", "plugins: {enabled: a}"]
)
def test_a_config_that_cannot_be_read_stops_everything(hermes, text):
    (hermes / "profiles/bravo/config.yaml").write_text(text)
    before = tree(hermes)
    error = cli("install", "hermes", status=1).stderr
    assert "Cannot edit" in error
    assert "hunter2" not in error
    assert tree(hermes) == before


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_a_folder_of_someone_elses_is_left_alone(hermes, verb):
    (hermes / "plugins/rtk-ledger").mkdir(parents=True)
    (hermes / "plugins/rtk-ledger/mine.py").write_text("x = 1")
    before = tree(hermes)
    assert "did not install" in cli(verb, "hermes", status=1).stderr
    assert tree(hermes) == before


def test_a_plugin_that_the_user_disabled_stays_disabled(hermes):
    (hermes / "config.yaml").write_text("plugins:\n  disabled: [rtk-ledger]\n")
    assert "stays off" in cli("install", "hermes").stdout
    assert plugin_list((hermes / "config.yaml").read_text(), "disabled") == ["rtk-ledger"]


def test_an_absent_or_unknown_agent_is_explained(home):
    assert "--home" in cli("install", "hermes", status=1).stderr
    assert "--home" in cli("install", "agent-zero", status=1).stderr
    assert "hermes or agent-zero" in cli("install", "codex", status=2).stderr
    assert tree(home) == {}
