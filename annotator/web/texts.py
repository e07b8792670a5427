"""The page's own texts, which stand in for those of the terminal that name its keys."""

from annotator.i18n.texts import Texts, catalogue


class PageTexts(Texts):
    def __call__(self, name: str, /, **values: object) -> str:
        folder = "page" if name in catalogue(self.language, "page").forms else ""
        return Texts(self.language, folder)(name, **values)
