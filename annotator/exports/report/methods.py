"""The methods paragraph. Every sentence rests on the study's record, and what that does not show is said to be so."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from annotator.core.languages import Language, is_chinese
from annotator.exports.numbers import interval, points
from annotator.exports.report import judging_methods
from annotator.exports.sections import panel_answer_name
from annotator.i18n.texts import Texts, catalogue
from annotator.results.record import Comparison, Overall, TaskResult
from annotator.results.report_facts import ReportFacts

_Case = TypeVar("_Case")


class Methods:
    """Each part is a list of sentences. The checklist quotes the parts."""

    def __init__(self, facts: ReportFacts, language: Language = "en") -> None:
        self._facts, self._result, self._say = facts, facts.result, Texts(language, "methods")
        self._answered = {name: task for name, task in facts.conduct.tasks.items() if task.people}
        self._counted = {task.task: task for task in facts.result.tasks if task.items}
        self._not_judged = [name for name in self._counted if not facts.tasks[name].outputs]

    def sentences(self) -> list[str]:
        outside = sum(each.action == "added_outside_task" for each in self._facts.conduct.changes)
        own = len(self._result.tasks) - outside
        opening = [self._say("ran", count=own, title=self._result.title)] if own else []
        parts = [self.panel, self.draw, self.training, self.pass_mark, self.discussion, self.conditions, self.book]
        parts += [self.changes, self.responses]
        parts += [self.aggregation, self.metrics, self.scores, self.systems, self.agreement, self.models]
        closing = self._say("version", version=self._facts.version)
        return [*opening, *(sentence for part in parts for sentence in part()), closing]

    def joined(self, sentences: Iterable[str]) -> str:
        return ("" if is_chinese(self._say.language) else " ").join(sentences)

    def panel(self) -> Iterator[str]:
        conduct = self._facts.conduct
        if self._result.simulated:
            yield self._say("simulated")
        if not conduct.answered:
            yield self._say("nobody_answered")
            return
        counts = {
            "took_part": conduct.answered,
            "joined_later": conduct.joined_later,
            "withdrew": conduct.withdrew,
            "excluded": conduct.excluded,
            "left_early": conduct.left_early,
            "silent": conduct.silent,
        }
        yield from (self._say(name, count=count, total=conduct.answered) for name, count in counts.items() if count)

    def draw(self) -> Iterator[str]:
        facts = self._facts
        pools = {name: facts.draws[name].pools[0] for name in facts.tasks}

        def how(task: str) -> tuple[str, str]:
            pool, split = pools[task], facts.draws[task].split
            is_all = pool.validation == pool.usable
            took_training = facts.draws[task].labelled and pool.training
            is_rest = facts.setup.protocol.validation == "all" or (
                took_training and pool.validation + pool.training == pool.usable
            )
            return "took_all" if is_all else "took_rest" if is_rest else "drew", "" if split == "all" else split

        def sentence(case: tuple[str, str], tasks: list[str]) -> str:
            counts = [pools[task].validation for task in tasks]
            source = self._say("from_split", split=case[1]) if case[1] else ""
            name = "drew_each" if case[0] == "drew" and len(tasks) > 1 else case[0]
            return self._say(name, count=max(counts), items=self._range(counts), source=source, seed=facts.seed)

        def evenly(task: str) -> str:
            return facts.tasks[task].data.stratify if how(task)[0] == "drew" else ""

        yield from self._by_task([name for name, task in facts.tasks.items() if not task.outputs], how, sentence)
        yield from self._of_each_task(judging_methods.design)
        yield from self._by_task(facts.tasks, evenly, lambda tag, _: self._say("drew_evenly", tag=tag) if tag else "")
        if rows := sum(count for pool in pools.values() for count in pool.dropped.values()):
            yield self._count("dropped", "rows", rows)
        yield from self.earlier_rounds()

    def earlier_rounds(self) -> Iterator[str]:
        if self._facts.rounds:
            yield self._say("after_rounds", count=len(self._facts.rounds) - 1)

    def training(self) -> Iterator[str]:
        tasks = self._answered

        def how(task: str) -> tuple[str, int, int]:
            own = tasks[task]
            if not own.training_items or not own.began_training:
                return "none_trained" if own.training_items else "no_training", 0, 0
            done = "calibrated" if self._calibrates(task) else "trained"
            return (f"all_{done}", 0, 0) if own.trained == own.people else (f"some_{done}", own.trained, own.people)

        def sentence(case: tuple[str, int, int], names: list[str]) -> str:
            counts = [tasks[name].training_items for name in names]
            return self._say(case[0], count=max(counts), items=self._range(counts), trained=case[1], people=case[2])

        return self._by_task(tasks, how, sentence)

    def _calibrates(self, task: str) -> bool:
        drawn = self._facts.draws[task].outputs
        return bool(drawn and drawn.calibrating)

    def pass_mark(self) -> Iterator[str]:
        protocol, tasks = self._facts.setup.protocol, self._facts.conduct.tasks
        marked = [name for name, own in tasks.items() if own.training_items and not self._calibrates(name)]

        def sentence(case: tuple[int, int], _: list[str]) -> str:
            return self._say("pass_mark", mark=f"{protocol.pass_mark:g}", retried=case[0], barred=case[1])

        binding = marked if protocol.pass_mark_binds else []
        return self._by_task(binding, lambda name: (tasks[name].retried, tasks[name].barred), sentence)

    def changes(self) -> Iterator[str]:
        alike: dict[tuple[str, str, str], list[int]] = {}
        for each in self._facts.conduct.changes:
            alike.setdefault((each.action, each.task, each.timing), []).append(each.count)
        for (action, task, timing), counts in alike.items():
            is_of_prompts = action == "added_items" and self._facts.tasks[task].outputs
            name = "added_prompts" if is_of_prompts else "exclusions" if action == "excluded" else action
            count = sum(counts) if action in ("added_items", "restored", "other_guidelines") else len(counts)
            when = self._say(f"when_{timing}") if timing else ""
            yield self._say(name, count=count, number=f"{count:,}", task=task, when=when)

    def discussion(self) -> Iterator[str]:
        tasks = self._answered
        notes = [task.notes for task in tasks.values() if task.notes]
        if notes and len(notes) < len(tasks):
            yield self._say("notes_in_some", tasks=len(notes), notes=f"{sum(notes):,}")
        elif notes:
            yield self._count("notes", "notes", sum(notes))
        elif any(task.training_items for task in tasks.values()):
            yield self._say("no_notes")
        if carried := sum(task.carried_notes for task in tasks.values()):
            yield self._count("carried_notes", "notes", carried)
        yield from self._by_task(
            tasks,
            lambda task: tasks[task].unready,
            lambda count, _: self._say("advanced", unready=count) if count else "",
        )

    def conditions(self) -> Iterator[str]:
        tasks, per_item = self._answered.values(), self._facts.setup.per_item
        in_app, imported = sum(task.in_app for task in tasks), sum(task.imported for task in tasks)
        filled = sum(task.from_workbooks for task in tasks)
        total = f"{in_app + imported + filled:,}"
        if any(task.strata and task.strata.own_subjects for task in self._result.tasks):
            yield self._say("own_subjects")
        if per_item and (in_app or filled):
            yield self._say("shared_out", count=per_item)
        if in_app:
            yield self._say("in_app")
        if filled:
            yield self._say("from_workbooks", count=filled, filled=f"{filled:,}", total=total)
            yield self._say("not_enforced")
        if imported:
            name = "some_imported" if in_app or filled else "all_imported"
            yield self._say(name, count=imported, imported=f"{imported:,}", total=total)
        if aided := sum(task.aided for task in tasks):
            yield self._count("aids", "answers", aided)

    def book(self) -> Iterator[str]:
        if self._answered:
            yield self._say(f"book_{self._facts.details.get('book', 'unknown')}")

    def responses(self) -> Iterator[str]:
        tasks = self._result.tasks
        if left_out := sum(task.left_out for task in tasks):
            items = left_out + sum(task.items for task in tasks)
            yield self._say("incomplete", left_out=f"{left_out:,}", items=f"{items:,}")
        if counts := [count for task in self._counted.values() for count in task.responses]:
            yield self._say("responses", count=max(counts), responses=self._range(counts))
        if abstentions := sum(task.abstentions for task in tasks):
            yield self._count("abstentions", "abstentions", abstentions)

    def aggregation(self) -> Iterator[str]:
        def how(task: str) -> str:
            if self._counted[task].responses[1] == 1:
                return self._say("one_response")
            return judging_methods.in_language(self._say, self._facts.panel_answers[task])

        return self._by_task(self._not_judged, how, lambda sentence, _: sentence)

    def metrics(self) -> Iterator[str]:
        def how(task: str) -> str:
            own = self._counted[task]
            return (
                self._say("metric", metric=self._term("metric", own.metric)) if own.labelled else self._say("no_gold")
            )

        def weights(task: str) -> str:
            own = self._counted[task]
            if not (own.strata and own.labelled):
                return ""
            return self._say("by_stratum", tag=own.strata.tag, scored=own.strata.scored, total=own.strata.total)

        for part in (how, weights):
            yield from self._by_task(self._not_judged, part, lambda sentence, _: sentence)

    def systems(self) -> Iterator[str]:
        return self._of_each_task(judging_methods.findings)

    def _of_each_task(self, part: Callable[[Texts, ReportFacts, TaskResult], Iterable[str]]) -> Iterator[str]:
        said = {task.task: self.joined(part(self._say, self._facts, task)) for task in self._result.tasks}
        return self._by_task(said, said.__getitem__, lambda sentences, _: sentences)

    def scores(self) -> Iterator[str]:
        result, say = self._result, self._say
        scored = [task for task in result.tasks if task.score is not None]
        if len(scored) > 1:
            yield say("mean_of_tasks", count=len(scored))
        if panel_answer_name(scored):
            yield say("panel_score", score=points(result.score), interval=interval(result.ci))
        if scored:
            yield say(
                "person_score", score=points(result.mean_individual), interval=interval(result.mean_individual_ci)
            )
            yield say("intervals")
        if result.population_ci:
            yield say("population", interval=interval(result.population_ci))
        if self._facts.conduct.excluded and result.with_excluded is not None:
            yield say("with_excluded", score=points(result.with_excluded))

    def agreement(self) -> Iterator[str]:
        alphas = {name: task.alpha for name, task in self._counted.items() if task.alpha is not None}
        for distance in dict.fromkeys(self._counted[name].distance for name in alphas):
            own = {name: alpha for name, alpha in alphas.items() if self._counted[name].distance == distance}
            yield self._say(
                "alpha" if len(own) == len(self._counted) else "alpha_in_some",
                distance=self._term("distance", distance),
                alpha=self._between(points(min(own.values()), 2), points(max(own.values()), 2)),
                tasks=self._say("comma").join(own),
            )
        for name in ("alpha_ordinal", "pairwise_f1"):
            figures = {task: getattr(own, name) for task, own in self._counted.items()}
            yield from self._by_task(figures, figures.get, partial(self._agreement, name))
        if rulings := sum(task.rulings for task in self._facts.conduct.tasks.values()):
            yield self._count("rulings", "rulings", rulings)

    def _agreement(self, name: str, value: float | None, _: list[str]) -> str:
        return "" if value is None else self._say(name, value=points(value, 2))

    def models(self) -> Iterator[str]:
        rows, runs = self._result.models, [model for task in self._result.tasks for model in task.models]
        yield from self._of_each_task(judging_methods.judges)
        if not rows:
            return
        tested: list[Comparison | Overall] = [*runs, *(row.overall for row in rows if row.overall)]
        tests = sorted({gap.test for each in tested for gap in (each.against_headline, each.against_individual)})
        yield self._say("models", count=len(rows), tests=self._say("and").join(self._term("test", t) for t in tests))
        if lacking := sum(row.score is None for row in rows):
            yield self._say("partial_models", count=lacking)
        if len(rows) > 1:
            yield self._say("holm")
        if unclear := sum(model.unclear for model in runs):
            yield self._count("unclear", "replies", unclear)
        if ruled := sum(model.ruled for model in runs):
            yield self._count("ruled_replies", "replies", ruled)

    def _by_task(
        self, tasks: Iterable[str], case_of: Callable[[str], _Case], sentence: Callable[[_Case, list[str]], str]
    ) -> Iterator[str]:
        """A sentence for each case, which names its tasks unless it holds for all that the study has."""
        cases: dict[_Case, list[str]] = {}
        for task in tasks:
            cases.setdefault(case_of(task), []).append(task)
        for case, own in cases.items():
            said = sentence(case, own)
            if said and len(own) < len(self._facts.tasks):
                said = self._say("in_tasks", tasks=self._say("comma").join(own), sentence=said[0].lower() + said[1:])
            if said:
                yield said

    def _count(self, name: str, placeholder: str, count: int) -> str:
        return self._say(name, count=count, **{placeholder: f"{count:,}"})

    def _range(self, counts: Sequence[int]) -> str:
        return self._between(f"{min(counts):,}", f"{max(counts):,}")

    def _between(self, low: str, high: str) -> str:
        return low if low == high else self._say("range", low=low, high=high)

    def _term(self, sort: str, name: str) -> str:
        """A name that the catalogue lacks, as that of a new kind's metric, is used as it is."""
        key = f"{sort}_{name.lower().replace(' ', '_').replace('-', '_')}"
        return self._say(key if key in catalogue("en", "methods").forms else f"{sort}_other", name=name)
