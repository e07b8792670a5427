"""Drawing, typesetting and keys, with no knowledge of studies."""
