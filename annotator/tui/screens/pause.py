"""The pause hides the item, so that no thinking goes uncounted."""

from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.reading import Reading
from annotator.tui.toolkit.typeset import Line, Piece, prose


class Pause(Reading):
    def on_mount(self) -> None:
        self.shell.clock.pause(True)

    def close(self) -> None:
        self.shell.clock.pause(False)
        super().close()

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say("pause"), "strong")], []

    def text(self, width: int) -> list[Line]:
        return prose(self.say("paused"), width, "strong")

    def own_keys(self) -> list[Key]:
        return [Key("enter,escape,space,ctrl+p,ctrl+s", "continue", self.close)]
