"""`python -m nestnp`, which is also how `torchrun` starts training."""

from nestnp.cli.main import main

if __name__ == "__main__":
    main()
