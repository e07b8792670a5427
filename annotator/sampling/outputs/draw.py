"""The draw for judging. Its counts are of prompts, each of which gives several items."""

from collections.abc import Sequence
from math import comb

from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.outputs import prompt_id
from annotator.core.records import DrawnItem, DrawReport, Identical, Origin, OutputsDrawn, Phase, field_text
from annotator.core.spec import Field, Task
from annotator.core.text import counted, listed
from annotator.kinds import kind_of
from annotator.readers.sources import Source
from annotator.replies.trimming import after_reasoning
from annotator.sampling.dropped import in_words
from annotator.sampling.items import RowReader
from annotator.sampling.outputs import blinding, pairs
from annotator.sampling.outputs.items import ItemMaker, Prompt
from annotator.sampling.outputs.known import add_known
from annotator.sampling.ranking import Candidate, Earlier, Order, Supply, Survey, survey

_MOST_IN_CALIBRATION = 3
_PROMPTS_TO_ONE_IN_CALIBRATION = 5


def outputs_in_an_item(task: Task) -> int:
    ranker = kind_of(task).ranker
    return len(task.data.outputs) if task.side_by_side or not ranker else ranker.outputs


def draw_outputs(
    task: Task, order: Order, supply: Supply, examples: Sequence[Source], checks: Sequence[Source]
) -> tuple[list[DrawnItem], DrawReport]:
    kind, systems = kind_of(task), task.data.outputs
    assert kind.ranker
    columns = [Field(name, optional=task.data.empty_output != "skip") for name in systems]
    reader = RowReader(structs.replace(task, fields=[*task.fields, *columns]))
    found = survey(reader, order, supply, labelled=False, wanted=order.validation)
    if order.earlier:
        return _continued(task, order, order.earlier, [_prompt(task, reader, each) for each in found.ranked])
    calibration, validation = _split(
        task, order, found, [_prompt(task, reader, each) for each in found.ranked], examples
    )
    _ask_about_empty(task, [*calibration, *validation])
    hidden = _hide_names(systems, [*calibration, *validation])

    maker, identical = ItemMaker(task, outputs_in_an_item(task), order.seed), list[Identical]()
    possible = taken = len(validation) * comb(len(systems), kind.ranker.outputs)
    if kind.ranker.outputs == 2:
        taken = min(task.data.budget or pairs.usual_budget(len(systems), len(validation)), possible)
        _require_enough(taken, len(validation), len(systems))
        identical = _add_pairs(task, maker, validation, pairs.spread(systems, len(validation), taken, order.seed))
        _add_calibration_pairs(task, maker, calibration)
    else:
        _add_each(maker, validation, "validation")
        _add_each(maker, calibration, "training", _MOST_IN_CALIBRATION)
    different = sum(each.phase == "validation" for each in maker.made.values()) // len(task.criterion_values)
    if not different:
        raise UserError("The systems' outputs are all the same.", "Check --outputs.")

    used = {each.origin.passage for each in maker.made.values()}
    add_known(maker, kind, examples if order.training else (), "training", used)
    check_items = add_known(maker, kind, checks, "validation", {each.origin.passage for each in maker.made.values()})
    pool = found.pool(len(calibration), len(validation))
    outputs = OutputsDrawn(
        systems=systems,
        possible=possible,
        taken=taken,
        different=different,
        identical=identical,
        checks=check_items,
        hidden_names=hidden,
        calibrating=not examples,
    )
    return list(maker.made.values()), DrawReport(order.split, False, [pool], outputs)


def _continued(task: Task, order: Order, earlier: Earlier, ranked: list[Prompt]) -> tuple[list[DrawnItem], DrawReport]:
    """The next prompts of the same ranking, with as many pairs to a prompt as before."""
    before, systems, ranker = earlier.report.outputs, task.data.outputs, kind_of(task).ranker
    assert before
    assert ranker
    apart = {each.origin.passage for each in earlier.items if each.phase != "validation" or each.origin.check}
    rest = [each for each in ranked if each.origin.passage not in apart]
    more = earlier.next_of(rest[earlier.validation :], order.validation)
    more = [each._replace(origin=structs.replace(each.origin, added_after=earlier.validation)) for each in more]
    _ask_about_empty(task, more)
    hidden = _hide_names(systems, more)
    maker, identical = ItemMaker(task, outputs_in_an_item(task), order.seed), list[Identical]()
    possible = taken = len(more) * comb(len(systems), ranker.outputs)
    if ranker.outputs == 2:
        taken = round(len(more) * before.taken / earlier.validation)
        identical = _add_pairs(task, maker, more, pairs.spread(systems, len(more), taken, order.seed, before.taken))
    else:
        _add_each(maker, more, "validation")
    held = {each.item.id for each in earlier.items}
    passages = {each.origin.passage: each.passage for each in earlier.items}
    items = [
        structs.replace(each, passage=passages.get(each.origin.passage, -1 - each.passage))
        for each in maker.made.values()
        if each.item.id not in held
    ]
    outputs = structs.replace(
        before,
        possible=before.possible + possible,
        taken=before.taken + taken,
        different=before.different + len(items) // len(task.criterion_values),
        identical=before.identical + identical,
        hidden_names=sorted({*before.hidden_names, *hidden}),
    )
    pool = structs.replace(earlier.report.pools[0], validation=earlier.validation + len(more))
    return items, structs.replace(earlier.report, pools=[pool], outputs=outputs)


