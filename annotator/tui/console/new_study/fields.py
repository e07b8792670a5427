"""The form's parts. A field is named after its option of `init`, and so are its texts."""

from collections.abc import Iterable, Sequence

from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Input, Label, Select, SelectionList

from annotator.i18n.texts import Texts
from annotator.tui.console.drawing import plain


def button(name: str) -> Button:
    return Button(id=name, compact=True, classes="worded")


class Field(Horizontal):
    """A title beside a control."""

    def __init__(self, option: str, control: Widget, *beside: Widget) -> None:
        self.option, self._title = option, Label(classes="title")
        super().__init__(self._title, control, *beside, id=f"{option}-field")

    def reword(self, say: Texts) -> None:
        self._title.update(plain(say(self.option)))


class Typed(Field):
    def __init__(self, option: str, *beside: Widget, digits: bool = False) -> None:
        self.input = Input(id=option, compact=True, restrict=r"\d{0,9}" if digits else r"[^\x00-\x1f\x7f-\x9f]*")
        super().__init__(option, self.input, *beside)

    @property
    def value(self) -> str:
        """What is hidden says nothing."""
        return self.input.value.strip() if self.display else ""

    def reword(self, say: Texts) -> None:
        super().reword(say)
        self.input.placeholder = say(f"{self.option}_hint")


class Ticked(Field):
    def __init__(self, option: str) -> None:
        self.box = Checkbox(id=option, compact=True)
        super().__init__(option, self.box)

    @property
    def value(self) -> bool:
        return self.display and self.box.value

    def reword(self, say: Texts) -> None:
        super().reword(say)
        self.box.label = plain(say(f"{self.option}_hint"))


class Chosen(Field):
    """One of some values. Those that are `worded` have a text OPTION_VALUE, and the empty one has OPTION_hint."""

    def __init__(self, option: str, values: Sequence[str], *, worded: bool = False) -> None:
        self._values, self._worded = list(values), worded
        self._say: Texts | None = None
        self.select = Select([(plain(each), each) for each in values], id=option, allow_blank=False, compact=True)
        super().__init__(option, self.select)

    @property
    def value(self) -> str:
        return (self.select.selection or "") if self.display else ""

    def offer(self, values: Sequence[str], otherwise: str = "") -> None:
        """The choice is kept if it is still there."""
        if list(values) != self._values:
            self._values = list(values)
            kept = self.select.selection
            self._fill(next((each for each in (kept or None, otherwise) if each in values), None) or values[0])

    def reword(self, say: Texts) -> None:
        super().reword(say)
        self._say = say
        self._fill(self.select.selection or self._values[0])

    def _fill(self, chosen: str) -> None:
        with self.prevent(Select.Changed):
            self.select.set_options((plain(self._name_of(each)), each) for each in self._values)
            self.select.value = chosen
            self.select.mutate_reactive(Select.value)  # type: ignore[misc]  # the same value may have a new name

    def _name_of(self, value: str) -> str:
        if self._say and (self._worded or not value):
            return self._say(f"{self.option}_{value.replace('-', '_') or 'hint'}")
        return value


class Several(Vertical):
    """A title over a list of boxes to tick."""

    def __init__(self, option: str) -> None:
        self.option, self._title = option, Label(classes="title")
        self.list = SelectionList[str](id=option, compact=True)
        self._values: list[str] = []
        super().__init__(self._title, self.list, id=f"{option}-field")

    @property
    def value(self) -> list[str]:
        return [each for each in self._values if self.display and each in self.list.selected]

    def offer(self, names: dict[str, str], otherwise: Iterable[str] = (), *, keep: bool = True) -> None:
        """`names` are by value. Ticks are kept if any is still there."""
        same = list(names) == self._values
        kept = [each for each in self.list.selected if each in names and (keep or same)]
        ticked, self._values = set(kept if kept or same else otherwise), list(names)
        with self.prevent(SelectionList.SelectedChanged):
            self.list.clear_options().add_options((plain(name), each, each in ticked) for each, name in names.items())
        self.list.highlighted = 0 if names else None

    def reword(self, say: Texts) -> None:
        self._title.update(plain(say(self.option)))


class Step(VerticalScroll, can_focus=False):
    """A tab's content."""

    def __init__(self, say: Texts) -> None:
        super().__init__()
        self.say = say

    def reword(self, say: Texts) -> None:
        self.say = say
        for each in self.query("Field, Several"):
            if isinstance(each, Field | Several):
                each.reword(say)
