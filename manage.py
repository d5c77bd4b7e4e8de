#!/usr/bin/env python
from academy.cli import main

if __name__ == "__main__":
    main()
