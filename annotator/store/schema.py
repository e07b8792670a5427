"""The tables, as a list of migrations. A new format is one more migration and a higher FORMAT.

Imported only to make or upgrade a study: sqlite-utils loads NumPy and pandas where they are installed.
"""

import sqlite3

from sqlite_utils import Database, Migrations

from annotator.store.formats.format_1 import format_1
from annotator.store.formats.format_2 import format_2

migrations = Migrations("annotate")
migrations()(format_1)
migrations()(format_2)


def migrate(connection: sqlite3.Connection) -> None:
    """The caller holds the write lock, so that two programs starting at once cannot both migrate."""
    migrations.apply(Database(connection, execute_plugins=False))
