from tinytalk.cli.main import main

main()
