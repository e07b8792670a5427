"""TOML to a spec, rows to items, the draw and the phase rules."""
