import pytest


@pytest.fixture
def here(project, monkeypatch):
    """The project, with the console's commands and readers in this process, which is quicker."""
    from annotator.tui.console import commands, reading_app
    from annotator.tui.console.readers import Reader

    def run_here(arguments, width=80):
        status, out, err = project.attempt(*arguments)
        return commands.Ran(commands.as_typed(arguments), status == 0, out, err)

    monkeypatch.setattr(commands, "run_command", run_here)
    monkeypatch.setattr(reading_app, "ProcessReader", Reader)
    return project
