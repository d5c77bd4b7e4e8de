from tests.learn.workbench.conftest import bench, browser_context_args

__all__ = ["bench", "browser_context_args"]
