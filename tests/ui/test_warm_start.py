from gd_explorer.ui import warm_start


def test_only_the_first_launch_has_to_compile(tmp_path, monkeypatch, qapp):
    monkeypatch.setenv("GD_EXPLORER_HOME", str(tmp_path))
    assert not warm_start.is_compiled()
    warm_start.compile_everything()
    assert warm_start.is_compiled()
