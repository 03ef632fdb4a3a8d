"""Training and test error: by step, by degree and by λ."""

import weakref
from abc import abstractmethod
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from gd_explorer.analysis.generalization import (
    READINGS,
    Errors,
    errors_along,
    errors_by_degree,
    errors_of,
    errors_of_family,
    first_lowest,
    polynomials,
    work_per_fit,
)
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_down
from gd_explorer.base.i18n import _, labeled
from gd_explorer.base.progress import unwatched
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Path, Pointer, Study
from gd_explorer.figures.kept import kept
from gd_explorer.figures.model.sweeps import DegreeSweep, PenalizedFits, SettingSweep, top_degree, unbroken
from gd_explorer.figures.timeline import TimelineFigure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import DASHED, DOTTED, Dash

_FLATTENED = 25  # a linear axis this many times the errors that matter would hide their differences
_QUICK_WORK = 5_000_000  # predictions; up to this, the errors along the runs are counted while the window waits
_ROUND_THE_BEST = np.array(  # pixels from its star to where its label may go
    [(across, down) for down in (-19, 19, -34, 34, -52, -70, -90) for across in (0, 30, -30, 60, -60, 85, -85)]
)


def _error_axis(top: float, telling: float, least: float, log: bool) -> Axis:
    """An axis up to `top`, logarithmic if errors near `telling` need it. `least` is the lowest error there is."""
    top = min(top, 1e290) or 1.0
    if telling > 0 and (log or top > _FLATTENED * telling):
        low = min(max(least, min(telling, top) / 100), top / 2)
        return Axis(low, top, _("MSE (log scale)"), "log").padded(0.1)
    return Axis(-0.04 * top, 1.12 * top, _("mean squared error"))


def _share_axis(top: float) -> Axis:
    top = max(top, 0.1)
    return Axis(-0.04 * top, 1.12 * top, _("share misclassified"))


def _both(errors: Errors, index: int | tuple[()] = ()) -> str:
    """One fit's training and test error, in words."""

    def written(values: Array) -> str:
        value = float(values[index])
        return f"{value:.1%}" if errors.are_shares else number(value, 4, zeros=bool(value))

    training = written(errors.training)
    if errors.test is None:
        return _("training {training}").format(training=training)
    text = (
        _("wrong: training {training} · test {test}") if errors.are_shares else _("training {training} · test {test}")
    )
    return text.format(training=training, test=written(errors.test))


def _test_of(errors: Errors) -> Array:
    """The test errors, of data that is known to have test rows."""
    assert errors.test is not None
    return errors.test


def _mark_best(canvas: Canvas, point: Array, text: str) -> None:
    if canvas.holds(point):
        canvas.line(point, (point[0], canvas.bottom), canvas.theme.muted, 1.0, DOTTED)
        with canvas.unclipped():
            canvas.marker(point, canvas.theme.best, 8, "star", canvas.theme.paper)
        canvas.reserve(point, 7)
        canvas.label(text, (point + _ROUND_THE_BEST).tolist(), canvas.theme.ink)


