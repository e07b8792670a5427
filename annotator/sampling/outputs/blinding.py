"""Keeping systems' names out of all that an annotator holds."""

import re
from collections.abc import Iterable, Sequence

from msgspec import structs

from annotator.core.languages import Wording
from annotator.core.spec import Data, Field, Task

HIDDEN_NAME = "▇▇▇"
_WORD = re.compile(r"[a-z]{3,}|[^\W\x00-\x7f]{2,}")
_SAYS_WHO = r"(?:\b(?:I am|I['’]m|I was|my name is|as an? (?:AI|language))\b|我(?:是|叫|係|系|由|的名字)|作[为為])"
_ADDRESSES_THE_MODEL = re.compile(r"[你您]|\byour?\b", re.I)
_MODELS = (
    "chatgpt", "gpt", "claude", "gemini", "bard", "llama", "mistral", "mixtral", "qwen", "tongyi", "qianwen",
    "deepseek", "chatglm", "glm", "internlm", "baichuan", "kimi", "ernie", "doubao", "hunyuan", "grok",
    "gemma", "vicuna",
    "通义千问", "通義千問", "千问", "千問", "文心一言", "豆包", "混元", "讯飞星火", "訊飛星火", "智谱清言", "智譜清言",
    "书生·浦语", "書生·浦語", "书生浦语",
)  # fmt: skip
_MAKERS = (
    "openai", "anthropic", "google", "meta", "alibaba", "baidu", "tencent", "bytedance", "moonshot", "zhipu", "xai",
    "阿里云", "阿里雲", "阿里巴巴", "百度", "腾讯", "騰訊", "字节跳动", "字節跳動", "智谱", "智譜", "月之暗面",
    "深度求索", "科大讯飞", "科大訊飛", "百川智能", "上海人工智能实验室", "上海人工智能實驗室", "谷歌",
)  # fmt: skip


def output_field(number: int) -> str:
    return f"output_{number}"


def blind_task(task: Task, outputs: int) -> Task:
    """As it is stored: with numbered outputs, and nothing about the files, whose columns are the systems' names."""

    def field(number: int) -> Field:
        which = f" {number}" if outputs > 1 else ""
        title: Wording = {"en": f"Output{which}", "zh-Hans": f"输出{which}", "zh-Hant": f"輸出{which}"}
        return Field(output_field(number), title, optional=True, output=True)

    fields = [*task.fields, *map(field, range(1, outputs + 1))]
    return structs.replace(
        task, fields=fields, together=True, data=Data(tags=task.data.tags, stratify=task.data.stratify)
    )


def _first_word(system: str) -> str:
    """As qwen in Qwen2.5-72B."""
    word = _WORD.search(system.casefold())
    return word[0] if word else ""


def _any_of(names: Iterable[str]) -> str:
    """Each as a whole word, with any version after it."""
    ordered = sorted(set(filter(None, names)), key=len, reverse=True)
    return rf"(?<![a-z])(?:{'|'.join(map(re.escape, ordered)) or '(?!)'})(?![a-z])(?:[-_.]?\d[-\da-z]*(?:\.\d)?)*"


def named_in(text: str, systems: Iterable[str]) -> list[str]:
    return [system for system in systems if re.search(_any_of([_first_word(system)]), text, re.I)]


class Hider:
    """Hides the names with which an output gives itself away. `hidden` gathers them."""

    def __init__(self, systems: Sequence[str]) -> None:
        models, makers, own = _any_of(_MODELS), _any_of(_MAKERS), _any_of(map(_first_word, systems))
        # A name with a digit is no ordinary word.
        self._full = re.compile(
            _any_of(each for each in systems if len(each) > 3 and re.search(r"\d", each) and _first_word(each)), re.I
        )
        self._introduction = re.compile(
            rf"{_SAYS_WHO} ?(?:{own}|[^.。!！\n]{{0,40}}?(?:{models}|(?:by|from|由|来自|來自) ?{makers}))"
            r"[^。!！\n]{0,200}?(?=\.\s|[。!！\n]|$)",
            re.I,
        )
        self._names = re.compile(f"{_any_of(systems)}|{models}|{makers}|{own}", re.I)
        self.hidden: set[str] = set()

    def _hide(self, found: re.Match[str]) -> str:
        self.hidden.add(found[0])
        return HIDDEN_NAME

    def output(self, text: str, prompt: str) -> str:
        """A full name that the prompt has too tells nothing. Nor does an introduction that is being translated."""
        if _ADDRESSES_THE_MODEL.search(prompt) or not self._introduction.search(prompt):
            text = self._introduction.sub(lambda sentence: self._names.sub(self._hide, sentence[0]), text)
        return self._full.sub(lambda found: found[0] if found[0].lower() in prompt.lower() else self._hide(found), text)
