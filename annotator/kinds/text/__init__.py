"""Typed answers: a short exact answer, a Jyutping reading, or a translation."""

from annotator.core.spec import Task
from annotator.kinds.kind import Kind
from annotator.kinds.text import jyutping, translation, typed

METRICS = ("em", "jyutping", "chrf", "em_unfolded", "chrf_unfolded", "bleu", "bleu_unfolded")


def make(task: Task, metric: str) -> Kind:
    makers = {"em": typed.make, "jyutping": jyutping.make, "chrf": translation.make, "bleu": translation.make}
    return makers[metric.removesuffix("_unfolded")](task, metric)
