from climbtui.cli.main import main

main(prog_name="climbtui")
