from ucxn.cli import main

main()
