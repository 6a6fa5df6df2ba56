"""The only code that knows where the app runs.

A host carries bytes between a player and a session.
"""
