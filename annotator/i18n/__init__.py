"""The screens' texts: one gettext catalogue for each language."""
