"""The few ways of running a duel that every format is built on."""
