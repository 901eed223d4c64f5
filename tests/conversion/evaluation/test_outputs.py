import pytest
from django.core.management import call_command


@pytest.mark.parametrize(
    "command",
    [
        "score other kept -o kept",
        "score other other --compare kept -o kept",
        "profile . -o kept",
        "baseline --train other --test other kept -o kept",
        "normalize other --reference kept -o kept",
        "normalize kept --doubtful kept",
        "normalize other -o kept --doubtful kept",
        "fields derive kept -o kept",
        "fields train kept -o kept",
        "fields parse other --model kept -o kept",
        "fields parse kept --model other --best -o kept",
        "trees train kept -o kept",
        "trees parse other --model kept -o kept",
        "trees score kept other -o kept",
    ],
)
def test_no_command_overwrites_another_of_its_files(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("kept", "other"):
        (tmp_path / name).write_text("data")
    with pytest.raises(SystemExit, match="2"):
        call_command(*command.split())
    assert "kept: this would overwrite" in capsys.readouterr().err
    assert (tmp_path / "kept").read_text() == "data"
