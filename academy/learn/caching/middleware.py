"""Where release 1.0.0 offered `@reusable`. No page is cached whole, so it only lets one be read offline."""

from academy.learn.offline.views import readable_offline as reusable

__all__ = ["reusable"]
