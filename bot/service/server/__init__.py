"""A server's settings, and its members' privacy."""
