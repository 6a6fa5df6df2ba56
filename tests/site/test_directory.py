"""What a build does to its directory, and what it says when it cannot build."""

import pytest

import logit_lab.publishing.site
from logit_lab.cli.main import main
from logit_lab.limits import InputError
from logit_lab.publishing.directory import check_site_directory, hash_files, replace_site


@pytest.fixture
def publish_files(tmp_path_factory, tmp_path):
    def write_files(*names):
        site = tmp_path_factory.mktemp("built")
        for name in names:
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_text(name)
        replace_site(site, tmp_path)

    return write_files


def test_a_rebuild_removes_only_what_the_last_one_wrote(tmp_path, publish_files):
    publish_files("index.html", "assets-1/previews/old")
    check_site_directory(tmp_path, force=False)
    (tmp_path / "CNAME").write_text("mine")
    publish_files("index.html", "assets-2/new")
    assert list(hash_files(tmp_path)) == ["CNAME", "assets-2/new", "index.html"]
    assert not (tmp_path / "assets-1").exists()


@pytest.mark.parametrize(("name", "cause"), [("index.html", "edited"), ("notes.txt", "other")])
def test_other_or_edited_files_need_force(tmp_path, publish_files, name, cause):
    publish_files("index.html")
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{cause} files, such as {name}.*--force"):
        check_site_directory(tmp_path, force=False)
    check_site_directory(tmp_path, force=True)


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("PATH", "", "Install Node.js 26"),
        ("npm_config_offline", "true", "needs the network"),
    ],
)
def test_a_failed_build_is_one_line_and_keeps_the_site(
    tmp_path, tmp_path_factory, publish_files, monkeypatch, capsys, variable, value, cause
):
    publish_files("index.html")
    expected = hash_files(tmp_path)
    for name in ("XDG_CACHE_HOME", "npm_config_cache"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv(variable, value)
    with pytest.raises(SystemExit, match="2"):
        main(["export", "--site", str(tmp_path)])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert hash_files(tmp_path) == expected


def test_a_full_disk_keeps_the_site(tmp_path, publish_files, monkeypatch):
    def fail_to_copy(*_, **__):
        raise OSError(28, "No space left on device")

    publish_files("index.html", "assets-1/old")
    expected = hash_files(tmp_path)
    monkeypatch.setattr(logit_lab.publishing.site.shutil, "copytree", fail_to_copy)
    with pytest.raises(OSError, match="No space"):
        publish_files("index.html", "assets-2/new")
    assert hash_files(tmp_path) == expected
