"""The last step: who works on how many items, and what that costs and shows."""

import math
from collections.abc import Iterator
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from annotator.i18n.texts import Texts
from annotator.study.create import usual_per_item
from annotator.study.planning import SECONDS_TO_ANSWER, WORDS_A_MINUTE, Precision, rounded_time
from annotator.study.request import Request
from annotator.study.typed_options import split_list
from annotator.tui.console.drawing import plain
from annotator.tui.console.new_study.fields import Step, Ticked, Typed
from annotator.tui.console.new_study.looking import Trial

_BAR = 50


class PeopleStep(Step):
    def __init__(self, say: Texts) -> None:
        super().__init__(say)
        self.annotators, self.per_item = Typed("annotators"), Typed("per_item", digits=True)
        self.training, self.validation = Typed("training", digits=True), Typed("validation")
        self.consent = Ticked("consent")

    def compose(self) -> ComposeResult:
        yield self.annotators
        yield Horizontal(self.validation, self.training, classes="pair")
        yield Horizontal(self.per_item, self.consent, classes="pair")
        yield Static(id="precision", classes="figures")
        yield Static(id="work", classes="figures")

    def with_counts(self, asked: Request) -> Request:
        training = int(self.training.value) if self.training.value else None
        return replace(asked, training=training, validation=self.validation.value or None)

    def with_panel(self, asked: Request) -> Request:
        """What makes no difference to the draw."""
        return replace(asked, annotators=self.annotators.value, per_item=self._per_item, consent=self.consent.value)

    @property
    def _per_item(self) -> int | None:
        return int(self.per_item.value or 0) or None

    def show(self, trial: Trial | None) -> None:
        for name, lines in (("precision", self._precision), ("work", self._work)):
            box = self.query_one(f"#{name}", Static)
            box.border_title = plain(self.say(name))
            box.update(Content("\n").join(lines(trial)) if trial else plain(self.say("nothing_yet"), "dim"))
        if trial:
            pools = trial.made.drawn[0].report.pools
            self.training.input.placeholder = str(sum(pool.training for pool in pools))
            self.validation.input.placeholder = self.say("of_usable", count=pools[0].validation, all=pools[0].usable)
            self.per_item.input.placeholder = str(usual_per_item(trial.made) or self.say("per_item_hint"))

    def _precision(self, trial: Trial) -> Iterator[Content]:
        say = self.say
        if not (ahead := trial.outlook):
            yield plain(say("no_interval"), "dim")
            return
        yield self._interval(ahead.one_task, say("interval_one", count=ahead.items))
        if ahead.overall:
            yield self._interval(ahead.overall, say("interval_overall", count=ahead.tasks))
        best = ahead.overall or ahead.one_task
        yield plain(say("gap_overall" if ahead.overall else "gap", points=best.points) if best.gap else say("no_gap"))
        yield plain(say("if_published" if ahead.published else "if_guessed", score=round(100 * ahead.human)), "dim")

    def _interval(self, precision: Precision, title: str) -> Content:
        """On a line from 0 to 100."""
        start = min(round(_BAR * precision.low), _BAR - 1)
        length = max(round(_BAR * precision.high) - start, 1)
        heading = plain(title)
        return Content.assemble(
            heading.pad_right(max(12 - heading.cell_length, 1)),
            (f"{100 * precision.low:.0f}–{100 * precision.high:.0f}".ljust(7), "bold $text-accent"),
            (f"0{'─' * start}", "dim"),
            ("█" * length, "$text-accent"),
            (f"{'─' * (_BAR - start - length)}100", "dim"),
        )

    def _work(self, trial: Trial) -> Iterator[Content]:
        people = len(split_list(self.annotators.value)) or trial.made.protocol.minimum_panel
        work = trial.time.shared(people, self._per_item or usual_per_item(trial.made))
        each, in_all = (self.say(unit, count=math.ceil(n), time=n) for n, unit in map(rounded_time, work))
        yield plain(self.say("hours_of_work", each=each, all=in_all, count=people), "bold $text-accent")
        yield plain(self.say("at_this_speed", words=WORDS_A_MINUTE, seconds=SECONDS_TO_ANSWER), "dim")
