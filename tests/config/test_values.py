import pytest

from climbtui.base.errors import BadInput
from climbtui.config.values import parse_settings


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("s.json", '```json\n{"a": 1}\n```', "s.json:1: .* Remove the code fence"),
        ("s.yaml", "```yaml\na: 1\n```", "s.yaml:1: .* Remove the code fence"),
        ("s.json", '{\n// why\n"a": 1}', "s.json:2: .* Remove the comment"),
        ("s.json", '{"a": [1,\n]}', "comma"),
        ("s.json", "{'a': 1}", "Use double quotes"),
        ("s.json", "", "is empty"),
    ],
)
def test_what_people_paste_is_refused_with_its_cause(name, text, said):
    with pytest.raises(BadInput, match=said):
        parse_settings(text, name)
