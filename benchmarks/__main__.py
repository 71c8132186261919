"""Runs every benchmark, or those named, each in a process of its own: `make bench ARGS="spin poem"`."""

import os
import pkgutil
import platform
import subprocess
import sys

import benchmarks

NOT_BENCHMARKS = {"__main__", "checkouts", "clients", "parts", "texts", "timed_engine"}


def main() -> None:
    known = [
        module.name
        for module in pkgutil.iter_modules(benchmarks.__path__)
        if module.name not in NOT_BENCHMARKS
    ]
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Use any of: {', '.join(known)}.")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    failed = []
    for name in sys.argv[1:] or known:
        print(f"\n## {name}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


main()
