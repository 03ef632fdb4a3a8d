"""How the penalties are written in a worked step: in the loss, in the gradient, and as a proximal step's shrinking."""

from functools import reduce

from gd_explorer.base.i18n import _
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.runs.walker import shrinks
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.symbols import spelling
from gd_explorer.rules.expression.tree import Expression, apply
from gd_explorer.teaching.worked_step.lines import Line, WorkedStage
from gd_explorer.teaching.worked_step.notation import Notation

_PULLS = {"l1": ("l1 * sign(z)", r"{0}\, \mathrm{{sign}}({1})"), "l2": ("2 * l2 * z", "2 {0} {1}")}


class PenaltyTerms:
    def __init__(self, run: Trajectory, notation: Notation) -> None:
        assert run.regression
        self._run = run
        self._notation = notation
        self._model = model = run.regression.model
        self.keys = list(model.penalties) if run.objective.weights else []
        self.shrinks = shrinks(run.objective, run.spec)
        self.pulling = [key for key in self.keys if key != "l1" or not self.shrinks]  # those in the gradient
        self.is_plain = model.penalize == "weights" and not notation.tick  # they are on the run's own weights

    def _strength(self, key: str) -> str:
        return self._model.penalty_symbol(key).latex

    def formula(self, summed: str, weight: str, spread: str) -> str:
        """The LaTeX of P, from that of a sum sign, a weight and its feature's spread."""
        is_bare = self._model.penalize == "weights"
        cost = weight if is_bare else f"{spread} {weight}"
        sizes = {"l1": f"|{cost}|", "l2": f"{cost}^2" if is_bare else f"({cost})^2"}
        return "P = " + " + ".join(f"{self._strength(key)} {summed}{sizes[key]}" for key in self.keys)

    def pull(self) -> tuple[str, Expression | None]:
        """What they add to a weight's gradient: its LaTeX, and its working."""
        notation = self._notation
        if not self.pulling:
            return "", None
        if not self.is_plain:
            own = notation.weight + notation.tick
            return rf" + \frac{{\partial {self.pulling_name}}}{{\partial {own}}}", parse("pull")
        latex = "".join(" + " + _PULLS[key][1].format(self._strength(key), notation.weight) for key in self.pulling)
        workings = (parse(_PULLS[key][0]) for key in self.pulling)
        return latex, reduce(lambda left, right: apply("add", left, right), workings)

    @property
    def pulling_name(self) -> str:
        """P, or its squared part if only that is in the gradient."""
        return "P_2" if self.shrinks else "P"

    @property
    def threshold(self) -> str:
        """The LaTeX of how far a proximal step shrinks a weight."""
        notation = self._notation
        j = "_j" if notation.has_many_weights else ""
        latex = rf"{notation.rate.latex}\, {self._strength('l1')}"
        divisor = {"none": "", "center": "", "min-max": f"h{j}"}.get(self._run.spec.scaling, rf"\sigma{j}")
        factor = "" if self._model.penalize == "weights" else rf"\sigma{j}"
        if factor == divisor:
            return latex
        return rf"{latex}\, {factor}" + (f" / {divisor}" if divisor else "")

    def shrinking_stages(self) -> list[WorkedStage]:
        """The plain step to u, and the soft-thresholding of each weight. The intercept takes only the plain step."""
        notation = self._notation
        weights = self._run.objective.weights
        own = notation.weight + notation.tick
        plain = parse("z - rates * g")
        shrunk = parse("sign(u) * max(abs(u) - thresholds, 0)")
        first = tuple(Line(notation.of_parameter(spelling("u"), j), plain, "u", j) for j in range(weights))
        second = tuple(
            Line(name, shrunk if j < weights else plain, "new_z", j, "←") for j, name in enumerate(notation.own)
        )
        shrinking = rf"{own} \leftarrow \mathrm{{sign}}(u) \max(|u| - {self.threshold}, 0)"
        return [
            WorkedStage("memory", _("Plain step"), (rf"u = {own} - {notation.rate.latex}\, g",), first),
            WorkedStage("update", _("Shrink"), (shrinking,), second),
        ]
