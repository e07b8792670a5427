"""The report's facts, plots and items, laid out as a page."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from annotator.core.languages import Language, is_chinese, worded
from annotator.exports import model_sections, sections, system_sections
from annotator.exports.report import charts, tables
from annotator.exports.report.checklist import checklist
from annotator.exports.report.finding import finding
from annotator.exports.report.items import item_data
from annotator.exports.report.methods import Methods
from annotator.results.item_table import ItemTable
from annotator.results.report_facts import ReportFacts

_HERE = Path(__file__).parent


def page(facts: ReportFacts, items: Sequence[ItemTable] | None, language: Language | None) -> str:
    """With `items` of None, no item is quoted."""
    result, plots = facts.result, charts.plots(facts.result, facts.rounds)
    templates = Environment(
        loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    script, models = (_HERE / "items.js").read_text(encoding="utf-8"), [row.name for row in result.models]
    models += dict.fromkeys(each.name for task in result.tasks for each in task.judges if each.name not in models)
    has_items, quoting = any(table.rows for table in items or ()), items is not None
    several = sum(task.score is not None for task in result.tasks) > 1
    return templates.get_template("page.html").render(
        facts=facts,
        result=result,
        finding=finding(result),
        plots={plot.name: plot for plot in plots},
        summary=sections.summary(result),
        comparisons=[*model_sections.overall(result), *model_sections.pairs(result), *model_sections.by_task(result)],
        systems=system_sections.systems(result),
        judges=system_sections.judges(result),
        board=tables.leaderboard(facts),
        rounds=tables.rounds(facts),
        methods=paragraphs(facts, language),
        checklist=checklist(facts),
        task_tables={
            task.task: [
                *(model_sections.on_task(task) if several else ()),
                *sections.details(task),
                tables.remarks("Discussion notes", facts, facts.notes, task.task, quoting=quoting),
            ]
            for task in result.tasks
        },
        feedback=tables.remarks("", facts, facts.feedback, quoting=quoting),
        data=tables.data(facts),
        backgrounds=tables.backgrounds(facts),
        item_data=_inert_json({"models": models, "tasks": item_data(items or (), models)}) if has_items else None,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        worded=worded,
    )


def paragraphs(facts: ReportFacts, asked: Language | None) -> dict[Language, str]:
    """In English, and in the Chinese that was asked for or that the tasks are in."""
    scripts = {task.language for task in facts.tasks.values()}
    chinese: Language = asked if asked and is_chinese(asked) else scripts.pop() if len(scripts) == 1 else "zh-Hans"
    languages: list[Language] = ["en", chinese]
    return {each: (methods := Methods(facts, each)).joined(methods.sentences()) for each in languages}


def _inert_json(data: object) -> Markup:
    """With no < in it, nothing can end its element."""
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))
