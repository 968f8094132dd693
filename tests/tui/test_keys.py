from climbtui.tui.keys import keys_page
from tests.support import ROOT


def test_the_page_of_keys_is_current():
    page = (ROOT / "docs" / "keys.md").read_text("utf-8")
    assert page == keys_page(), "run: python -m climbtui.tui.keys > docs/keys.md"
