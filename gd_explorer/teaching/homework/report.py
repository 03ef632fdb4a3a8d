"""A history's check, as Python and the command line hand it out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import structs

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.schema import Run, Scene
from gd_explorer.teaching.homework.diagnosis import Diagnosis, with_rule_chosen
from gd_explorer.teaching.homework.wording import answer


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """How your own points compare with a scene's chosen run. Printing it gives the answer in words."""

    _solution: Solution
    _diagnosis: Diagnosis
    name: str = ""  # of the path, as a run

    @property
    def matches(self) -> bool:
        """Whether they are the run's, as far as their digits or single precision go."""
        return self._diagnosis.matches

    @property
    def first_difference(self) -> int | None:
        """The first step at which they are not."""
        return self._diagnosis.first_difference

    @property
    def slips(self) -> list[str]:
        """The names of the slips and conventions that reproduce all of them."""
        return self._diagnosis.slips

    @property
    def is_path(self) -> bool:
        """Whether there is more than one point."""
        return self._diagnosis.placing is not None

    @cached_property
    def run(self) -> Run:
        """The points as a run."""
        return self._diagnosis.as_run(self.name)

    @property
    def scene(self) -> Scene:
        """The scene with that run in it, in place of any earlier path of the same name."""
        scene = with_rule_chosen(self._solution).scene
        runs = list(scene.runs)
        earlier = [index for index, run in enumerate(runs) if run.path is not None and run.name == self.name]
        if earlier:
            runs[earlier[0]] = self.run
        elif len(runs) < limits.RUNS:
            runs.append(self.run)
        else:
            raise InputError(_("A scene has room for {limit} runs. Remove one first.").format(limit=limits.RUNS))
        return structs.replace(scene, runs=tuple(runs))

    def paragraphs(self) -> list[tuple[str, str]]:
        """The answer in words, each paragraph with its role."""
        return answer(self._diagnosis, self._solution)

    def summary(self) -> dict[str, Any]:
        """Plain values, as `check --json` prints them."""
        diagnosis = self._diagnosis
        conventions = [slip.name for each in diagnosis.findings for slip in each.slips if slip.is_convention]
        return {
            "matches": self.matches,
            "first_difference": self.first_difference,
            "slips": self.slips,
            "conventions": list(dict.fromkeys(conventions)),
            "observations": list(diagnosis.observed),
            "step": diagnosis.steps,
            "given": diagnosis.given.tolist(),
            "expected": None if diagnosis.expected is None else diagnosis.expected.tolist(),
            "explanation": repr(self),
        }

    def __repr__(self) -> str:
        return "\n".join(text for text, _role in self.paragraphs()).replace("\u00a0", " ")
