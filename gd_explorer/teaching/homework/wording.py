"""A diagnosis in words."""

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.notation import USUAL, Symbols
from gd_explorer.teaching.homework.diagnosis import Diagnosis
from gd_explorer.teaching.homework.programs import StudentProgram
from gd_explorer.teaching.homework.search import HomeworkOutcome, SlipFinding

_MOST_ALTERNATIVES = 4
_MOST_PARAMETERS = 6  # that are written out


def answer(diagnosis: Diagnosis, solution: Solution) -> list[tuple[str, str]]:
    """All that is said, each paragraph with its role: "heading", "muted" or none."""
    body = [(paragraph, "") for paragraph in paragraphs(diagnosis, solution.scene.view.symbols)]
    if not diagnosis.placing:
        return [(headline(diagnosis), "heading"), *body, (_ours(diagnosis, solution), "muted")]
    reading = (_reading(diagnosis, solution.scene.view.symbols), "muted")
    if diagnosis.first_difference is None:
        return [(headline(diagnosis), "heading"), *body, reading]
    leaves = _("Your path leaves the right one at step {step:,}.").format(step=diagnosis.steps)
    if diagnosis.steps > 1 and diagnosis.steps - 1 not in diagnosis.placing.steps_of(diagnosis.history):
        leaves = _("Your path has left the right one by step {step:,}.").format(step=diagnosis.steps)
    yours = _("Yours has {values}.").format(values=written(solution, diagnosis.given))
    both = f"{_ours(diagnosis, solution)}\n{yours}"
    return [(leaves, "heading"), (both, ""), (headline(diagnosis), "heading"), *body, reading]


def written(solution: Solution, theta: Array, digits: int = 9) -> str:
    """A point, with its parameters' names."""
    symbols = solution.objective.symbols(solution.scene.view.notation)
    pairs = zip(symbols, theta.tolist(), strict=True)
    parts = [f"{symbol}\u00a0=\u00a0{number(value, digits)}" for symbol, value in pairs]
    if len(parts) > _MOST_PARAMETERS:
        parts = [*parts[: _MOST_PARAMETERS - 2], "…", parts[-1]]
    return ", ".join(parts)


def _ours(diagnosis: Diagnosis, solution: Solution) -> str:
    if diagnosis.expected is None:
        return _("This run cannot go on to step {step:,}.").format(step=diagnosis.steps)
    values = written(solution, diagnosis.expected)
    return _("At step {step:,} this run has {values}.").format(step=diagnosis.steps, values=values)


def _reading(diagnosis: Diagnosis, symbols: Symbols) -> str:
    """What was taken for granted about the rows."""
    assert diagnosis.placing
    steps = diagnosis.placing.steps_of(diagnosis.history).tolist()
    listed = [str(step) for step in steps] if len(steps) <= 4 else [*map(str, steps[:3]), "…", str(steps[-1])]
    said = [_("Your rows were taken as steps {steps}.").format(steps=", ".join(listed))]
    if diagnosis.placing.is_intercept_first and not diagnosis.history.named:
        said.append(_("Their first number was taken as {s.intercept}.").format(s=symbols))
    if diagnosis.history.overflows:
        said.append(_("After that they overflow."))
    return sentences(*said)


def headline(diagnosis: Diagnosis) -> str:
    match diagnosis.outcome:
        case HomeworkOutcome.MATCH:
            return _("Your numbers match, to every digit given.")
        case HomeworkOutcome.NEARLY:
            return _("Your numbers differ only in their last digits.")
        case HomeworkOutcome.SLIP if len(diagnosis.findings) > 1:
            return _("Each of these gives exactly your numbers:")
        case HomeworkOutcome.SLIP:
            return _("This gives exactly your numbers:")
        case HomeworkOutcome.MINIMUM if diagnosis.fits_expected:
            return _("You have reached the minimum, as this run has.")
        case HomeworkOutcome.MINIMUM:
            return _("These are the numbers of the minimum. This run is not there at that step.")
        case HomeworkOutcome.START:
            return _("These digits cannot be told from the start.")
        case HomeworkOutcome.TOO_FEW_DIGITS:
            return _("Too few digits to tell.")
        case HomeworkOutcome.UNEXPLAINED if diagnosis.observed:
            return _("What your moves show:")
        case HomeworkOutcome.UNEXPLAINED:
            return _("No common slip gives these numbers.")


def paragraphs(diagnosis: Diagnosis, symbols: Symbols = USUAL) -> list[str]:
    """What goes under the headline: each slip with its cure, what the moves show, or what to try next."""
    said = _advice(diagnosis, symbols)
    if not diagnosis.observed:
        return said
    observed = "\n".join("• " + line for line in diagnosis.observed)
    if diagnosis.outcome == HomeworkOutcome.UNEXPLAINED:
        return [observed]
    return [*said, _("What your moves show:") + "\n" + observed]


