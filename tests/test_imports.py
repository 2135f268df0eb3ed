from pathlib import Path

import pytest


@pytest.mark.extras
def test_imports_point_one_way():
    from importlinter.cli import lint_imports

    assert lint_imports(str(Path(__file__).parent.parent / "pyproject.toml"), no_cache=True) == 0
