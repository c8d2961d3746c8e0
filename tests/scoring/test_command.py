import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from xlabsa import InputError, score_files
from xlabsa.formats import open_corpus, write_corpus

ROOT = Path(__file__).parents[2]
TURKISH, ITALIAN = ROOT / "resources/reviews.tr.xml", ROOT / "resources/reviews.it.ndjson"
MANUAL = (ROOT / "docs/score.md").read_text(encoding="utf-8")


@pytest.fixture
def edited(tmp_path):
    def edited(source, *changes):
        text = source.read_text(encoding="utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / source.name).write_text(text, encoding="utf-8")
        return tmp_path / source.name

    return edited


def test_the_encoding_is_that_of_whichever_file_is_not_utf8(tmp_path):
    table = "text,target,polarity\nÇay ılık,Çay,negative\n"
    (ours := tmp_path / "ours.csv").write_text(table, encoding="utf-8")
    (legacy := tmp_path / "legacy.csv").write_text(table, encoding="cp1254")
    assert score_files(ours, legacy, encoding="cp1254").f1 == 1
    assert score_files(legacy, ours, encoding="cp1254").f1 == 1


def test_a_real_system_scores_as_the_organisers_evaluator_says(data):
    folder = data / "semeval16-en"
    result = score_files(folder / "rest_pred.xml", folder / "EN_REST_SB1_TEST.xml.gold", "target")
    assert (result.predicted, result.gold, result.correct) == (616, 612, 504)
    assert round(result.f1, 4) == 0.8208


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("semeval16-en/EN_REST_SB1_TEST.xml.gold", [743, 612, 859]),
        ("semeval16-tr/test.xml", [144, 145, 159]),
    ],
)
def test_gold_counts_are_the_organisers(data, name, expected):
    metrics = "category", "target", "category-target"
    assert [score_files(data / name, data / name, metric).gold for metric in metrics] == expected


def test_the_table_in_the_manual_is_what_the_command_prints(xlabsa_cli, edited):
    changes = ("[[1,0],[0,1]]", "[[1,0],[1,0]]"), ('"connessione Bluetooth"]', '"connessione"]')
    predicted = edited(ITALIAN, *changes, ("[42,63]", "[42,53]"))
    done = xlabsa_cli("score", predicted, ITALIAN, "--metric", "ABSA")
    assert done.stderr == ""
    assert done.stdout.partition("version:")[0] in MANUAL


def test_the_python_example_in_the_manual_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})


def test_json_stays_clean_and_notes_go_to_standard_error(xlabsa_cli, edited):
    predicted = edited(TURKISH, ('id="tr01:0"', 'id="new"'), ('"NULL"', '""'), ("FOOD#", "food#"))
    done = xlabsa_cli("score", predicted, TURKISH, "--json", "--seed", 7)
    result = json.loads(done.stdout)
    assert result == score_files(predicted, TURKISH, seed=7).to_dict()
    assert result["metric"] == "strict"
    assert result["correct"] + 1 == result["predicted"] == result["gold"]
    assert result["precision"] == result["recall"] == result["f1"] < 1
    assert "seed:7" in result["signature"]
    assert "missed: 1 sentence (tr01:0)" in done.stderr
    assert "spurious: 1 sentence (new)" in done.stderr


def test_rating_and_accuracy_reach_the_output(xlabsa_cli, edited):
    predicted = edited(ITALIAN, ('"score":1', '"score":3'))
    rating = xlabsa_cli("score", predicted, ITALIAN, "--metric", "rating").stdout
    assert rating.startswith(f"rating: RMSE {(3 * 2**2 / 20) ** 0.5:.4f} (95% interval")
    assert score_files(predicted, ITALIAN, "rating").to_dict()["rmse"] == pytest.approx(0.6**0.5)
    assert score_files(predicted, ITALIAN, "polarity").to_dict()["accuracy"] == 1


def test_files_that_do_not_belong_together_end_with_status_2(xlabsa_cli):
    done = xlabsa_cli("score", ITALIAN, TURKISH, status=2)
    assert done.stdout == ""
    assert "share no sentence id" in done.stderr


def test_labels_cannot_steer_the_terminal(xlabsa_cli, edited):
    predicted = edited(TURKISH, ("FOOD#PRICES", "[red]&#x9b;2J&#10;"), ("tr01:0", "&#x9b;1m"))
    done = xlabsa_cli("score", predicted, TURKISH)
    assert r"[red]\x9b2J" in done.stdout
    assert "\x9b" not in done.stdout + done.stderr


def test_the_two_files_may_differ_in_format(tmp_path):
    predicted = tmp_path / "predicted.ndjson"
    write_corpus(open_corpus(TURKISH), predicted)
    assert score_files(predicted, TURKISH, "absa").f1 == 1
    with pytest.raises(InputError, match=r"category, which .*predicted.ndjson does not give"):
        score_files(predicted, TURKISH)


def test_one_file_on_both_sides_is_pointed_out():
    assert score_files(TURKISH, TURKISH).notes == ["The prediction and the gold are the same file."]


@pytest.mark.parametrize(
    "arguments", [["--help"], ["score", "--help"], ["score", TURKISH, TURKISH]]
)
def test_start_up_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", ROOT / "cli.py", *arguments]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = set(re.findall(r"\| +(\w+)", log))
    assert "typer" in imported
    assert not imported & {"numpy", "rich", "torch", "transformers", "ctranslate2"}
