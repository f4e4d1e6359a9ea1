"""The only code that speaks SQL. It stores text and numbers, and does not know what they mean."""
