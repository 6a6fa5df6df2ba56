import json
import subprocess
import sys

import numpy as np
import oracles
import pytest

from logit_lab.cli.main import main


@pytest.fixture
def table(tmp_path):
    X, y = oracles.random_problem(0, n=2, K=3)
    lines = [f"{a};{b};{'xyz'[k]}".replace(".", ",") for (a, b), k in zip(X, y, strict=True)]
    (tmp_path / "t.data").write_text("\n".join([*lines, "1;;x"]))
    columns = ["--feature", "column 1", "--feature", "column 2", "--label", "column 3"]
    return ["fit", str(tmp_path / "t.data"), *columns], X, y


def test_fit_agrees_with_scikit_learn(table, capsys):
    arguments, X, y = table
    main([*arguments, "--lam", "2", "--positive", "y", "--json"])
    actual, expected = json.loads(capsys.readouterr().out), oracles.sklearn_fit(X, y == 1, 2)
    assert (actual["rows_used"], actual["rows_skipped"]) == (120, 1)
    assert (actual["classes"], actual["status"]) == (["not y", "y"], "converged")
    np.testing.assert_allclose(actual["weights"], expected.coef_[0], rtol=1e-6)
    assert actual["accuracy"] == pytest.approx(expected.score(X, y == 1))


def test_the_plain_report_names_the_skipped_row(table, capsys):
    main(table[0])
    assert "“column 2” is missing (row 121)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (["--feature", "mass"], "no column “mass”"),
        (["--lam", "-1"], "lam must be"),
        (["--degree", "x"], "--degree"),
        (["--keep", "x"], "only one class"),
        (["--encoding", "klingon"], "no text encoding"),
        (["--separator", "ab"], "one character"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(table, capsys, extra, cause):
    with pytest.raises(SystemExit, match="2"):
        main([*table[0], *extra])
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert cause in output.err


def list_imported_packages(code):
    script = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    output = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    names = {name.split(".")[0] for name in output.stdout.splitlines()[-1].split()}
    return {name for name in names - sys.stdlib_module_names if "cython" not in name}


def test_core_needs_numpy_alone_and_fit_needs_no_streamlit(table):
    assert list_imported_packages("import core") == {"core", "numpy"}
    packages = list_imported_packages(f"from logit_lab.cli.main import main; main({table[0]})")
    assert not packages & {"streamlit", "plotly", "scipy", "sklearn"}


@pytest.mark.parametrize("flags", [["--degree", "2", "--standardize"], ["--standardize"], []])
def test_the_json_holds_all_that_is_needed_to_apply_the_weights(table, capsys, flags):
    arguments, X, y = table
    main([*arguments, *flags, "--json"])
    output = {key: np.array(value) for key, value in json.loads(capsys.readouterr().out).items()}
    x = (X - output["feature_means"]) / output["feature_scales"]
    terms = oracles.expand(x, 2 if "--degree" in flags else 1)
    terms = (terms - output["term_means"]) / output["term_scales"]
    actual_cost = oracles.cost(terms, y, output["weights"], output["bias"], 0)
    assert actual_cost == pytest.approx(output["cost"])


def test_the_report_names_weights_that_are_not_unique_and_every_skipped_row(tmp_path, capsys):
    rows = "".join(f"{i},{2.54 * i},{i * 7 % 3 % 2}\n?,1,0\n" for i in range(60, 70))
    (tmp_path / "t.csv").write_text(f"in,cm,y\n{rows}")
    columns = ["--feature", "in", "--feature", "cm", "--label", "y"]
    main(["fit", str(tmp_path / "t.csv"), *columns, "--list-skipped"])
    output = capsys.readouterr().out
    assert "The weights of “in”, “cm” are not unique" in output
    assert "Rows 3, 5, 7, 9, 11, 13, 15, 17, 19, 21: “in” is missing." in output
    assert "10 used, 10 skipped, 1 header: 21 in the file" in output


def test_export_replaces_a_file_only_with_force_and_never_truncates_it(tmp_path, monkeypatch):
    def fail_to_write(path, content):
        path.write_text("partial")
        raise OSError(28, "No space left on device")

    (output := tmp_path / "mine.csv").write_text("mine")
    arguments = ["export", "step", "-o", str(output)]
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    with monkeypatch.context() as patch:
        patch.setattr(type(output), "write_bytes", fail_to_write)
        with pytest.raises(SystemExit, match="2"):
            main([*arguments, "--force"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    main([*arguments, "--force"])
    assert "cost" in output.read_text()


@pytest.mark.parametrize("extra", [[], ["--weight-column", "count"]])
def test_a_frequency_tables_unused_counts_are_named(tmp_path, capsys, extra):
    (path := tmp_path / "t.csv").write_text("x,y,count\n0,0,9\n0,1,2\n1,0,3\n1,1,8\n")
    main(["fit", str(path), "--feature", "x", "--label", "y", *extra])
    assert ("“count” seems to count" in capsys.readouterr().out) == (not extra)


def test_an_unknown_source_lists_the_scenes(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["export", "nosuch", "-o", str(tmp_path / "a.py")])
    assert "xor" in capsys.readouterr().err