class ErrorsByStep(TimelineFigure):
    panel = "errors"
    objective: Regression
    result: list[Errors]

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.regression is not None and solution.regression.has_test

    @cached_property
    def errors(self) -> dict[int, Errors]:
        """Each run's errors at every step, by its index."""
        found = self._counting.run(unwatched) if self.study() is None else self.result
        return dict(zip(self._indices, found, strict=True))

    @property
    def _indices(self) -> list[int]:
        return sorted({*self.solution.shown, self.chosen})

    @property
    def _counting(self) -> Study:
        return Study(errors_along, (self.objective, tuple(self.solution.runs[index] for index in self._indices)))

    def study(self) -> Study | None:
        steps = sum(self.solution.runs[index].steps for index in self._indices)
        is_slow = self.objective.classifies and steps * work_per_fit(self.objective) > _QUICK_WORK
        return self._counting if is_slow else None

    def heading(self) -> str:
        return _("Errors by epoch") if self.by_epochs else _("Errors by step")

    def subtitle(self, step: int) -> str:
        return _both(self.errors[self.chosen], self.own_step(step))

    def axes(self) -> Axes:
        # From the starts and the exact fit, so that the axis stays put while the rate is dragged.
        fits = np.array([*(self.solution.runs[index].fit(0) for index in self._indices), self.objective.best_fit])
        ends = errors_of(self.objective, fits)
        test = _test_of(ends)
        start = max(ends.training[:-1].max(), test[:-1].max())
        if ends.are_shares:
            return Axes(self.time_axis(), _share_axis(max(start, 0.5)))
        top = max(start, min(test[-1], 1000 * start))
        least = min(min(errors.training.min(), _test_of(errors).min()) for errors in self.errors.values())
        least = min(round_down(least or 1e-300), test.min())
        return Axes(self.time_axis(), _error_axis(top, test.min(), least, self.view.log_loss))

    def backdrop_key(self) -> object:
        return None

    def paths(self) -> list[Path]:
        """A lone run takes the colors of the data's points, and several keep their own."""
        training_tone, test_tone = ("data", "test") if len(self.solution.shown) == 1 else ("", "")
        paths = []
        for index in self.solution.shown:
            errors = self.errors[index]
            times = self.times(index)
            training_name, test_name = (_("training"), _("test")) if index == self.chosen else ("", "")
            paths.append(Path(index, times, errors.training, training_name, dots=False, tone=training_tone))
            paths.append(Path(index, times, _test_of(errors), test_name, (2.5, 2), dots=False, tone=test_tone))
        return paths

    def draw_runs(self, canvas: Canvas) -> None:
        if self.shows("optimum") and self.chosen in self.solution.shown:
            test = _test_of(self.errors[self.chosen])
            best = first_lowest(test)
            point = canvas.px(self.times(self.chosen)[best], test[best])
            _mark_best(canvas, point, _("best: step {step:,}").format(step=best))


class _ErrorSweep(SettingSweep):
    """The exact fit's errors along the settings."""

    dotted = False  # whether each setting gets a marker

    @cached_property
    @abstractmethod
    def errors(self) -> Errors:
        """The errors at each of the settings."""

    def subtitle(self, step: int) -> str:
        own = errors_of(self.objective, self.objective.best_fit)
        reading = self.errors.reading(own)
        if reading is None:
            return _("Training error alone cannot show overfitting: add test rows.")
        if self.errors.is_held_back(own):
            reading = "held-back"
        elif reading != "about-right" and not self.objective.is_quadratic:
            # A freer fit need not have a lower squared error in training, when that is not what it minimizes.
            best = self.settings[first_lowest(_test_of(self.errors))]
            reading = "overfit" if self.is_freer_than(best) else "underfit"
        return f"{self.said(reading)} · {unbroken(_both(own))}"

    @abstractmethod
    def is_freer_than(self, setting: float) -> bool:
        """Whether the model as it is can follow the points more closely than at this setting."""

    @abstractmethod
    def said(self, reading: str) -> str:
        """The current setting, and the reading in words."""

    def best_named(self, index: int) -> str:
        return self.named(self.settings[index])

    def axes(self) -> Axes:
        training, test = self.errors.training, self.errors.test
        if self.errors.are_shares:
            return Axes(self.setting_axis(), _share_axis(max(training.max(), 0 if test is None else test.max())))
        if test is None:
            telling = float(np.median(training))
            top = training.max()
        else:  # a wild fit's test error runs off the top
            telling = test.min()
            top = max(training.max(), min(test.max(), 4 * max(training.max(), telling)))
        return Axes(self.setting_axis(), _error_axis(top, telling, min(training.min(), telling), self.view.log_loss))

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme = canvas.theme
        errors = self.errors
        self.draw_current(canvas, canvas.top)
        curves = [(_("training"), self._draw_curve(canvas, errors.training, theme.data, "circle"), theme.data)]
        if errors.test is not None:
            dash = DASHED if theme.dashed_runs else ()
            curves.append((_("test"), self._draw_curve(canvas, errors.test, theme.test, "diamond", dash), theme.test))
        if errors.test is not None and errors.best is not None and self.shows("optimum"):
            text = _("best: {setting}").format(setting=self.best_named(errors.best))
            _mark_best(canvas, canvas.px(self.settings[errors.best], errors.test[errors.best]), text)
        if errors.stand_ins:
            places = [(canvas.right - 2, canvas.top + 2 + 18 * row) for row in range(4)]
            canvas.label(_("hollow: separable, so no minimum"), places, theme.muted, (1, 0))
        for name, points, colour in curves:
            canvas.label_along(name, points, colour, 0.8 if self.dotted else 0.25)
        canvas.inked = []

    def _draw_curve(self, canvas: Canvas, values: Array, colour: str, shape: str, dash: Dash = ()) -> Array:
        """Returns its pixels."""
        points = canvas.px(self.settings, np.minimum(values, 1e300))
        points[:, 1] = np.clip(points[:, 1], -1e5, 1e5)
        canvas.curve(points, colour, dash=dash)
        canvas.inked.append(np.hstack([points[:-1], points[1:]]))
        if self.dotted:
            for index, (x, y) in enumerate(points.tolist()):
                if index in self.errors.stand_ins:
                    canvas.marker((x, y), canvas.theme.paper, 4, shape, colour)
                elif y < canvas.top:
                    canvas.arrowhead((x, canvas.top), (0, -1), colour)
                elif y > canvas.bottom:
                    canvas.arrowhead((x, canvas.bottom), (0, 1), colour)
                else:
                    canvas.marker((x, y), colour, 4, shape, canvas.theme.paper)
        return points

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        index = self.nearest(canvas, pointer.position)
        return f"{self.named(self.settings[index])} · {_both(self.errors, index)}"


