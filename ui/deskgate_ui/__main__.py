from deskgate_ui.cli.main import main

main()
