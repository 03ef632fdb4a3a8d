"""The dialog that brings a table in, and its parts."""
