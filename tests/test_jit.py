import os
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty", reason="needs a terminal")

CALL = """
from glossator.index.pairs import add_pairs, empty_sketch
from glossator.index.keys import keys_of
add_pairs(empty_sketch(1000), keys_of(["a", "b"]))
"""


def said_on_a_terminal(cache):
    screen, terminal = pty.openpty()
    settings = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    subprocess.run([sys.executable, "-c", CALL], stderr=terminal, env=settings, check=True)
    os.write(terminal, b".")  # so that there is something to read
    said = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    return said


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    assert said_on_a_terminal(tmp_path).count("compiling") == 1
    assert "compiling" not in said_on_a_terminal(tmp_path)


def test_other_code_still_compiles():
    from numba import int64
    from numba.experimental import jitclass

    import glossator.index.pairs  # noqa: F401

    @jitclass([("value", int64)])  # numba generates functions for it that belong to no module
    class Box:
        def __init__(self, value):
            self.value = value

    assert Box(3).value == 3


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_an_emptied_cache_file_is_made_again(tmp_path, ending):
    said_on_a_terminal(tmp_path)
    for path in tmp_path.rglob(f"*.{ending}"):
        path.write_bytes(b"")
    assert "compiling" in said_on_a_terminal(tmp_path)
    assert "compiling" not in said_on_a_terminal(tmp_path)
