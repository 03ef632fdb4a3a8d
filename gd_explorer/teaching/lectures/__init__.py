"""Lectures: pages, their words, the numbers in them, and their tasks."""
