"""The slow language work, done once when a study is made, so that the app never loads a dictionary."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module

from msgspec import structs

from annotator.chinese.script import traditional
from annotator.chinese.search_keys import ONE_KEY, search_keys
from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES, Wording
from annotator.core.records import Analysis, DrawnItem, field_text
from annotator.core.spec import Label, Task
from annotator.kinds import kind_of
from annotator.sampling import aids
from annotator.sampling.task_files import Drawn


def in_both_scripts(wording: Wording) -> Wording:
    if isinstance(wording, dict) and "zh-Hans" in wording and "zh-Hant" not in wording:
        return wording | {"zh-Hant": traditional(wording["zh-Hans"])}
    return wording


def _in_both_scripts(labels: list[Label]) -> list[Label]:
    return [structs.replace(each, name=in_both_scripts(each.name), hint=in_both_scripts(each.hint)) for each in labels]


def prepared_task(task: Task) -> Task:
    labels = _in_both_scripts(task.labels)
    if len(labels) > ONE_KEY:
        names = [[label.shown(language) for language in ("zh-Hant", "zh-Hans", *LANGUAGES)] for label in labels]
        keys = search_keys(names, cantonese=task.variety == "cantonese")
        labels = [structs.replace(label, keys=own + label.keys) for label, own in zip(labels, keys, strict=True)]
    fields = [
        structs.replace(
            field,
            title=in_both_scripts(field.title),
            marks=[structs.replace(mark, title=in_both_scripts(mark.title)) for mark in field.marks],
        )
        for field in task.fields
    ]
    wordings = {name: in_both_scripts(getattr(task, name)) for name in ("title", "question", "guidelines", "notice")}
    return structs.replace(task, labels=labels, fields=fields, criteria=_in_both_scripts(task.criteria), **wordings)


def prepared_items(task: Task, drawn: list[DrawnItem]) -> list[DrawnItem]:
    searched = kind_of(task).answer.searched_fields()
    analysers = {field.name: _analyser(task, field.name in searched) for field in task.fields}
    prepared = []
    for each in drawn:
        item = each.item
        if task.aids or searched:
            analyses = {name: analysers[name](field_text(value)) for name, value in item.fields.items()}
            item = structs.replace(item, analyses=analyses)
        if len(item.options) > ONE_KEY:
            keys = search_keys([[option] for option in item.options], cantonese=task.variety == "cantonese")
            item = structs.replace(item, option_keys=keys)
        prepared.append(structs.replace(each, item=item))
    return prepared


def _analyser(task: Task, selectable: bool) -> Callable[[str], Analysis]:
    """A passage to select in always has words to move by and sounds to search by."""

    @cache
    def analyse(text: str) -> Analysis:
        language = import_module(f"annotator.chinese.{task.variety}")
        return Analysis(
            language.word_starts(text) if selectable or "words" in task.aids else [],
            language.readings(text) if selectable or "readings" in task.aids else [],
        )

    return analyse


def marked_if_it_tests_reading(task: Task, drawn: list[DrawnItem]) -> Task:
    if not aids.answers_are_readings(task, ((each.item, each.gold) for each in drawn)):
        return task
    if "readings" in task.aids:
        raise UserError(
            f"The answers of {task.name} are readings, which its readings aid would give away.",
            "Take it out of `aids`.",
        )
    return structs.replace(task, tests_reading=True)


def without_telling_readings(drawn: list[Drawn]) -> list[Drawn]:
    """So that not even a packet's bytes hold a reading that some task asks for."""
    asked = aids.asked_characters(item.item for each in drawn if aids.tests_reading(each.task) for item in each.items)
    if not asked:
        return drawn
    return [
        replace(each, items=[structs.replace(own, item=aids.without_readings(own.item, asked)) for own in each.items])
        for each in drawn
    ]
