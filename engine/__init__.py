"""The rules: pure, synchronous, and ignorant of Discord, SQL, clocks and global randomness."""
