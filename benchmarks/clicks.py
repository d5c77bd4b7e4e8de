"""From a click to the verdict on the screen, for Run and Check on the lab, and the weight of the lab's page.

    python -m benchmarks.clicks [--rounds N]

Each round opens the page afresh and presses each button five times, starting as soon as Run is ready. Run should be 5
times as fast as the baseline and Check 6 times. The page should weigh under 250 KB.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.baseline import LAB, Lab, seconds_of, wait_until_idle
from scripts.lib.nodes import serving, site_environment

_TARGETS = {"Run": (5, "browser"), "Check": (6, "server")}
_SECONDS_BETWEEN_PRESSES = 1
# Timed inside the page, from the click to the frame after the one that shows the verdict.
_START_TIMING = """() => {
  const results = document.getElementById("results");
  window.timing = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
    const observer = new MutationObserver(() => {
      if (results.dataset.verdict === "pending") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - timeStamp) / 1000)));
    });
    observer.observe(results, { attributeFilter: ["data-verdict"] });
  }, { once: true, capture: true }));
}"""
_BYTES_BEFORE_THE_RUNTIME = """() => performance.getEntries()
  .filter(({ name, transferSize }) => transferSize && !name.includes("/runtime/"))
  .reduce((sum, { transferSize }) => sum + transferSize, 0)"""


def _presses(page: Page, name: str, count: int) -> list[float]:
    seconds = []
    for _ in range(count):
        # New code each time, as a learner's would be. A repeated Check would be answered from its record.
        page.locator("form.editor .cm-content").press("ControlOrMeta+End")
        page.keyboard.insert_text("#")
        time.sleep(_SECONDS_BETWEEN_PRESSES)
        page.evaluate(_START_TIMING)
        page.get_by_role("button", name=name, exact=True).click()
        seconds.append(page.evaluate("timing"))
        outcome = [page.locator("#results").get_attribute(f"data-{what}") for what in ("verdict", "ran-on")]
        if outcome != ["passed", _TARGETS[name][1]]:
            raise SystemExit(f"{name} gave {outcome}: {page.locator('#results').inner_text()}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3, help="each has 5 presses of each button and 5 baseline runs")
    rounds = parser.parse_args().rounds
    lab = Lab.load()
    seconds: dict[str, list[float]] = {name: [] for name in ("Baseline", *_TARGETS)}

    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(site_environment(Path(scratch)), Path(scratch, "log")) as node,
        lab.baseline() as run_natively,
        sync_playwright() as playwright,
    ):
        executable = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])
        # In turns, so that a change in the machine's load falls on all three.
        for _ in range(rounds):
            wait_until_idle(node)
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(f"{node.url}/en/l/{LAB}/")
                expect(page.locator("#workbench")).to_have_attribute("data-runtime", "ready", timeout=120_000)
                weight = page.evaluate(_BYTES_BEFORE_THE_RUNTIME)
                page.locator("form.editor .cm-content").press("ControlOrMeta+a")
                page.keyboard.insert_text(lab.exercise.files.solution)
                for name in _TARGETS:
                    seconds[name] += _presses(page, name, 5)
            wait_until_idle(node)
            seconds["Baseline"] += [seconds_of(run_natively) for _ in range(5)]

    baseline = statistics.median(seconds["Baseline"])
    print(f"Baseline {1000 * baseline:6.0f} ms (median of {5 * rounds})")
    for name, (target, _) in _TARGETS.items():
        median, mean = statistics.median(seconds[name]), statistics.mean(seconds[name])
        ratios = f"{baseline / median:.1f} times as fast, or {baseline / mean:.1f} by the mean (target {target})"
        presses = ", ".join(f"{1000 * statistics.median(seconds[name][press::5]):.0f}" for press in range(5))
        print(f"{name:8} {1000 * median:6.0f} ms, {ratios}. Press by press: {presses}")
    print(f"Page     {weight / 1000:6.0f} KB transferred before the runtime (target 250)")


if __name__ == "__main__":
    main()
