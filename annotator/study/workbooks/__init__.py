"""A workbook as a packet, for someone who has only a spreadsheet program."""

ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
