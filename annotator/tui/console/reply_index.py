"""The models' unclear replies, read with no gold and nobody's answer."""

from annotator.comparison.rulings import unclear_replies
from annotator.core.languages import Language
from annotator.store import slots
from annotator.store.study_file import Store
from annotator.tui.console.item_wording import asking
from annotator.tui.console.records import Replies, Reply

_MOST_LISTED = 300


def replies(store: Store, language: Language) -> Replies:
    found = sorted(unclear_replies(store, (), None), key=lambda each: bool(each.means))
    listed = found[:_MOST_LISTED]
    tasks = {store.task_ids[each.task] for each in listed}
    items = {item.id: item for task in tasks for item in slots.shown_items(store, task).values()}
    first = [
        Reply(
            model=each.model,
            item=each.item,
            text="\n".join([each.text, *each.choices]),
            reply=each.reply,
            means=each.means,
            asking=asking(language, store.kinds[each.task], items[each.item]),
        )
        for each in listed
    ]
    return Replies(first, ruled=sum(bool(each.means) for each in found), total=len(found))
