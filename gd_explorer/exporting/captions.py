"""What a slide says about a solution: its caption, its notes and its alternative text."""

from collections.abc import Iterable

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _, labeled, ngettext, sentences
from gd_explorer.engine.objectives.notes import name_of_optimum
from gd_explorer.engine.objectives.polynomial import digits_for
from gd_explorer.engine.reported import ReportedParameters
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.change_words import change_label, changes_in_words
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.run_names import rule_title
from gd_explorer.scene.schema import SCALINGS, Run
from gd_explorer.scene.setting_words import equations, setting_words

_ABOUT_MORPH = N_("The contours of the loss as the features are scaled, with descent run afresh at each stage.")
_DIGITS = 6


def caption(solution: Solution) -> str:
    """The settings that the runs share, then whatever else a run's name does not already tell."""
    symbols = solution.scene.view.symbols
    described = [] if solution.morphs else sorted(solution.shown)  # the morph picks its own rates
    traits = {index: _run_traits(solution.scene.runs[index], symbols) for index in described}
    shared = _in_common(list(traits.values()))
    parts = [*shared, *_objective_traits(solution)]
    for index, own in traits.items():
        name = solution.names[index]
        untold = [trait for trait in own if trait not in shared and trait not in name]
        changes = changes_in_words(solution.scene.runs[index], symbols)
        untold += [change_label(step, words) for step, words in changes if len(changes) > 1 or words not in name]
        if untold:
            parts.append(labeled(name, ", ".join(untold)))
    return "\xa0\xa0·  ".join(parts).replace(" = ", "\xa0=\xa0")  # no line breaks at a no-break space


def _in_common(traits: list[list[str]]) -> list[str]:
    """Those that every run has, in the first one's order."""
    if not traits:
        return []
    return [trait for trait in traits[0] if all(trait in own for own in traits)]


def _run_traits(run: Run, symbols: Symbols) -> list[str]:
    """Its rule and rate, and the settings that are in effect."""
    is_told: dict[str, object] = {}
    if run.has_rate:
        is_told = {
            "learning_rate": True,
            "schedule": run.has_schedule,
            **dict.fromkeys(run.settings, True),
            "warmup": run.warmup,
            "intercept_rate_factor": run.intercept_rate_factor != 1,
        }
    is_told |= {"batch_size": run.batch_size, "shuffle": run.batch_size and not run.shuffle}
    words = setting_words(run, symbols)
    traits = [rule_title(run), *(words[key] for key, told in is_told.items() if told)]
    if run.scaling != "none":
        traits.append(_(SCALINGS[run.scaling]))
    return traits


def _objective_traits(solution: Solution) -> list[str]:
    if solution.objective.formula:
        return [_(solution.objective.formula.title)]
    model = solution.scene.model
    rows = solution.objective.rows
    traits = [_("Loss: {loss}").format(loss=_(LOSSES[model.loss].title)), *equations(model.settings).values()]
    if model.degree != 1:
        traits.append(_("degree {degree}").format(degree=model.degree))
    for key, strength in model.penalties.items():
        kind = "L1 " if key == "l1" else ""
        traits.append(f"{kind}{model.penalty_symbol(key).text} = {number(strength)}")
    if model.fixed_b is not None:
        traits.append(_("Intercept held at {value}").format(value=number(model.fixed_b)))
    return [*traits, ngettext("{count:,} point", "{count:,} points", rows).format(count=rows)]


def step_title(solution: Solution, step: int | None) -> str:
    if solution.morphs and step is not None:
        return _("From canyon to bowl: {share:.0%}").format(share=step / solution.last_step)
    subject = solution.names[solution.shown[0]] if len(solution.shown) == 1 else _("Runs compared")
    return subject if step is None else _("{subject}: step {step:,}").format(subject=subject, step=step)


def notes(solution: Solution, step: int) -> str:
    """The numbers behind the picture, for the speaker."""
    if solution.morphs:
        return "\n".join([_(_ABOUT_MORPH), caption(solution), *solution.notes])
    objective = solution.objective
    reported = ReportedParameters(solution)
    lines = []
    for index in sorted(solution.shown):
        run = solution.runs[index]
        own = solution.step_of(index, step)
        gradient = ", ".join(map(number, run.data_gradient(own)))
        about_update = (
            _("Gradient ({gradient}), rate {rate}") if run.during(own).spec.has_rate else _("Gradient ({gradient})")
        )
        lines += [
            _("{name}, step {step:,} of {last:,}").format(name=solution.names[index], step=own, last=run.steps),
            _position(solution, reported, reported.at(run, own), run.loss[own]),
            *_accuracies(solution, run.fit(own)),
            about_update.format(gradient=gradient, rate=number(run.rates(own, 1)[0])),
            sentences(_("Here is how this run ends."), run.explained(solution.scene.view.symbols)),
            "",
        ]
    if objective.has_minimum:
        best = _position(solution, reported, reported.optimum, objective.best_loss)
        lines.append(labeled(name_of_optimum(objective), best))
    if reported.definition:
        lines.append(f"{'z' if objective.classifies else 'ŷ'} = c₀ + c₁u + c₂u² + …, {reported.definition}")
    return "\n".join([*lines, caption(solution), *solution.notes])


def alt_text(solution: Solution, step: int, headings: Iterable[str]) -> str:
    if solution.morphs:
        return _(_ABOUT_MORPH)
    said = [_("Plots at step {step:,}: {plots}.").format(step=step, plots="; ".join(headings))]
    for index in sorted(solution.shown):
        loss = solution.runs[index].loss[solution.step_of(index, step)]
        said.append(_("{name} has a loss of {loss}.").format(name=solution.names[index], loss=number(loss, 4)))
        said += _accuracies(solution, solution.runs[index].fit(solution.step_of(index, step)))
    if solution.objective.has_minimum:
        text = (
            _("The lowest loss found is {loss}.")
            if solution.objective.is_typed
            else _("The best possible loss is {loss}.")
        )
        said.append(text.format(loss=number(solution.objective.best_loss, 4)))
    return sentences(*said)


def _accuracies(solution: Solution, fit: Array) -> list[str]:
    """A sentence on how many points a fit of classes gets right. Any other fit has none."""
    classifier = solution.classifier
    if not classifier:
        return []
    training = classifier.accuracy(fit)
    if not classifier.has_test:
        return [_("Its accuracy is {share:.1%}.").format(share=training)]
    text = _("Its accuracy is {share:.1%}, and {test:.1%} on the test points.")
    return [text.format(share=training, test=classifier.test_accuracy(fit))]


def _position(solution: Solution, reported: ReportedParameters, values: Array, loss: float) -> str:
    regression = solution.regression
    digits = _DIGITS
    if regression and regression.centered:
        digits = digits_for(values, regression.y_variance**0.5, _DIGITS)
    parts = [f"{symbol} = {number(value, digits)}" for symbol, value in zip(reported.symbols, values, strict=True)]
    return ", ".join([*parts, f"{_('loss')} = {number(loss)}"])
