from neuro_oj.cli import main

main()
