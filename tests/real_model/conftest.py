import os

import pytest

URL = os.environ.get("CLIMB_TEST_MODEL_URL")  # read before the session's fixture clears CLIMB_ variables


@pytest.fixture
def model_url():
    if not URL:
        pytest.fail("CLIMB_TEST_MODEL_URL is not set. Run .ci/real-model, which starts the server.")
    return URL
