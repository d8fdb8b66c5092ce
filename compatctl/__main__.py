from compatctl.cli.main import main

main()
