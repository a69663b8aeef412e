import pytest


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / "src").mkdir(parents=True)
    for name in ("cart.py", "price.py", "tax.py"):
        (folder / "src" / name).write_text("total = 0\n")
    return folder
