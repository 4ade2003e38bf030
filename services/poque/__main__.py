from poque.cli.main import main

main()
