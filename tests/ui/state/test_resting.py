"""The player and the view, when a run explodes."""

from shorthand import edited


def test_play_rests_on_the_explosion_and_goes_on_when_asked(open_window, qtbot):
    window = open_window(edited(learning_rate=0.5))
    player = window.player
    player.speed = 4.0
    moments = []
    player.reframed.connect(lambda: moments.append(player.moment))
    player.play()
    qtbot.waitUntil(lambda: not player.playing and player.moment == player.step)
    run = window.store.solution.run
    assert 50 < run.loss[player.step] / run.loss[0] < 200
    assert moments == sorted(moments) and any(moment % 1 for moment in moments)
    window.board_view.grab()
    canvas = window.board_view.board.panels["contour"].canvas
    assert canvas.holds(canvas.px(*run.theta[player.step]))

    rest = player.step
    player.play()
    qtbot.waitUntil(lambda: player.step > rest)


def test_the_end_of_a_run_becomes_the_explosion_when_the_rate_is_raised(user):
    user.press("End")
    user.window.store.edit({"run.learning_rate": 0.5})
    user.wait()
    assert user.window.player.step == user.solution.resting_step < 30
    user.press("End")
    assert user.window.player.step == user.solution.last_step
