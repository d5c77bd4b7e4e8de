"""Run and Check in the system's own Firefox. Playwright drives only its own build, so this uses Mozilla's driver."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.learn.workbench.support import files_of

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def firefox(tmp_path):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        pytest.skip("Firefox is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = Marionette(bin=executable, port=port, headless=True, workspace=str(tmp_path), gecko_log=str(tmp_path))
    driver.start_session()
    driver.set_window_rect(width=1280, height=900)
    yield driver
    driver.cleanup()


def wait_for(firefox, selector):
    return Wait(firefox, timeout=120).until(lambda _: firefox.find_elements(By.CSS_SELECTOR, selector))[0]


def press(firefox, button):
    wait_for(firefox, f"form.editor [data-{button}]").click()
    results = wait_for(firefox, "#results:not([data-verdict=pending])")
    return results.get_attribute("data-verdict"), results.get_attribute("data-ran-on")


def test_run_and_check_work_in_firefox(firefox, live_server, pool):
    firefox.navigate(f"{live_server}/en/courses/basics/divide/")
    wait_for(firefox, ".workbench[data-runtime=ready]")
    assert press(firefox, "run") == ("failed", "browser")

    wait_for(firefox, "form.editor .cm-content").send_keys(Keys.CONTROL, "a")
    firefox.execute_script("document.execCommand('insertText', false, arguments[0])", [files_of("divide").solution])
    assert press(firefox, "run") == ("passed", "browser")
    assert press(firefox, "check") == ("passed", "server")
