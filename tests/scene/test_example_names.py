"""The built-in data's columns are translated, and a user's are not."""

from gd_explorer.base import i18n
from gd_explorer.files import lectures
from gd_explorer.scene.example_names import shown_name


def test_only_the_built_in_names_are_translated():
    pokemon = lectures.lesson("lines").page(1).scene.data
    i18n.set_language("zh")
    assert [shown_name(name) for name in (*pokemon.x_names, pokemon.y_name)] == ["进化前的战斗力", "进化后的战斗力"]
    assert i18n._("loss") != "loss"
    assert shown_name("loss") == "loss"
