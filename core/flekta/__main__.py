from flekta.cli.app import main

main()
