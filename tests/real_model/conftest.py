import os

import pytest


@pytest.fixture
def model_url():
    if not (url := os.environ.get("CLIMB_TEST_MODEL_URL")):
        pytest.fail("CLIMB_TEST_MODEL_URL is not set. Run .ci/real-model, which starts the server.")
    return url
