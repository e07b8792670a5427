"""The form that makes a study."""

from annotator.tui.console.new_study.screen import NewStudyScreen

__all__ = ["NewStudyScreen"]
