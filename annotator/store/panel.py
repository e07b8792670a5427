"""Who is on the panel, and each person's own settings and place in the app."""

from msgspec import Struct

from annotator.core.errors import UserError, suggestion
from annotator.core.records import DrawnItem, is_simulated
from annotator.core.text import digest, fold
from annotator.store import events
from annotator.store.study_file import Store


class Member(Struct, frozen=True):
    """`excluded` holds the reason. Someone with no `subjects` has them all."""

    id: int
    name: str
    withdrawn: bool = False
    excluded: str = ""
    subjects: tuple[str, ...] = ()

    def takes(self, drawn: DrawnItem) -> bool:
        """A validation item of a stratified task."""
        return not self.subjects or not subjects_of(drawn).isdisjoint(self.subjects)

    @property
    def simulated(self) -> bool:
        return is_simulated(self.name)

    @property
    def pseudonym(self) -> str:
        return f"{'Simulated' if self.simulated else 'Annotator'} {self.id}"

    @property
    def active(self) -> bool:
        return not (self.withdrawn or self.excluded)


def subjects_of(drawn: DrawnItem) -> set[str]:
    """The folded names under which an item can be given to someone: its subject's, and its tags' values."""
    return set(map(fold, (drawn.item.subject, *drawn.origin.tags.values()))) - {""}


def members(store: Store) -> list[Member]:
    withdrawn = {event.key for event in events.standing(store, "withdrawn")}
    excluded = {event.key: event.value for event in events.standing(store, "excluded")}
    subjects = {event.key: tuple(event.value.split("\n")) for event in events.standing(store, "subjects")}
    return [
        Member(number, name, name in withdrawn, excluded.get(name, ""), subjects.get(name, ()))
        for number, name in store.rows("SELECT id, name FROM annotators ORDER BY id")
    ]


def member(store: Store, typed: str) -> Member:
    """By their name, or one that they had before."""
    panel = members(store)
    for each in panel:
        if fold(each.name) == fold(typed):
            return each
    refuse_erased(store, typed)
    if (now := name_now(store, first_name(store, typed))) != typed:
        return member(store, now)
    raise UserError(f"'{typed}' is not on the panel.", suggestion(typed, (each.name for each in panel)))


def present_member(store: Store, typed: str) -> Member:
    """Refuses someone who has withdrawn."""
    found = member(store, typed)
    if found.withdrawn:
        raise UserError(f"{found.name} has withdrawn.", f"Take them back first: annotate panel add {found.name}")
    return found


def add(store: Store, name: str, *, number: int | None = None) -> Member:
    store.run("INSERT OR IGNORE INTO annotators VALUES (?, ?)", number or max(taken_ids(store), default=0) + 1, name)
    return Member(store.value("SELECT id FROM annotators WHERE name = ?", name), name)


def taken_ids(store: Store) -> set[int]:
    """An erased person's number is not given again, as it is in pseudonyms that may have been published."""
    sql = "SELECT id FROM annotators UNION SELECT value + 0 FROM events WHERE kind = 'erased'"
    return {number for (number,) in store.rows(sql)}


def name_of(store: Store, annotator: int) -> str | None:
    """None if they were erased."""
    name: str | None = store.value("SELECT name FROM annotators WHERE id = ?", annotator)
    return name


def first_name(store: Store, name: str) -> str:
    """The name under which someone joined. It is how every file of the study knows them."""
    return next(
        (each.key for each in events.history(store, "named") if fold(name) in map(fold, (each.key, each.value))), name
    )


def name_now(store: Store, first: str) -> str:
    return events.current(store, "named", key=first) or first


def names_of(store: Store, name: str) -> list[str]:
    """All that someone has been called, the first name first."""
    first = first_name(store, name)
    return list(dict.fromkeys([first, *(each.value for each in events.history(store, "named", key=first))]))


def all_names(store: Store) -> list[str]:
    """The panel's, and those that they had before."""
    earlier = (name for each in events.history(store, "named") for name in (each.key, each.value))
    return list(dict.fromkeys([*(each.name for each in members(store)), *earlier]))


def mark_of(store: Store, name: str) -> str:
    """What is kept in place of an erased name, to know it again."""
    return digest("erased", store.setup.id, fold(name)).hex()


def is_erased(store: Store, name: str) -> bool:
    return bool(events.current(store, "erased", key=mark_of(store, name)))


def refuse_erased(store: Store, name: str) -> None:
    if is_erased(store, name):
        raise UserError(
            f"{name} was erased from this study, and nothing of theirs is taken back.",
            "Delete what you still have of theirs. Someone else of that name needs another name here.",
        )


def recall(store: Store, annotator: int, key: str) -> str:
    return store.value("SELECT value FROM state WHERE annotator = ? AND key = ?", annotator, key) or ""


def recall_all(store: Store, annotator: int, prefix: str) -> dict[str, str]:
    """By the rest of each key that starts with `prefix`."""
    rows = store.rows("SELECT key, value FROM state WHERE annotator = ?", annotator)
    return {key.removeprefix(prefix): value for key, value in rows if key.startswith(prefix)}


def remember(store: Store, annotator: int, key: str, value: str) -> None:
    if value == recall(store, annotator, key):
        return
    if value:
        store.run("INSERT OR REPLACE INTO state VALUES (?, ?, ?)", annotator, key, value)
    else:
        store.run("DELETE FROM state WHERE annotator = ? AND key = ?", annotator, key)
