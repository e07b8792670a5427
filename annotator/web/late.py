"""Work that arrives for a screen that is gone. It names its item, so it is kept wherever the person is now."""

from annotator.kinds.inputs import Entry, text_of
from annotator.labelling import views, wording
from annotator.labelling.assignment import Assignment
from annotator.labelling.drafts import Text, look_alike
from annotator.labelling.refusals import Refused
from annotator.labelling.role import MAX_TEXT
from annotator.web import inputs
from annotator.web.messages import Request, Tone
from annotator.web.pages import Pages
from annotator.web.place import Place, mark_of
from annotator.web.texts import PageTexts

ANSWERING = ("answer", "abstain")
News = tuple[str, Tone]


def would_replace(kept: str, typed: str) -> bool:
    """Whether a draft from another device would be lost. One that this text only continues is not."""
    return bool(typed) and not typed.startswith(kept)


def can_answer(there: Pages, theirs: Place) -> bool:
    """`there` is on their item. Their answer to it must still be the one that they saw."""
    view = there.flow.view
    return there.place == theirs and isinstance(view, views.ItemView) and not view.card.final


def keep_entry(there: Pages, theirs: Place, request: Request, *, was_elsewhere: bool) -> News | None:
    """What was entered and is not stored as the answer becomes a draft, if it can. None if there is nothing."""
    say, view, is_open = there.say, there.flow.view, can_answer(there, theirs)
    assert isinstance(view, views.ItemView)
    card, number, own = view.card, view.card.position + 1, inputs.input_for(there.flow, request.fields)
    entry: Entry | None = own.answer(request.value) if request.do == "answer" else own.draft() or None
    if request.do == "abstain":
        entry = None
    elif entry is None:
        return None
    work = there.flow.worklist.task(theirs.task)
    if card.response and work.is_same_answer(entry, card):
        saved = say("saved", number=number, answer=say.label(card.said))
        return (saved, "saved") if request.do in ANSWERING else None
    is_free = not (was_elsewhere and would_replace(there.draft_text, text_of(entry).strip()))
    is_changeable = view.phase == "validation" and not card.final and request.do in ("answer", "draft")
    is_kept = is_free and (is_open or is_changeable) and own.draft() is not None
    if is_kept:
        there.keep_draft(request)
    if is_open and is_kept:
        return say("left_unsent", number=number), "warning"
    if is_open:
        why = say("late_other_draft", number=number)
    elif card.final and view.phase == "validation":
        why = say("late_handed_in", number=number)
    else:
        why = say("late_answered", number=number)
    said = entry if isinstance(entry, str) and entry == own.draft() else say.label(work.as_said(entry, card))
    return f"{why} {say('late_answer_kept' if is_kept else 'late_answer', answer=said)}", "alarm"


def keep_text(work: Assignment, say: PageTexts, theirs: Place, request: Request, *, was_elsewhere: bool) -> News | None:
    """A note or a flag is saved if that was asked for and it is still as they saw it. Otherwise it is a draft."""
    sort: Text = "note" if theirs.asides[-1].sort == "note" else "flag"
    item, text = theirs.asides[-1].subject, inputs.typed_in(request.fields)
    begun = work.composing(sort, item)
    if len(text) > MAX_TEXT or (sort == "flag" and not item):
        raise Refused("too_long" if item else "other_item")
    why = say("moved_on")
    if request.do == "send":
        to_send = wording.to_send(say, begun, text)
        if look_alike(to_send, begun.sent):
            return say("was_saved"), "saved"
        try:
            if theirs.written == mark_of(begun.sent):
                work.send_text(sort, item, to_send)
                return say("was_saved"), "saved"
            why = say("late_rewritten")
        except Refused as refusal:
            why = say(refusal.reason)
    elif not text or look_alike(text, begun.sent):
        return None
    subject = wording.subject_of(say, begun)
    if not (was_elsewhere and begun.text != begun.sent and would_replace(begun.text.strip(), text)):
        work.keep_text(sort, item, text)
    if work.drafts.get(sort, item) != text:
        return f"{why} ({subject}) {say('text_not_saved')} {text}", "alarm"
    kept = f"{say('draft_kept')} ({subject})"
    return (f"{why} {kept} {text}", "alarm") if request.do == "send" else (kept, "warning")
