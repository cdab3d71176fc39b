import pytest
from typer.testing import CliRunner

from whichsense.cli import app


@pytest.fixture
def run():
    """Run a command in this process and return what it prints; its errors are raised."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
