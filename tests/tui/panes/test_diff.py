from tests.tui.person import QUICK, SMALL, begun, reviewing


async def test_a_long_diff_is_listed_searched_wrapped_and_copied(project):
    lines = [f"value_{number} = {number}" for number in range(3000)]
    project.versions(files={"a.py": "import os\n"}, **QUICK)
    project.write({"a.py": "\n".join(["import re", *lines, f"{'long ' * 40}the very end\n"])})
    climb = begun(project)
    async with reviewing(climb, SMALL) as person:
        await person.press("1", "plus")
        await person.sees("2 files +3,003 −2", "a.py +3002 −1", "brief.sh +1 −1", "1 + import re")

        def style_of(word):
            strips = person.app.screen._compositor.render_strips()
            return [segment.style for strip in strips for segment in strip if segment.text == word]

        await person.until(lambda: style_of("import"), "syntax colour")
        assert style_of("re")[0].bold
        assert style_of("re")[0].bgcolor != style_of("import")[1].bgcolor
        await person.press("slash")
        await person.enters("VALUE_250")
        await person.sees("252 + value_250 = 250")
        await person.press("n")
        await person.sees("2502 + value_2500 = 2500")
        await person.press("N")
        await person.sees("252 + value_250 = 250")
        await person.press("right_square_bracket")
        await person.sees("the very end", "+ answer")
        await person.press("slash")
        await person.enters("absent")
        await person.is_told("does not contain")
        await person.press("y")
        assert person.app.clipboard == climb.diff()
