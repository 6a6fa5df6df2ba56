"""Checks a student's code, which runs only in the student's own process."""
