"""Say what is wrong with this installation. The exit status is 1 if there is a problem."""

from argparse import ArgumentParser, Namespace

from recipes_site.operations.doctor import Level, diagnose


def add_arguments(parser: ArgumentParser) -> None:
    """There are no options: it examines what the environment names."""


def run(args: Namespace) -> int:
    levels = set()
    for topic, level, text in diagnose():
        print(f"{level:8} {topic:9} {text}".rstrip(), flush=True)
        levels.add(level)
    return int(Level.PROBLEM in levels)
