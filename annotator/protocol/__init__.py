"""TOML to a spec, and the phase rules."""
