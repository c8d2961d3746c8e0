import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from xlabsa.engines import store
from xlabsa.engines.hub import needed_files
from xlabsa.engines.isolation import run_isolated
from xlabsa.errors import InputError, ModelError


def shout(source, output, *, tally, pause=0):
    print("noise that must not reach the pipe")
    with open(tally, "a") as stream:  # noqa: PTH123
        stream.write("x")
    output.mkdir()
    time.sleep(pause)
    (output / "model").write_text((source / "model.safetensors").read_text().upper())


def fail(source, output):
    output.mkdir()
    raise KeyError("lm_head")


def report(refuse):
    logging.getLogger("xlabsa").info("step %d of 100%%", 1)
    if refuse:
        raise InputError("no labels")
    return os.getpid()


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("XLABSA_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "my [model]@home"
    folder.mkdir()
    (folder / "model.safetensors").write_text("one")
    return folder


def shouting(source, check=None, **options):
    options = {"tally": str(source.parent / "tally"), **options}
    return store.Conversion("shout", shout, options=options, check=check)


def conversions(source):
    return len((source.parent / "tally").read_text())


def kept_folders():
    return [path for path in (store.cache_folder() / "models").iterdir() if path.is_dir()]


def test_a_folder_is_converted_once_and_again_when_it_changes(source):
    first = store.obtain(source, shouting(source))
    assert store.obtain(source, shouting(source)) == first
    assert conversions(source) == 1

    (source / "model.safetensors").write_text("two")
    second = store.obtain(source, shouting(source))
    assert (second.folder / "model").read_text() == "TWO"
    assert second.revision != first.revision
    assert kept_folders() == [second.folder]


def test_two_at_once_share_one_conversion(source):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(store.obtain, [source] * 2, [shouting(source, pause=0.3)] * 2)
    assert first == second
    assert conversions(source) == 1


def test_a_failed_or_rejected_conversion_keeps_nothing(source):
    def reject(folder):
        raise ModelError(f"it says {(folder / 'model').read_text()}")

    with pytest.raises(ModelError, match="KeyError: 'lm_head'"):
        store.obtain(source, store.Conversion("fail", fail))
    with pytest.raises(ModelError, match="it says ONE"):
        store.obtain(source, shouting(source, check=reject))
    assert kept_folders() == []


def test_what_a_killed_run_left_is_cleared(source):
    entry = store.obtain(source, shouting(source)).folder
    entry.rename(f"{entry}.draft-killed")
    assert kept_folders() != [store.obtain(source, shouting(source)).folder] == kept_folders()


def test_a_missing_or_empty_folder_is_named(source):
    with pytest.raises(ModelError, match="neither a folder nor a hub name"):
        store.obtain(source / "absent", shouting(source))
    (source / "model.safetensors").unlink()
    with pytest.raises(ModelError, match="holds no weights"):
        store.obtain(source, shouting(source))


def test_one_set_of_weights_is_downloaded():
    classic = ["config.json", "pytorch_model.bin", "tf_model.h5", "rust_model.ot", "onnx/a.json"]
    assert needed_files(classic, ["*.json"]) == ["config.json", "pytorch_model.bin"]
    assert needed_files([*classic, "model.safetensors"], []) == ["model.safetensors"]


def test_a_subprocess_hands_back_results_logs_and_errors(caplog):
    with caplog.at_level(logging.INFO, "xlabsa"):
        assert run_isolated(report, refuse=False) not in (None, os.getpid())
    assert caplog.messages == ["step 1 of 100%"]
    with pytest.raises(InputError, match="no labels"):
        run_isolated(report, refuse=True)
    with pytest.raises(ModelError, match="status 7"):
        run_isolated(os._exit, 7)
