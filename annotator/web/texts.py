"""The page's own texts, which stand in for those of the terminal that name its keys."""

from annotator.core.languages import LANGUAGES
from annotator.i18n.texts import Texts, catalogue


class PageTexts(Texts):
    def __call__(self, name: str, /, **values: object) -> str:
        folder = "page" if name in catalogue(self.language, "page").forms else ""
        return Texts(self.language, folder)(name, **values)

    def switch_to(self, code: str) -> None:
        """An unknown code changes nothing."""
        self.language = next((each for each in LANGUAGES if each == code), self.language)
