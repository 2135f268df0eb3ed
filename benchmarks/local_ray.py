"""A Ray instance that listens on loopback and reports nothing, for the benchmark and the tests."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

if "ray" in sys.modules:
    raise ImportError("import local_ray before Ray, which reads its settings as it is imported")
# Despite its name, this keeps Ray on the loopback address on Linux too.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"


@contextmanager
def running(cores: int) -> Iterator[None]:
    import ray

    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, HOME=home):
        # Without this file Ray asks the clouds' metadata services where it is running, even
        # when it reports no usage.
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        ray.init("local", num_cpus=cores, include_dashboard=False, object_store_memory=300_000_000)
        try:
            ray.data.DataContext.get_current().enable_progress_bars = False
            yield
        finally:
            ray.shutdown()
