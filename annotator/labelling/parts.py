"""Sending an answer that is made of parts. That nothing applies must be said in so many words."""

from annotator.kinds.inputs import Parts
from annotator.labelling.refusals import Refused


def to_send(parts: Parts, *, as_none: bool, half_made: bool = False) -> Parts:
    """`half_made` says that there is a search under way, or a selection with no label yet."""
    if as_none and (parts or half_made):
        raise Refused("clear_for_none")
    if half_made:
        raise Refused("label_it_first")
    if not (parts or as_none):
        raise Refused("nothing_chosen")
    return parts
