"""Scenes to begin from, each with settings that show something."""

from gd_explorer.base.i18n import N_
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.example_names import (
    ADMITTED,
    FIRST_EXAM,
    HOUSE_PRICE,
    HOUSE_SIZE,
    MALIGNANT,
    POWER_AFTER,
    POWER_BEFORE,
    SECOND_EXAM,
    TUMOR_SIZE,
)
from gd_explorer.scene.schema import Classes, Generated, Landscape, Model, Points, Run, Scene, Start
from gd_explorer.scene.validation import feature_count
from gd_explorer.scene.view import View

# Combat power before and after evolving, from Hung-yi Lee's machine-learning course.
_POKEMON = Points(
    x=(338.0, 333.0, 328.0, 207.0, 226.0, 25.0, 179.0, 60.0, 208.0, 606.0),
    y=(640.0, 633.0, 619.0, 393.0, 428.0, 27.0, 193.0, 66.0, 226.0, 1591.0),
    x_names=(POWER_BEFORE,),
    y_name=POWER_AFTER,
)
_OUTLIER = Points(
    x=(0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 1.6, 1.8, 2.0, 2.2, 2.4),
    y=(1.5, 1.7, 2.3, 2.5, 3.1, 3.3, 3.9, 4.1, 4.7, 4.9, 0.5, 5.9),
)
_SINE = Generated(truth="sine", n=10, spacing="even", x_range=(-1.0, 1.0), noise=0.3, seed=0, n_test=1000)

# The tumors and the marks are made up.
_TUMORS = Points(
    x=(0.6, 0.9, 1.2, 1.5, 1.8, 2.1, 2.8, 2.4, 3.1, 3.4, 3.7, 4.0, 4.3, 4.6),
    y=(0.0,) * 7 + (1.0,) * 7,
    x_names=(TUMOR_SIZE,),
    y_name=MALIGNANT,
)
_REFUSED = (
    (85, 43), (63, 54), (75, 34), (64, 42), (31, 67), (54, 47), (57, 40), (74, 44), (37, 85), (57, 35), (89, 31),
    (33, 38), (49, 55), (47, 73), (48, 78), (40, 77), (70, 38), (31, 64), (61, 34), (58, 43), (50, 47), (69, 65),
    (65, 36), (69, 35), (42, 34), (64, 34), (47, 74), (81, 65), (49, 78), (81, 45), (62, 54), (73, 49), (80, 37),
    (43, 64), (47, 73),
)  # fmt: skip
_ADMITTED = (
    (55, 93), (78, 62), (97, 73), (94, 53), (87, 57), (94, 70), (83, 80), (98, 62), (68, 89), (62, 74), (98, 63),
    (49, 80), (89, 68), (69, 64), (87, 95), (92, 34), (51, 97), (88, 95), (67, 80), (40, 94), (79, 73), (64, 58),
    (96, 49), (87, 72), (72, 89),
)  # fmt: skip
_EXAMS = Points(
    x=tuple((float(first), float(second)) for first, second in _REFUSED + _ADMITTED),
    y=(0.0,) * len(_REFUSED) + (1.0,) * len(_ADMITTED),
    x_names=(FIRST_EXAM, SECOND_EXAM),
    y_name=ADMITTED,
)
_LOGISTIC = Model(loss="logistic")

CLOUDS = Scene(
    Classes(), _LOGISTIC, (Run(learning_rate=0.5, start=Start((-1.0, 1.0), 0.0)),), View(panels=("fit", "loss"))
)
RINGS = Scene(
    Classes(shape="rings", overlap=0.15, n=200),
    Model(degree=2, loss="logistic"),
    (Run(learning_rate=1.0, scaling="whiten"),),
    CLOUDS.view,
)

USUAL_PANELS = ("fit", "contour", "loss")
FIRST_SCENE = Scene(view=View(panels=USUAL_PANELS))  # that the window opens with


def panels_for(scene: Scene) -> tuple[str, ...]:
    """The panels to begin with. A decision boundary gets the room that a folded map would take."""
    has_boundary = LOSSES[scene.model.loss].classifies and feature_count(scene.data) > 1
    return CLOUDS.view.panels if has_boundary else USUAL_PANELS


def _layers(*extra: str) -> tuple[str, ...]:
    return (*View().layers, *extra)


def landscape_panels(variables: int) -> tuple[str, ...]:
    return ("contour", "loss") if variables == 1 else ("surface", "contour", "loss")


def _on_landscape(name: str) -> Scene:
    formula = LANDSCAPES[name]
    panels = landscape_panels(len(formula.start))
    return Scene(Landscape(name), runs=(Run(learning_rate=formula.rate, max_steps=30_000),), view=View(panels=panels))


PRESETS = {
    N_("A noisy line"): FIRST_SCENE,
    N_("Lee's Pokémon canyon"): Scene(
        _POKEMON,
        Model(loss="sse"),
        (Run(learning_rate=1e-6, start=Start((-4.0,), -120.0), max_steps=100_000),),
        View(panels=USUAL_PANELS, log_loss=True),
    ),
    N_("Ng's two houses"): Scene(
        Points(x=(1.0, 2.0), y=(300.0, 500.0), x_names=(HOUSE_SIZE,), y_name=HOUSE_PRICE),
        Model(loss="half-mse"),
        view=View(panels=USUAL_PANELS, layers=_layers("residuals")),
    ),
    N_("An outlier"): Scene(
        _OUTLIER,
        runs=(Run(learning_rate=0.1),),
        view=View(panels=USUAL_PANELS, layers=_layers("residuals", "best-fit")),
    ),
    N_("A sine, to overfit"): Scene(
        _SINE,
        Model(degree=9),
        (Run(learning_rate=0.02, scaling="whiten"),),
        View(panels=("fit", "by-degree", "errors", "weights"), layers=_layers("best-fit", "truth")),
    ),
    N_("A sine, regularized"): Scene(
        _SINE,
        Model(degree=9, l2=0.001),
        (Run(optimizer="momentum", learning_rate=0.01, scaling="standardize"),),
        View(panels=("fit", "by-lambda", "weight-paths", "weights"), layers=_layers("best-fit", "truth")),
    ),
    N_("Two features, two scales"): Scene(
        Generated(w=(3.0, 0.1), scales=(1.0, 30.0)),
        runs=(Run(learning_rate=0.0006, max_steps=100_000),),
        view=View(panels=("fit", "contour", "loss", "weights"), log_loss=True),
    ),
    N_("Tumors: a sigmoid"): Scene(_TUMORS, _LOGISTIC, (Run(learning_rate=0.8),), View(panels=USUAL_PANELS)),
    N_("Exam marks: a decision boundary"): Scene(
        _EXAMS,
        _LOGISTIC,
        (Run(learning_rate=1.0, scaling="standardize", start=Start((0.05, -0.05), 0.0)),),
        CLOUDS.view,
    ),
    N_("Two clouds"): CLOUDS,
    N_("Two rings"): RINGS,
    N_("Two rings, to overfit"): Scene(
        Classes(shape="rings", overlap=0.2, n_test=1000, seed=3),
        Model(degree=6, loss="logistic", l2=1e-6),
        (Run(optimizer="newton", learning_rate=1.0, scaling="whiten"),),
        View(panels=("by-degree", "fit", "by-lambda")),
    ),
    **{formula.title: _on_landscape(name) for name, formula in LANDSCAPES.items()},
    N_("Your own formula"): Scene(
        Landscape(formula="x^2 + 10y^2 + sin(3x)"),
        runs=(Run(learning_rate=0.03, max_steps=30_000),),
        view=View(panels=landscape_panels(2)),
    ),
}
