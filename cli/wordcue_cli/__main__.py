from wordcue_cli.main import main

main(prog_name="wordcue")
