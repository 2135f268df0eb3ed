import pytest
from serving import serving


@pytest.fixture(scope="session")
def url(empty_data_folder):
    with serving("--max-bytes", "5000", "--threads", "1") as (client, _):
        yield str(client.base_url)


@pytest.fixture
def viewer(url, page):
    """The viewer with its example labelled. It must ask no other site, and raise no error."""
    from browsing import visit

    urls, problems = [], []
    page.context.on("request", lambda request: urls.append(request.url))
    page.context.on("weberror", lambda problem: problems.append(problem.error.stack))
    yield visit(page, url)
    assert problems == []
    assert all(each.startswith(("http://127.0.0.1:", "blob:", "file:", "data:")) for each in urls)
