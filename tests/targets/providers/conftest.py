import pytest

from tests.support.provider_apis import APIS


@pytest.fixture(params=APIS)
def api(request):
    return APIS[request.param]


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture
def direct(build, server):
    """Builds a target of a direct kind, on the test's server."""

    def direct(kind, stream=False, params=None, **more):
        params = (params or {}) | ({"stream": True} if stream else {})
        return build(
            **{"kind": kind, "model": "m", "base_url": server.url, "params": params} | more
        )

    return direct
