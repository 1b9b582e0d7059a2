"""Where the process for a user's file starts."""

from clustviz.algorithms.custom.child import main

if __name__ == "__main__":
    main()
