from clustviz.algorithms.custom.child import main

main()
