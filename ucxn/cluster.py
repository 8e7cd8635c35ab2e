"""Running a task for each file on a Dask cluster. Workers open the files themselves."""

import pickle
import uuid
import zlib
from collections import deque
from collections.abc import Callable, Generator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from ucxn.corpus.sources import Source
from ucxn.errors import UcxnError, needing_extra
from ucxn.version import VERSION

Result = TypeVar("Result")

CONNECT_SECONDS = 15
LEAST_AHEAD = 16  # files whose results may wait for an earlier one


def on_cluster(
    task: Callable[[Source], Result],
    sources: Sequence[Source],
    address: str,
    progress: Callable[[int, int], None] | None,
    in_order: bool,
) -> Generator[tuple[Source, Result | UcxnError], None, None]:
    """Each file's result or error. Dask runs a task again if its worker dies, so a task must be safe to repeat."""
    with needing_extra("dask"):
        import cloudpickle
        from distributed import Client, KilledWorker, as_completed

    for source in sources:
        if source.path is None or not source.path.is_file():
            raise UcxnError("workers read files, not streams or members of an archive. Unpack or save it.", source.name)
    if not sources:
        return
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UcxnError(f"no Dask scheduler answers there ({error})", address) from None
    with client:
        # The rules travel once. As a task, unlike scattered data, they outlive the worker that holds them.
        work = client.submit(bytes, zlib.compress(cloudpickle.dumps((task, sources, uuid.uuid4())), 1), pure=False)

        def submit(number: int) -> Any:
            return client.submit(_run, work, number, VERSION, pure=False, priority=-number)

        def finished() -> Generator[tuple[int, Any], None, None]:
            if not in_order:
                numbers = {submit(number): number for number in range(len(sources))}
                yield from ((numbers.pop(future), future) for future in as_completed(numbers, loop=client.loop))
                return
            ahead, waiting = max(LEAST_AHEAD, 2 * sum(client.nthreads().values())), deque[tuple[int, Any]]()
            for number in range(len(sources)):
                waiting.append((number, submit(number)))
                if len(waiting) > ahead:
                    yield waiting.popleft()
            yield from waiting

        done, total = 0, sum(source.size for source in sources)
        for number, future in finished():
            source = sources[number]
            try:
                result = future.result()
            except KilledWorker:
                result = UcxnError("every worker that took it died, perhaps for lack of memory", source.name)
            except UcxnError:
                raise
            except Exception as error:
                cause = "Does each worker have this ucxn and its extras, and does the scheduler still run?"
                raise UcxnError(f"the cluster failed on {source.name}: {error!r}. {cause}", address) from error
            future.release()
            if progress:
                progress(done := done + source.size, total)
            yield source, result


def _run(work: bytes, number: int, version: str) -> object:
    if version != VERSION:
        raise UcxnError(f"a worker has ucxn {VERSION}, and this is {version}. Install the same on both.")
    task, sources, _ = _unpacked(work)
    try:
        return task(sources[number])
    except UcxnError as error:
        return error


@lru_cache(1)
def _unpacked(work: bytes) -> Any:
    """Once on each worker, since it grows with the files and languages. The UUID keeps two runs apart."""
    return pickle.loads(zlib.decompress(work))
