"""One line of the benchmark's output."""


def report(measure: str, figures: str, target: str = "", *, met: bool = True) -> None:
    verdict = f"  [{'met' if met else 'MISSED'}: {target}]" if target else ""
    print(f"{measure}: {figures}{verdict}", flush=True)
