"""Starting Ray so that it stays on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this is Ray's switch on every system between loopback and an outward-facing address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


@contextmanager
def private_node() -> Iterator[None]:
    """A Ray node started in here listens on loopback alone, and contacts no other host."""
    with (
        patch.dict(os.environ, ENVIRONMENT),
        # This process read the switch when it imported Ray.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even without a dashboard or usage statistics, that server asks the clouds' metadata addresses where it is,
        # and Ray has no setting to leave it out.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield
