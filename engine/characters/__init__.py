"""Saved characters: one sheet that serves every ruleset, and the files it can be read from."""
