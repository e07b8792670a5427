"""An app that has readers of a study, and ends them however it ends itself."""

import asyncio
import gc
import signal
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.text import Text

from annotator.core.text import printable
from annotator.tui.console.ordered_keys import OrderedKeys
from annotator.tui.console.readers import ProcessReader, Reader
from annotator.tui.console.records import Edition


class ReadingApp(OrderedKeys):
    def __init__(self, study: Path) -> None:
        super().__init__()
        self.study, self.reader = study, Reader(study)
        self._readers = {"": self.reader}

    def run_to_the_end(self) -> None:
        gc.freeze()
        gc.set_threshold(5000, 1, 100)  # small steps, as a large one would hold up the opening of a form
        try:
            self.run()
        finally:
            self.on_unmount()

    def on_load(self) -> None:
        if not self.is_headless:
            with suppress(NotImplementedError):  # Windows has no such handlers
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    def exit(self, *arguments: Any, **options: Any) -> None:
        self.workers.cancel_all()  # or one that ends now would draw on a page that is gone
        super().exit(*arguments, **options)

    def on_unmount(self) -> None:
        while self._readers:
            self._readers.popitem()[1].close()

    def slow_reader(self, name: str) -> Reader:
        """One for each page, so that neither waits for the other."""
        if name not in self._readers:
            self._readers[name] = ProcessReader(self.study)
        return self._readers[name]

    def edition(self) -> Edition:
        with suppress(OSError):
            found = self.study.stat()
            return found.st_mtime_ns, found.st_size
        return 0, 0

    def _fatal_error(self) -> None:
        """In place of Textual's crash screen, whose local variables would show golds and invitations."""
        self.panic(Text(printable("".join(traceback.format_exception(self._exception)))))
