"""What niban's child processes have in common."""

import multiprocessing
import signal
import threading
from multiprocessing.process import BaseProcess
from typing import cast


def stop_with_parent() -> None:
    """Even when the parent is killed, and cannot ask."""

    def watch() -> None:
        cast(BaseProcess, multiprocessing.parent_process()).join()
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
