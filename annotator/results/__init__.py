"""From stored answers to the result record, and the facts that the report states."""
