"""Filling in the templates of exported code."""

from collections.abc import Mapping
from pathlib import Path
from string import Template

Blanks = dict[str, object]  # what the template's $names and #if conditions stand for


def filled(name: str, blanks: Blanks) -> str:
    """One of the templates beside this file, filled in."""
    template = Path(__file__).with_name(f"{name}.template").read_text(encoding="utf-8")
    return Template(_chosen_lines(template, blanks)).substitute(blanks)


def _chosen_lines(template: str, blanks: Mapping[str, object]) -> str:
    """The template with its `#if NAME`, `#else` and `#end` lines carried out."""
    kept = []
    conditions: list[bool] = []
    for line in template.splitlines(keepends=True):
        match line.split():
            case ["#if", name]:
                conditions.append(all(conditions) and bool(blanks[name]))
            case ["#else"]:
                conditions[-1] = not conditions[-1]
            case ["#end"]:
                conditions.pop()
            case _ if all(conditions):
                kept.append(line)
    return "".join(kept)
