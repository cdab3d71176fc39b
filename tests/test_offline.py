"""Tagging keeps to the user's machine."""

import os
import subprocess
import sys

PROGRAM = """
import os, whichsense
whichsense.tag("I went to the bank")
print([name for name in os.environ if name.startswith("ORT_")])
"""


def test_tagging_stores_no_device_id_and_leaves_the_environment_as_it_was(tmp_path):
    # ONNX Runtime's telemetry starts by writing an id under the home folder. It stays off where it
    # sees the variables of a CI service, so few are passed on.
    passed = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment = passed | dict.fromkeys(["HOME", "LOCALAPPDATA"], str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"
    assert list(tmp_path.iterdir()) == []
