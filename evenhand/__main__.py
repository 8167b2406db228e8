from evenhand.core.cli.main import main

main(prog_name="evenhand")
