from driver import User

from gd_explorer.scene.edits import edit
from gd_explorer.scene.presets import PRESETS


def test_clicks_on_the_sweeps_set_the_degree_and_the_penalty(open_window):
    user = User(open_window(edit(PRESETS["A sine, to overfit"], {"view.panels": ("by-degree", "by-lambda")})))
    user.wait()
    user.click_at(user.spot("by-degree", 3, 0.4))
    assert user.scene.model.degree == 3
    user.click_at(user.spot("by-lambda", 0.01, 0.4))
    assert 0.009 < user.scene.model.l2 < 0.011
