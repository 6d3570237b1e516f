from deepweb_spiders.cli.main import main

main()
