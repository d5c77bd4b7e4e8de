from tests.learn.workbench.conftest import bench, browser_context_args
from tests.tutor.fixtures import divide, model

__all__ = ["bench", "browser_context_args", "divide", "model"]
