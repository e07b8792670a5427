"""How a command's arguments are read, where that differs from Typer's way."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand

from annotator.core.errors import UserError


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        args = self._with_paths_spread(args)
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                raise UserError(f"{option.opts[0]} is given {count} times, but takes one value here.", "Give it once.")
        return super().parse_args(ctx, args)

    def _with_paths_spread(self, args: list[str]) -> list[str]:
        """A shell turns `--answers *.csv` into one option and many words."""
        many = {name for each in self.params if each.metavar == "PATH..." and each.multiple for name in each.opts}
        spread, option = list[str](), ""
        for word in args:
            if word.startswith("-"):
                option = word if word in many else ""
            elif option and spread[-1] != option:
                spread.append(option)
            spread.append(word)
        return spread
