from gridmill.cli.main import main

main()
