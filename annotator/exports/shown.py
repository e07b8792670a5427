"""An item in words, as annotators saw it."""

from annotator.core.item_text import BRACKETS, marked_text
from annotator.core.languages import worded
from annotator.core.records import Item
from annotator.core.spec import Task
from annotator.results.item_table import option_line


def question_of(task: Task) -> str:
    return worded(task.question, task.language)


def field_titles(task: Task) -> dict[str, str]:
    """Each with the key to its marks."""
    language, titles = task.language, {}
    for field in task.fields:
        marks = [worded(m.title, language).join(BRACKETS[n % 2]) for n, m in enumerate(field.marks) if m.title]
        titles[field.name] = " ".join(filter(None, [worded(field.title, language), *marks]))
    return titles


def fields_text(task: Task, item: Item) -> str:
    texts = ((title, marked_text(item, name)) for name, title in field_titles(task).items())
    return "\n".join(f"{title}: {text}" if title else text for title, text in texts if text)


def options_text(item: Item) -> str:
    return "\n".join(option_line(index, text) for index, text in enumerate(item.options))


def whole_text(task: Task, item: Item) -> str:
    return "\n".join(filter(None, [fields_text(task, item), question_of(task), options_text(item)]))
