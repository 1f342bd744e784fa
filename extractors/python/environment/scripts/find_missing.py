"""Lists the modules that installed packages import and that nothing provides."""

from __future__ import annotations

from importlib import metadata

from exchange import serve


def pytest_plugins() -> list[str]:
    return [
        entry.module
        for dist in metadata.distributions()
        for entry in dist.entry_points
        if entry.group == "pytest11"
    ]


def find_missing(names: list[str]) -> list[str]:
    missing = set()
    for name in [*names, *pytest_plugins()]:
        module, _, last = name.rpartition(".")
        try:
            # As `from module import last`, since a module may load a name only when it is asked for.
            getattr(__import__(module or last, fromlist=[last]), last, None)
        except ModuleNotFoundError as error:
            if error.name and not f"{name}.".startswith(f"{error.name}."):
                missing.add(error.name.partition(".")[0])
        except (Exception, SystemExit):
            continue
    return sorted(missing)


if __name__ == "__main__":
    serve(find_missing)
