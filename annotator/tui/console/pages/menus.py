"""The pages that list things to do: Panel, Study and Export."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import DataTable, OptionList
from textual.widgets.option_list import Option

from annotator.i18n.texts import Texts
from annotator.store.panel import Member
from annotator.tui.console.changes import EXPORTS, PANEL, STUDY
from annotator.tui.console.drawing import BAD, FAINT, GOOD, cell, fill, plain
from annotator.tui.console.pages.base import Page
from annotator.tui.console.records import Overview


def _menu(say: Texts, names: Iterable[str], title: str, about: str) -> OptionList:
    titles = {name: say(f"{title}_{name}") for name in names}
    width = max(map(cell_len, titles.values())) + 2
    return OptionList(
        *(
            Option(plain(set_cell_size(own, width), "bold") + plain(say(f"{about}_{name}"), "$text-muted"), name)
            for name, own in titles.items()
        ),
        classes="menu",
        compact=True,
    )


class MenuPage(Page):
    def opened(self) -> None:
        self.query_one(OptionList).focus()

    def keys(self) -> list[tuple[str, str, str]]:
        return [("Enter", self.say("key_open"), "app.press('enter')")]


class StudyPage(MenuPage):
    def compose(self) -> ComposeResult:
        yield _menu(self.say, STUDY, "do", "about")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.host.open_change(str(event.option_id))


class ExportPage(MenuPage):
    def compose(self) -> ComposeResult:
        yield _menu(self.say, EXPORTS, "export", "about_export")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.host.open_export(str(event.option_id))


class PanelPage(MenuPage):
    """A form starts with the person whom the table's cursor is on."""

    def compose(self) -> ComposeResult:
        self._drawn: tuple[list[Member], set[str]] = ([], set())
        yield DataTable[Text](cursor_type="row", cursor_foreground_priority="renderable")
        yield _menu(self.say, PANEL, "do", "about")

    def keys(self) -> list[tuple[str, str, str]]:
        return [*super().keys(), ("Tab", self.say("key_person"), "app.focus_next")]

    def opened(self) -> None:
        super().opened()
        if self.host.now:
            self.overview_changed(self.host.now)

    def overview_changed(self, now: Overview) -> None:
        if self._drawn == (now.status.panel, now.invited):
            return
        table, chosen = self.query_one(DataTable), self._chosen()
        self._drawn, say = (now.status.panel, now.invited), self.say
        rows = (
            [
                member.name,
                self._state(member),
                "✓" if member.name in now.invited else "",
                ", ".join(member.subjects) or say("all_subjects"),
            ]
            for member in now.status.panel
        )
        fill(table, [say("annotator"), say("state"), say("invited"), say("field_subjects")], rows)
        for row, member in enumerate(now.status.panel):
            if chosen and member.id == chosen.id:
                table.move_cursor(row=row)

    def _chosen(self) -> Member | None:
        members = self._drawn[0]
        return members[self.query_one(DataTable).cursor_row] if members else None

    def _state(self, member: Member) -> Text:
        if member.excluded:
            return cell(self.say("is_excluded", reason=member.excluded), BAD)
        return cell(self.say("is_active"), GOOD) if member.active else cell(self.say("is_withdrawn"), FAINT)

    def on_data_table_row_selected(self) -> None:
        self.query_one(OptionList).focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        chosen = self._chosen()
        self.host.open_change(str(event.option_id), chosen.name if chosen else "")
