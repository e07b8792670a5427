"""Renaming and erasing people: the only changes that rewrite a study's rows."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

from msgspec import structs

from annotator.core.records import Decision, Logged
from annotator.core.text import as_a_word, fold
from annotator.store import batches, events, panel
from annotator.store.events import Event
from annotator.store.panel import Member
from annotator.store.study_file import Store, encode

ERASED = "[erased]"
# The kinds of event whose key is a person's name, and those whose value is free text.
_ABOUT_SOMEONE = ("withdrawn", "excluded", "subjects", "invitation")
_FREE_TEXT = ("note", "flag", "excluded", "imported", "profile", "later_round")
_OWN_TEXTS = {
    "the items": "SELECT shown FROM items",
    "the data's tags or ids": "SELECT origin FROM origins",
    "the guidelines": "SELECT spec FROM tasks UNION SELECT value FROM events WHERE kind = 'guidelines'",
    "the protocol, its paths or earlier rounds' notes": "SELECT value FROM meta",
    "what you gave `describe`": "SELECT value FROM events WHERE kind = 'detail'",
    "colleagues' answers": "SELECT DISTINCT content FROM answers WHERE content NOT NULL",
    "colleagues' unsent drafts": "SELECT value FROM state",
}


def rename(store: Store, member: Member, name: str) -> None:
    with store.writing():
        events.record(store, "named", name, key=panel.first_name(store, member.name))
        _call(store, member, name)


def _call(store: Store, member: Member, name: str) -> None:
    store.run("UPDATE annotators SET name = ? WHERE id = ?", name, member.id)
    for event in events.history(store):
        if event.actor == member.name:
            events.rewrite(store, event, actor=name)
        elif event.kind in _ABOUT_SOMEONE and event.key == member.name:
            events.rewrite(store, event, key=name)
        elif event.kind == "log" and (entry := store.decode(event.value, Logged)).person == member.name:
            events.rewrite(store, event, value=encode(structs.replace(entry, person=name)))
    if store.setup.owner == member.name:
        store.set_meta("setup", structs.replace(store.setup, owner=name))
    store.note_rewrite()
    store.follow_changes()


def erase(store: Store, member: Member) -> None:
    """Their rows go at once. `sweep` then takes them out of the file's free space."""
    with store.writing():
        names = panel.names_of(store, member.name)
        for name in names:
            events.record(store, "erased", str(member.id), key=panel.mark_of(store, name))
        _remove(store, member, names)


def _remove(store: Store, member: Member, names: list[str]) -> None:
    batches.finish(store)
    # Without this index, each answer that goes has every slot looked at.
    store.run("CREATE INDEX slots_by_answer ON slots (answer)")
    for table in ("slots", "state", "answers"):
        store.run(f"DELETE FROM {table} WHERE annotator = ?", member.id)
    store.run("DROP INDEX slots_by_answer")
    store.run("DELETE FROM annotators WHERE id = ?", member.id)
    store.run("DELETE FROM steps")  # staged and never accepted
    pattern = pattern_of(names)
    own_files = {entry.file for _, entry in events.logged(store) if entry.person == member.name}
    for event in events.history(store):
        is_about_them = event.kind in (*_ABOUT_SOMEONE, "named") and event.key in names
        is_their_file = event.kind == "source" and PurePath(event.key).name in own_files
        if event.actor == member.name or is_about_them or is_their_file:
            events.delete(store, event)
        elif (cleaned := _cleaned(store, event, member, lambda text: pattern.sub(ERASED, text))) != event:
            events.rewrite(store, event, key=cleaned.key, value=cleaned.value)
    store.set_meta("unswept", True)
    store.note_rewrite()


def pattern_of(names: list[str]) -> re.Pattern[str]:
    """A number, or a name of one character, is an everyday word too, and is not looked for in others' text."""
    words = [as_a_word(name) for name in sorted(names, key=len, reverse=True) if len(name) > 1 and not name.isdecimal()]
    return re.compile("|".join(words) or "(?!)", re.IGNORECASE)


def _cleaned(store: Store, event: Event, member: Member, clean: Callable[[str], str]) -> Event:
    if event.kind == "log":
        entry = store.decode(event.value, Logged)
        if entry.person == member.name:
            entry = structs.replace(entry, person=ERASED, reason="", file="")
        return event._replace(value=encode(structs.replace(entry, reason=clean(entry.reason), file=clean(entry.file))))
    if event.kind == "decision" and event.value:
        ruling = store.decode(event.value, Decision)
        return event._replace(value=encode(structs.replace(ruling, reason=clean(ruling.reason))))
    if event.kind == "source":
        known = store.decode(event.value, dict)
        return event._replace(key=clean(event.key), value=encode(known | {"relative": clean(known["relative"])}))
    is_text = event.kind in _FREE_TEXT and not event.key.startswith(("workbook ", "last workbook "))
    return event._replace(value=clean(event.value)) if is_text and event.key != "consent" else event


def sweep(store: Store) -> None:
    """Write the file anew if someone was erased, so that no free page holds their rows. Not inside a transaction."""
    if store.has_meta("unswept"):
        store.rows("VACUUM")
        store.run("DELETE FROM meta WHERE key = 'unswept'")


def places_naming(store: Store, names: list[str]) -> Iterator[str]:
    """Where a name stands in text that results rest on or that others wrote, which erasing leaves as it is."""
    pattern = pattern_of(names)
    yield from (place for place, sql in _OWN_TEXTS.items() if any(pattern.search(text) for (text,) in store.rows(sql)))
    texts = [event.value for event in events.history(store) if event.kind in ("note", "flag", "excluded")]
    texts += [entry.reason for _, entry in events.logged(store)]
    if any(fold(name) in fold(text.replace(ERASED, "")) for name in names for text in texts):
        yield "notes, flags or reasons, as part of a word or in other characters"


def follow(store: Store, leader: Store, *, keeping_own: bool = False) -> None:
    """Call people what another file of the study calls them, and erase those whom it has erased."""
    offered = [each for each in events.history(leader, "named") if not panel.is_erased(store, each.key)]
    offered += events.history(leader, "erased")
    own = events.history(store, "named")
    if not (offered or own):
        return
    with store.writing():
        names = {member: panel.names_of(store, member.name) for member in panel.members(store)}
        for event in () if keeping_own else set(own) - set(offered):
            events.delete(store, event)
            store.note_rewrite()
        events.add(store, offered)
        for member, (first, *later) in names.items():
            if panel.is_erased(store, first):
                _remove(store, member, [first, *later])
            elif (name := panel.name_now(store, first)) != member.name:
                _call(store, member, name)
