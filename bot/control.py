"""The channel by which a command reaches the running `serve`, which holds the index.

It is HTTP on a Unix socket, in a folder that only the data folder's owner can enter. The response
is lines of JSON: progress, and then the output or an error.
"""

import os
from collections.abc import Callable
from contextlib import chdir, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from knowledge.errors import BadInputError, CopomError
from knowledge.progress import Progress
from knowledge.reply import Reply, Value

if TYPE_CHECKING:
    from httpx2 import Response

# A socket's whole path may not exceed about 100 bytes, so it is opened from inside its folder.
FOLDER, SOCKET = "control", "socket"


class ControlRequest(Value):
    operation: str
    arguments: dict[str, Any]
    source: str | None = None  # only if the user chose one


class Output(Value):
    """Replies; or a report, as text and as JSON."""

    replies: tuple[Reply, ...] = ()
    text: str = ""
    data: Any = None
    exit_code: int = 0


class Event(Value):
    progress: tuple[str, int, int] | None = None
    output: Output | None = None
    error: str | None = None
    bad_input: bool = False


Operate = Callable[[ControlRequest, Progress], Output]


def running_serve(data_dir: Path) -> Operate | None:
    """A way to have `serve` do the work, if one is running on this data folder."""
    folder = data_dir / FOLDER
    if not os.path.lexists(folder / SOCKET):
        return None
    import httpx2

    # There is no TLS here, and loading the certificates would slow every command.
    transport = httpx2.HTTPTransport(uds=SOCKET, verify=False)
    client = httpx2.Client(transport=transport, base_url="http://copom", timeout=None)

    def send(method: str, body: object = None) -> "Response":
        request = client.build_request(method, "/", json=body, headers={"Connection": "close"})
        with chdir(folder):
            return client.send(request, stream=True)

    def operate(request: ControlRequest, progress: Progress) -> Output:
        body = request.model_dump(mode="json")
        with suppress(httpx2.TransportError), closing(send("POST", body)) as response:
            for event in map(Event.model_validate_json, response.iter_lines(max_line_length=None)):
                if event.progress:
                    progress(*event.progress)
                elif event.output:
                    return event.output
                else:
                    raise (BadInputError if event.bad_input else CopomError)(event.error)
        raise CopomError("`copom serve` stopped before it answered: run the command again.")

    try:
        send("HEAD").close()
    except httpx2.TransportError:  # the socket of one that was killed
        return None
    return operate
