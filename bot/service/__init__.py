"""Duels as people have them: who may do what, what is stored, and who is told. No Discord here."""
