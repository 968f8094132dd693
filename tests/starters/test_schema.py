import json
import re

import msgspec
import pytest
from click.testing import CliRunner

from climbtui.cli.schema import command
from climbtui.config.json_schema import FILES


def printed(file):
    return CliRunner().invoke(command, [file], catch_exceptions=False).stdout


@pytest.mark.parametrize("file", FILES)
def test_a_schema_is_whole_and_knows_just_the_files_keys(file):
    schema = json.loads(text := printed(file))
    assert set(schema["properties"]) == {field.encode_name for field in msgspec.structs.fields(FILES[file])}
    assert set(re.findall(r"#/\$defs/(\w+)", text)) == set(schema["$defs"])
    for mapping in (schema, *schema["$defs"].values()):
        assert mapping["additionalProperties"] is False
        assert "line" not in mapping["properties"]


def test_a_number_in_a_workflow_may_be_a_template():
    number, template = json.loads(printed("workflow"))["$defs"]["Loop"]["properties"]["max"]["anyOf"]
    assert number["minimum"] == 1
    assert re.search(template["pattern"], "{{ settings.rounds }}")
    assert not re.search(template["pattern"], "three")
