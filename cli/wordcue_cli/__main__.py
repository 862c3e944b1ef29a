from wordcue_cli.main import run

run()