def _advice(diagnosis: Diagnosis, symbols: Symbols) -> list[str]:
    match diagnosis.outcome:
        case HomeworkOutcome.MATCH:
            return []
        case HomeworkOutcome.SLIP if len(diagnosis.findings) > 1:
            return _alternatives(diagnosis.findings, symbols) + _on_divergence(diagnosis, symbols)
        case HomeworkOutcome.SLIP:
            return _explained(diagnosis, symbols)
        case HomeworkOutcome.NEARLY:
            return [_("Single precision (float32), or rounding along the way, can leave a difference of this size.")]
        case HomeworkOutcome.MINIMUM:
            advice = [_("An exact solver ends there, and so does any descent that converges.")]
        case HomeworkOutcome.START:
            return [_("Give more digits. If they do not change, check that your loop updates the parameters.")]
        case HomeworkOutcome.TOO_FEW_DIGITS if diagnosis.fits_expected:
            advice = [_("This run would give them, but so would other programs. Give more digits.")]
        case HomeworkOutcome.TOO_FEW_DIGITS:
            advice = [_("They are not this run's numbers. To find out why, give more digits.")]
        case HomeworkOutcome.UNEXPLAINED:
            advice = [_("Check that the data, the start and the learning rate are the same.")]
            if diagnosis.right_program.run.batch_size:
                advice.append(_("Mini-batches match only if the rows are shuffled in the same order."))
            if diagnosis.placing and diagnosis.history.counts is None:
                advice.append(_("If you did not record every step, say how many lie between rows."))
    if diagnosis.steps > 1 and not diagnosis.placing:
        advice.append(_("To check your steps, compare after the first."))
    return [sentences(*advice)]


def _causes(finding: SlipFinding, symbols: Symbols) -> list[str]:
    return [_(slip.cause).format(s=symbols, step=finding.step) for slip in finding.slips]


def _explained(diagnosis: Diagnosis, symbols: Symbols) -> list[str]:
    finding = diagnosis.findings[0]
    lines = []
    for slip, cause in zip(finding.slips, _causes(finding, symbols), strict=True):
        cure = _(slip.cure).format(s=symbols)
        if slip.is_convention and not diagnosis.divergence:
            cure = sentences(_("That is a convention, not a mistake."), cure)
        elif slip.family == "loss" and diagnosis.divergence and diagnosis.divergence.divisor:
            cure = ""  # a plainer one follows
        lines.append(sentences(cause, cure))
    lines += _on_divergence(diagnosis, symbols)
    if finding.has_other_loss:
        lines.append(_same_with_right_loss(finding.program, diagnosis.right_program, symbols))
    return lines


def _on_divergence(diagnosis: Diagnosis, symbols: Symbols) -> list[str]:
    divergence = diagnosis.divergence
    if not divergence:
        return []
    if not divergence.is_from_slip:
        return [_("Your loop diverges. So does this run, so its settings need mending too.")]
    if not divergence.divisor:
        return [_("That makes your loop diverge. Without it, the loop does not.")]
    text = _(
        "That makes your steps {factor} times as long as this run's, and your loop diverges. "
        "To stop that, divide your gradient by {factor}, or lower {s.rate} to {rate} in your code."
    )
    rate = diagnosis.right_program.run.learning_rate / divergence.divisor
    return [text.format(s=symbols, factor=number(divergence.divisor), rate=number(rate))]


def _same_with_right_loss(program: StudentProgram, right: StudentProgram, symbols: Symbols) -> str:
    """No digits can tell another multiple of the squares from another rate and penalty."""
    settings = f"{symbols.rate} = {number(program.rate_with_loss_of(right))}"
    if program.model.l2:
        settings += f", λ = {number(program.model.l2 / program.loss_over(right))}"
    text = _("If your loss is already the same as here, check whether your code has {settings}: that gives these too.")
    return text.format(settings=settings)


def _alternatives(findings: tuple[SlipFinding, ...], symbols: Symbols) -> list[str]:
    lines = []
    for finding in findings[:_MOST_ALTERNATIVES]:
        lines.append("• " + sentences(*_causes(finding, symbols)))
    if len(findings) > _MOST_ALTERNATIVES:
        lines.append(_("Others that fit too: {count}.").format(count=len(findings) - _MOST_ALTERNATIVES))
    return ["\n".join(lines), _("No digits can tell them apart here. Look for each in your code.")]