def _prompt(task: Task, reader: RowReader, candidate: Candidate) -> Prompt:
    shown, row = candidate.item.fields, candidate.rows[0][1]
    fields = {field.name: shown[field.name] for field in task.fields}
    origin = Origin(
        rows=[(number, reader.source_id(each)) for number, each in candidate.rows],
        tags=reader.tags(row, candidate.item),
        passage=reader.passage(row) or "\n".join(map(field_text, fields.values())),
    )
    return Prompt(
        fields, {name: after_reasoning(field_text(shown[name])).strip() for name in task.data.outputs}, origin
    )


def _split(
    task: Task, order: Order, found: Survey, ranked: list[Prompt], examples: Sequence[Source]
) -> tuple[list[Prompt], list[Prompt]]:
    """Calibration takes the last of the ranking."""
    last_first = list({each.origin.passage: each for each in reversed(ranked)}.values())
    most = len(last_first) // _PROMPTS_TO_ONE_IN_CALIBRATION if "training" in order.or_fewer else order.training
    calibration = [] if examples else last_first[: min(order.training, most)]
    apart = {each.origin.passage for each in calibration}
    rest = [each for each in ranked if each.origin.passage not in apart]
    wanted = len(rest) if order.validation == "all" else order.validation
    if not rest or (len(rest) < wanted and "validation" not in order.or_fewer):
        dropped = f" (left out: {listed(in_words(found.dropped, task))})" if any(found.dropped.values()) else ""
        raise UserError(
            f"{task.name} has {counted(found.usable, 'usable prompt')}{dropped}, "
            f"too few for {len(calibration)} to calibrate on and {wanted or 1} to judge.",
            "Pass a smaller --training or --validation. They count prompts.",
        )
    return calibration, rest[:wanted]


def _ask_about_empty(task: Task, prompts: Sequence[Prompt]) -> None:
    empty = {name: sum(not each.outputs[name] for each in prompts) for name in task.data.outputs}
    if any(empty.values()) and not task.data.empty_output:
        raise UserError(
            f"Some outputs are empty or missing: {listed(f'{name} ({n})' for name, n in empty.items() if n)}.",
            "Pass --empty none if the system gave nothing and is to be judged on that, "
            "or --empty skip to leave those prompts out.",
        )


def _hide_names(systems: Sequence[str], prompts: Sequence[Prompt]) -> list[str]:
    """Where a system says who it is. Returns the words that were hidden."""
    hider = blinding.Hider(systems)
    for each in prompts:
        asked = "\n".join(map(field_text, each.fields.values()))
        each.outputs.update({name: hider.output(text, asked) for name, text in each.outputs.items()})
    return sorted(hider.hidden)


def _add_each(maker: ItemMaker, prompts: Sequence[Prompt], phase: Phase, most: int | None = None) -> None:
    for prompt in prompts:
        for question in maker.of_each(prompt, most):
            maker.add(prompt, question, phase)


def _require_enough(budget: int, prompts: int, systems: int) -> None:
    if budget < (least := max(prompts, systems if systems > 2 else 1)):
        raise UserError(
            f"{counted(budget, 'pair')} are too few for {prompts:,} prompts and {systems} systems.",
            f"Pass --budget {least} or more, or a smaller --validation.",
        )


def _add_pairs(
    task: Task, maker: ItemMaker, prompts: Sequence[Prompt], spread: list[list[tuple[str, str]]]
) -> list[Identical]:
    identical = []
    for prompt, own in zip(prompts, spread, strict=True):
        for pair in own:
            if prompt.outputs[pair[0]] == prompt.outputs[pair[1]]:
                stratum = prompt.origin.stratum(task.data)
                identical.append(Identical(prompt_id(prompt.origin.passage), pair, stratum, prompt.origin.added_after))
            else:
                maker.add(prompt, maker.of_pair(prompt, pair), "validation")
    return identical


def _add_calibration_pairs(task: Task, maker: ItemMaker, prompts: Sequence[Prompt]) -> None:
    for prompt in prompts:
        authors = list({prompt.outputs[each]: each for each in maker.in_order(prompt, task.data.outputs)}.values())
        if len(authors) > 1:
            maker.add(prompt, maker.of_pair(prompt, authors[:2]), "training")
