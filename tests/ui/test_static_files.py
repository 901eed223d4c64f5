import shutil

from django.templatetags.static import static

from treebrowser import assets


def test_browsers_may_keep_a_script(client):
    answer = client.get(static("js/editor/main.js"))

    assert answer["Cache-Control"] == "max-age=31536000, public"
    assert assets.static_fingerprint() in answer.request["PATH_INFO"]


def test_a_changed_script_moves_them_all(tmp_path, monkeypatch):
    released = assets.static_fingerprint()
    shutil.copytree(assets.ASSETS / "static", tmp_path / "static")
    monkeypatch.setattr(assets, "ASSETS", tmp_path)
    assert assets.static_fingerprint() == released

    (tmp_path / "static/js/editor/store.js").write_text("// upgraded")

    assert assets.static_fingerprint() != released
