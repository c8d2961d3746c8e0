import ctranslate2
import pytest

from xlabsa.engines import devices
from xlabsa.errors import InputError


def no_cublas(engine):
    raise RuntimeError("Library libcublas.so.12 is not found")


@pytest.mark.parametrize(
    ("gpus", "try_out", "chosen"), [(0, id, "cpu"), (1, id, "cuda"), (1, no_cublas, "cpu")]
)
def test_auto_takes_a_gpu_only_where_it_works(monkeypatch, gpus, try_out, chosen):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: gpus)
    assert devices.load_on("auto", dict, try_out)["device"] == chosen


@pytest.mark.parametrize(
    ("device", "gpus", "cause"),
    [("cuda", 0, "No CUDA GPU"), ("cuda", 1, "libcublas"), ("tpu", 0, "Unknown device")],
)
def test_a_device_that_cannot_be_had_is_an_error(monkeypatch, device, gpus, cause):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: gpus)
    with pytest.raises(InputError, match=cause):
        devices.load_on(device, dict, no_cublas)


def test_cores_follow_the_quota_or_the_setting(monkeypatch, tmp_path):
    monkeypatch.delenv("XLABSA_THREADS", raising=False)
    monkeypatch.setattr(devices, "_CPU_QUOTA", tmp_path / "cpu.max")
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert devices.usable_cores() == 1
    monkeypatch.setenv("XLABSA_THREADS", "5")
    assert devices.usable_cores() == 5
    monkeypatch.setenv("XLABSA_THREADS", "0")
    with pytest.raises(InputError, match="XLABSA_THREADS"):
        devices.usable_cores()
