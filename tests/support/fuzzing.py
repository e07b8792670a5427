"""Seeded ways to spoil a value or a file."""

import os

ROUNDS = int(os.environ.get("ANNOTATE_FUZZ_ROUNDS", "40"))
JUNK = [
    None,
    True,
    -1,
    1e400,
    10**30,
    "",
    " ",
    "\0",
    "²",
    "#idiom1#",
    "{x}",
    "*/**x",
    [],
    [[]],
    [None],
    {},
    {"a": {}},
    "字" * 60_000,
]


def mutated(value, dice, junk=JUNK):
    """One value somewhere inside is replaced or removed."""
    if not isinstance(value, dict | list) or not value or dice.random() < 0.15:
        return dice.choice(junk)
    value = value.copy()
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice.random() < 0.2:
        del value[key]
    else:
        value[key] = mutated(value[key], dice, junk)
    return value


def damaged(raw, dice):
    at = dice.randrange(len(raw))
    return dice.choice(
        [raw[:at], raw[:at] + dice.randbytes(dice.randint(1, 4)) + raw[at + 1 :], raw[:at] + raw[at + 9 :]]
    )


def assert_clean(project, *command):
    """A traceback would be raised here, as the command runs in this process."""
    outcome = project.attempt(*command)
    assert outcome.status == 0 or (outcome.err.startswith("Error: ") and len(outcome.err.splitlines()) <= 2), (
        outcome.err
    )
    return outcome.status == 0
