"""One connection of one annotator's page: a reply to each request, sent only once its work is on disk."""

import time
from contextlib import suppress

from annotator.core.errors import UserError
from annotator.core.languages import Language
from annotator.labelling import views
from annotator.labelling.clock import Clock
from annotator.labelling.flow import Flow
from annotator.labelling.refusals import Refused
from annotator.labelling.seen import Seen
from annotator.labelling.worklist import Worklist
from annotator.store.failures import Replaced, StorageError
from annotator.web import inputs, late, screens
from annotator.web.messages import Reply, Request, Tone
from annotator.web.pages import Pages
from annotator.web.place import Place
from annotator.web.texts import PageTexts

# The study remembers each browser's last of these, in the transaction that does it, so that none is done twice.
_SAVING = ("answer", "abstain", "send", "confirm", "background")
_BOOKKEEPING_SECONDS = 30
_LONGEST_SAVED = 60  # characters of the line that repeats a saved answer
# A browser tells a held key from a new press, so only a double press has to be waited out.
_DOUBLE_PRESS_SECONDS = 0.5


class Visit:
    def __init__(self, worklist: Worklist, language: Language) -> None:
        self.say = PageTexts(language)
        self.say.switch_to(worklist.recall("language"))
        self._worklist, self._worked, self._booked = worklist, 0.0, time.monotonic()
        self._clock = Clock(lambda: self._worked)
        self._pages: Pages | None = None
        self._was_elsewhere = False  # since this browser last connected
        self._device = ""
        self._sent = 0  # the hash of the last screen

    @property
    def is_live(self) -> bool:
        return bool(self._pages and self._pages.is_live)

    def reply_to(self, request: Request) -> Reply:
        """After a failure the flow may be ahead of the study, so the next request starts it again."""
        try:
            reply = self._handle(request)
        except Replaced:
            raise
        except UserError as error:
            self._pages = None
            cause = error.cause if isinstance(error, StorageError) else error.problem
            said = self.say(error.reason) if isinstance(error, Refused) else self.say("not_saved", cause=cause)
            reply = Reply(message=said, tone="alarm", failed=True)
        reply.id = request.id
        return reply

    def _new_pages(self) -> Pages:
        return Pages(Flow(self._worklist, seen=Seen(repeat_seconds=_DOUBLE_PRESS_SECONDS), clock=self._clock), self.say)

    def _handle(self, request: Request) -> Reply:
        theirs = Place.from_text(request.screen)
        if self._pages is None:
            self._pages = self._new_pages()
            self._pages.return_to(theirs)
        pages = self._pages
        if request.do == "hello":  # its value says whether the page still shows that screen
            self._was_elsewhere = self._worklist.recall("device") not in ("", request.device)
            self._device = request.device
            pages.flow.keep("device", request.device)
            return Reply() if request.value and pages.place == theirs else self._screen(pages, theirs)
        if request.do in _SAVING and self._worklist.recall(f"request:{self._device}") == request.id:
            return self._screen(pages, theirs, self._worklist.recall(f"receipt:{self._device}"), "saved")
        if pages.place != theirs:
            return self._on_another_screen(pages, theirs, request)
        may_be_older = request.is_late and self._was_elsewhere and request.do not in _SAVING
        if may_be_older and late.would_replace(pages.draft_text, inputs.made_in(request.fields)):
            return self._screen(pages, Place(), self._with_text(self.say("written_elsewhere"), request), "alarm")
        return self._take(pages, theirs, request)

    def _take(self, pages: Pages, theirs: Place, request: Request) -> Reply:
        self._worked += request.worked
        self._clock.touch()
        try:
            return self._act(pages, theirs, request)
        except Refused as refusal:
            with suppress(Refused):
                pages.keep_draft(request)
            return self._refusal(pages, theirs, request, refusal)
        finally:
            self._book_time(pages)

    def _act(self, pages: Pages, theirs: Place, request: Request) -> Reply:
        flow = pages.flow
        if request.do == "assist":
            return Reply(assist=screens.assist(pages, request))
        if request.do not in _SAVING:
            pages.keep_draft(request)
        if request.do in ("draft", "present"):
            return Reply()
        before, begun = flow.view, pages.composing
        flow.seen.report(shown_for=request.shown_for, since_same=request.since_same)
        if request.do in _SAVING:
            with self._worklist.at_once():
                pages.act(request)
                receipt = self._receipt(flow.saved, request)
                self._note_saved(request, receipt)
            return self._screen(pages, theirs, receipt, "saved")
        pages.act(request)
        if request.do == "rows":
            return self._screen(pages, Place())  # from its top
        return self._screen(pages, theirs, *self._news(before, begun, request))

    def _note_saved(self, request: Request, receipt: str) -> None:
        self._worklist.remember(f"request:{self._device}", request.id)
        self._worklist.remember(f"receipt:{self._device}", receipt)

    def _receipt(self, saved: views.Saved | None, request: Request) -> str:
        """It is stored with the request's id, so that one whose reply was lost is confirmed in the same words."""
        say = self.say
        if request.do in late.ANSWERING and saved:
            return say("saved", number=saved.position + 1, answer=say.label(saved.said))[:_LONGEST_SAVED]
        return say("was_saved")

    def _news(self, before: views.View, begun: views.Composing | None, request: Request) -> tuple[str, Tone]:
        say = self.say
        if request.do == "close" and begun and inputs.typed_in(request.fields) != begun.sent:
            return say("draft_kept"), "warning"
        if isinstance(before, views.ItemView) and before.card.unsent and request.do in ("go_to", "home", "overview"):
            return say("left_unsent", number=before.card.position + 1), "warning"
        return "", ""

    def _refusal(self, pages: Pages, theirs: Place, request: Request, refusal: Refused) -> Reply:
        message = self.say(refusal.reason)
        if refusal.reason in ("unseen", "repeat") and (saved := pages.just_saved(request)):
            message = self.say("too_soon_after_saving", number=saved.position + 1)
        tone: Tone = "warning" if refusal.is_slip or refusal.reason == "too_long" else "alarm"
        if refusal.reason in ("wrong_stage", "final", "changed_elsewhere", "unsent") and not pages.composing:
            self._pages = pages = self._new_pages()
        if pages.place != theirs:
            return self._screen(pages, theirs, self._with_text(message, request), "alarm")
        is_typed = refusal.reason == "not_an_answer" and "parts" not in request.fields
        assist = screens.assist(pages, request) if is_typed else None
        was_ahead = refusal.reason == "unseen" and request.do == "answer"
        return Reply(
            message=message, tone=tone, assist=assist, failed=refusal.reason == "too_long", was_ahead=was_ahead
        )

    def _on_another_screen(self, pages: Pages, theirs: Place, request: Request) -> Reply:
        if request.do in ("assist", "present"):
            return Reply()
        with suppress(Refused):
            if theirs.is_composing:
                return self._late_text(pages, theirs, request)
            if theirs.view == "ItemView" and not theirs.asides:
                return self._late_entry(pages, theirs, request)
        return self._not_taken(pages, theirs, request)

    def _late_entry(self, pages: Pages, theirs: Place, request: Request) -> Reply:
        there = self._new_pages()
        there.return_to_item(theirs)
        if request.do in late.ANSWERING and late.can_answer(there, theirs):
            self._pages = there
            there.flow.keep("task", theirs.task)
            reply = self._take(there, theirs, request)
            # The page has been sent another screen since, so a refusal brings the item back.
            return reply if reply.html else self._screen(there, Place(), reply.message, reply.tone)
        if (news := late.keep_entry(there, theirs, request, was_elsewhere=self._was_elsewhere)) is None:
            return self._not_taken(pages, theirs, Request(id=request.id, do=request.do))
        if pages.place.item == theirs.item:  # its card lacks the draft
            self._pages = pages = self._new_pages()
        return self._screen(pages, Place(), *news)

    def _late_text(self, pages: Pages, theirs: Place, request: Request) -> Reply:
        work = next((each for each in self._worklist.tasks if each.name == theirs.task), None)
        if work is None or "text" not in request.fields:
            raise Refused("wrong_stage")
        with self._worklist.at_once():
            news = late.keep_text(work, self.say, theirs, request, was_elsewhere=self._was_elsewhere)
            if news and news[1] == "saved":
                self._note_saved(request, news[0])
        if news is None:
            return self._not_taken(pages, theirs, Request(id=request.id, do=request.do))
        if isinstance(pages.flow.view, views.DiscussionView) and not pages.composing:
            pages.refresh()  # a new flow would take the colleagues' notes as read
        else:
            pages.flow.keep("task", theirs.task)
            self._pages = pages = self._new_pages()
        return self._screen(pages, Place(), *news)

    def _not_taken(self, pages: Pages, theirs: Place, request: Request) -> Reply:
        if request.do == "draft" and not inputs.made_in(request.fields):
            return Reply()
        said = self.say("not_confirmed" if request.do == "confirm" else "moved_on")
        return self._screen(pages, theirs, self._with_text(said, request), "alarm")

    def _with_text(self, message: str, request: Request) -> str:
        """What was typed for a screen that is gone is shown, so that it can be copied."""
        text = inputs.typed_in(request.fields)
        return f"{message} {self.say('text_not_saved')} {text}" if text else message

    def _screen(self, pages: Pages, theirs: Place, message: str | None = None, tone: Tone = "") -> Reply:
        html, place = screens.screen(pages), pages.place
        self._sent = hash(html)
        return Reply(
            screen=place.as_text(), html=html, is_same_page=place.is_same_page(theirs), message=message, tone=tone
        )

    def update(self) -> Reply | None:
        """The screen, if colleagues have changed it."""
        if (pages := self._pages) is None or not pages.is_live:
            return None
        sent, place = self._sent, pages.place
        try:
            with self._worklist.briefly():
                pages.refresh()
                reply = self._screen(pages, place)
        except Replaced:
            raise
        except UserError:
            return None
        return reply if self._sent != sent else None

    def _book_time(self, pages: Pages) -> None:
        if time.monotonic() > self._booked + _BOOKKEEPING_SECONDS:
            self._booked = time.monotonic()
            pages.flow.book_time()

    def close(self) -> None:
        if self._pages:
            self._pages.flow.close()
