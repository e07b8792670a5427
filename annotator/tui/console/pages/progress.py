"""Who is where, live. Annotators may be looking, so it has no gold and no accuracy."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from annotator.core.text import listed
from annotator.protocol.phases import Stage
from annotator.store.flags import Flag
from annotator.study.status import AnnotatorStatus, Status, TaskStatus
from annotator.study.totals import holding_up, minutes_since, totals
from annotator.tui.console.drawing import (
    BAD,
    FAINT,
    GOOD,
    NOTICE,
    PEOPLE,
    Figures,
    cell,
    column_widths,
    plain,
    progress_bar,
)
from annotator.tui.console.pages.base import Page
from annotator.tui.console.records import Overview

_STYLES = {"training": PEOPLE, "retry": PEOPLE, "discussion": NOTICE, "waiting": FAINT, "done": GOOD, "barred": BAD}
_MOST_FLAGS = 5


class ProgressPage(Page):
    _old_flags: frozenset[Flag] | None = None
    _drawn: dict[str, object]
    _calibrating: set[str]

    def compose(self) -> ComposeResult:
        self._drawn = {}
        with VerticalScroll(classes="sheet"):
            yield Static(id="headline")
            for name in ("people", "flags", "tasks"):
                yield Static(self.say(f"heading_{name}"), classes="heading", id=f"{name}-heading")
                yield Figures(name=name, show_header=name != "flags")
            yield Static(id="remarks", classes="notes")

    def opened(self) -> None:
        self.query_one(VerticalScroll).focus()
        self.on_resize()

    def on_resize(self) -> None:
        if self.host.now:
            self.overview_changed(self.host.now)

    def _fill(self, name: str, headers: list[str], rows: Sequence[Sequence[str | Text]]) -> None:
        """Only if it has changed, as this runs every few seconds."""
        if self._drawn.get(name) != (drawn := (headers, [list(map(repr, row)) for row in rows])):
            self._drawn[name] = drawn
            table = self.query_one(f"#{name}", Figures)
            table.display = self.query_one(f"#{name}-heading").display = bool(rows)
            table.show(headers, rows)

    def overview_changed(self, now: Overview) -> None:
        status, say, width = now.status, self.say, self.app.size.width
        self._calibrating = now.calibrating
        people = totals(status)
        done, total = sum(each.done for each in people), sum(each.total for each in people)
        headline = plain(say("answers_so_far", done=f"{done:,}", total=f"{total:,}"), "bold")
        if status.finished:
            headline += plain(f"   {say('all_answered_now')}", GOOD)
        elif any(task.waiting_for and any(e.phase == "waiting" for e in task.annotators) for task in status.tasks):
            headline += plain(f"   {say('some_wait')}", NOTICE)
        if self._drawn.get("headline") != headline:
            self._drawn["headline"] = headline
            self.query_one("#headline", Static).update(headline)
        self._fill(
            "people",
            [
                say("annotator"),
                "",
                ">" + say("answered"),
                say("last_answer"),
                ">" + say("pace"),
                ">" + say("time_left"),
            ],
            [
                [
                    cell(each.name, most=14),
                    progress_bar(each.done, each.total, min(max(width - 72, 8), 50)),
                    f"{each.done:,}/{each.total:,}",
                    f"{self._ago(each.last_answer)}  {each.last_task if width > 110 else ''}".strip(),
                    "" if each.pace is None else say("seconds", number=f"{each.pace:.1f}"),
                    "" if each.minutes_left is None else say("minutes", number=f"{each.minutes_left:,.0f}"),
                ]
                for each in people
            ],
        )
        self._flags(status.flags, width)
        self._tasks(status, width)
        self._remarks(status)

    def _ago(self, at: str | None) -> str:
        if at is None:
            return self.say("none_yet")
        if (minutes := minutes_since(at)) < 1:
            return self.say("just_now")
        if minutes < 120:
            return self.say("minutes_ago", number=round(minutes))
        return self.say("hours_ago", number=round(minutes / 60))

    def _flags(self, flags: list[Flag], width: int) -> None:
        if self._old_flags is None:
            self._old_flags = frozenset(flags)
        rows: list[list[str | Text]] = [
            [
                cell("⚑" if flag in self._old_flags else f"⚑ {self.say('new')}", NOTICE),
                cell(flag.item, FAINT, 24),
                cell(f"{flag.annotator}: {flag.comment}", most=max(width - 40, 10)),
            ]
            for flag in flags[: -_MOST_FLAGS - 1 : -1]
        ]
        if len(flags) > _MOST_FLAGS:
            rows.append(["", cell(self.say("older_flags", count=len(flags) - _MOST_FLAGS), FAINT), ""])
        self._fill("flags", ["", "", ""], rows)

    def _tasks(self, status: Status, width: int) -> None:
        """A column for each person if there is room, and otherwise a tally."""
        say = self.say
        # The space keeps a name from being read as the mark of a column of numbers.
        names = [f" {e.annotator}" if e.annotator[0] == ">" else e.annotator for e in status.tasks[0].annotators]
        layouts: list[tuple[list[str], Callable[[TaskStatus], list[Text]]]] = [
            (names, lambda task: [self._phase(task, each, short=False) for each in task.annotators]),
            (names, lambda task: [self._phase(task, each, short=True) for each in task.annotators]),
            ([say("phases")], lambda task: [self._tally(task)]),
        ]
        for columns, phases in layouts:
            headers = [say("task"), say("waited_for"), *columns]
            rows = [
                [
                    cell(task.task, most=24),
                    cell(listed(holding_up(task, say("everyone")), 4), NOTICE, 30),
                    *phases(task),
                ]
                for task in status.tasks
            ]
            if sum(each + 2 for each in column_widths(headers, rows)) <= width - 3:
                break
        self._fill("tasks", headers, rows)

    def _stage_name(self, task: TaskStatus, stage: Stage) -> str:
        is_calibration = stage == "training" and task.task in self._calibrating
        return self.say("stage_calibration" if is_calibration else f"stage_{stage}")

    def _phase(self, task: TaskStatus, entry: AnnotatorStatus, *, short: bool) -> Text:
        count = {"training": entry.training, "retry": entry.training, "validation": entry.validation}.get(entry.phase)
        word = "" if short and entry.phase == "validation" else self._stage_name(task, entry.phase)
        return cell(f"{word} {count.done}/{count.total}".strip() if count else word, _STYLES.get(entry.phase, ""))

    def _tally(self, task: TaskStatus) -> Text:
        counts = Counter(each.phase for each in task.annotators)
        parts = (cell(f"{self._stage_name(task, phase)} ×{n}", _STYLES.get(phase, "")) for phase, n in counts.items())
        return Text("  ").join(parts)

    def _remarks(self, status: Status) -> None:
        lines = [self.say("has_simulated")] if status.simulated else []
        if away := [member.name for member in status.panel if not member.active]:
            lines.append(self.say("no_longer", names=listed(away)))
        for task in status.tasks:
            if failed := [each.annotator for each in task.annotators if each.below_pass_mark]:
                lines.append(self.say("under_pass_mark", task=task.task, names=listed(failed)))
        if self._drawn.get("remarks") != lines:
            self._drawn["remarks"] = lines
            self.query_one("#remarks", Static).update(plain("\n".join(lines)))