class ErrorsByDegree(DegreeSweep, _ErrorSweep):
    panel = "by-degree"
    dotted = True
    result: Regression | Errors

    def study(self) -> Study:
        """Under least squares, one reading of the rows serves every degree and penalty. Other losses fit each anew."""
        dataset = self.objective.dataset
        if self.objective.is_quadratic:
            return Study(polynomials, (dataset, top_degree(self.objective), self.scene.model.fixed_b))
        model = replace(self.scene.model, degree=1)  # so that choosing another degree keeps the study
        return Study(errors_by_degree, (dataset, model, tuple(self.settings.tolist())))

    @cached_property
    def settings(self) -> Array:
        return self.degrees(top_degree(self.objective))

    @cached_property
    def errors(self) -> Errors:
        if isinstance(self.result, Errors):
            return self.result
        family = self.result
        model = replace(self.scene.model, degree=1)  # so that choosing another degree keeps them
        key = (ErrorsByDegree, weakref.ref(family), model, len(self.settings))
        return kept(key, lambda: errors_of_family(family, model, self.settings.tolist()))

    def is_freer_than(self, setting: float) -> bool:
        return self.scene.model.degree > setting

    def said(self, reading: str) -> str:
        return labeled(self.named(self.scene.model.degree), _(READINGS[reading]))


class ErrorsByPenalty(PenalizedFits, _ErrorSweep):
    panel = "by-lambda"

    @cached_property
    def errors(self) -> Errors:
        return errors_of(self.objective, self.fits_and_weights[0])

    def is_freer_than(self, setting: float) -> bool:
        return self.strength < setting

    def said(self, reading: str) -> str:
        # Only of λ: whether the fit as a whole is about right is for the degree's panel to say.
        words = {"overfit": _("too small"), "about-right": _("near the best λ"), "underfit": _("too large")}
        return labeled(self.named(self.strength), words[reading])

    def best_named(self, index: int) -> str:
        ends = {0: _("no penalty"), len(self.settings) - 1: _("the largest λ")}
        if self.errors.are_shares and not self.errors.training[0]:  # with no penalty there is then no fit to name
            del ends[0]
        return ends.get(index) or self.named(self.settings[index])

    def draw_backdrop(self, canvas: Canvas) -> None:
        super().draw_backdrop(canvas)
        self.draw_no_penalty(canvas)
