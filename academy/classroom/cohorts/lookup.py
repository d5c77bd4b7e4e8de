from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from academy.accounts.models import Cohort
from academy.accounts.roles import cohorts_visible_to


def cohort_or_404(request: HttpRequest, cohort_id: int) -> Cohort:
    """Another instructor's cohort looks the same as one that does not exist."""
    return get_object_or_404(cohorts_visible_to(request.user), pk=cohort_id)
