"""Objectives and update rules as machine code, which the one descent loop calls by address."""
