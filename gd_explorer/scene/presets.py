"""Scenes to begin from, each with settings that show something."""

from gd_explorer.base.i18n import N_
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.scene.example_names import HOUSE_PRICE, HOUSE_SIZE, POWER_AFTER, POWER_BEFORE
from gd_explorer.scene.schema import Generated, Landscape, Model, Points, Run, Scene, Start, View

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

USUAL_PANELS = ("fit", "contour", "loss")
FIRST_SCENE = Scene(view=View(panels=USUAL_PANELS))  # that the window opens with


def _layers(*extra: str) -> tuple[str, ...]:
    return (*View().layers, *extra)


def _on_landscape(name: str) -> Scene:
    formula = LANDSCAPES[name]
    is_curve = len(formula.variables) == 1
    panels = ("contour", "loss") if is_curve else ("surface", "contour", "loss")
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
    **{formula.title: _on_landscape(name) for name, formula in LANDSCAPES.items()},
}
