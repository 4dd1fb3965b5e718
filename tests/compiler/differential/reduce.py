"""Cuts a failing kernel down to the statements that its failure needs."""

from collections.abc import Callable

from generator.scope import Block


def reduce(block: Block, still_fails: Callable[[], bool]) -> None:
    """Changes `block` in place. `still_fails` judges the whole kernel as it then stands."""
    # From the end, so that a variable's uses have gone before its declaration is tried.
    for index in reversed(range(len(block.body))):
        statement = block.body.pop(index)
        if not still_fails():
            block.body.insert(index, statement)
            if isinstance(statement, Block):
                reduce(statement, still_fails)
