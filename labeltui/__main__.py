from labeltui.cli import main

main()
