"""Runs in Pyodide under Node. What it leaves in memory is in every visitor's snapshot."""

import gc
import sys

from logit_lab.hosts.pyodide.bridge import run_sample_request

run_sample_request()  # fills the lazy caches
preloaded_files = {
    getattr(module, key, None)
    for module in sys.modules.values()
    for key in ("__file__", "__cached__")
}
gc.collect()
gc.freeze()
