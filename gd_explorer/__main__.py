from gd_explorer.cli import program

program()
