"""The tutor's model and its limits. Without ACADEMY_LLM_BASE_URL there is no model, and nothing leaves the site."""

from academy.site import environment

LLM_BASE_URL = environment.text("ACADEMY_LLM_BASE_URL")
LLM_MODEL = environment.text("ACADEMY_LLM_MODEL")
# Django hides a setting from error reports when its name holds API or KEY.
LLM_API_KEY = environment.text("ACADEMY_LLM_API_KEY")
# Seconds that the model may stay silent. A whole reply may take three times as long.
LLM_TIMEOUT = environment.number("ACADEMY_LLM_TIMEOUT", 30)
LLM_PROMPT_CHARS = environment.number("ACADEMY_LLM_PROMPT_CHARS", 16_000, minimum=4_000)
LLM_REPLY_TOKENS = environment.number("ACADEMY_LLM_REPLY_TOKENS", 4_096, minimum=16)
LLM_REPLY_CHARS = environment.number("ACADEMY_LLM_REPLY_CHARS", 6_400, minimum=200)
LLM_REASONING_EFFORT = environment.text("ACADEMY_LLM_REASONING_EFFORT").lower()

# Each stream holds one of the server's threads until it ends.
TUTOR_MAX_STREAMS = environment.number("ACADEMY_TUTOR_MAX_STREAMS", 4)
# Replies from the model per UTC day. Past a limit the tutor answers without it.
TUTOR_GUEST_DAILY_LIMIT = environment.number("ACADEMY_TUTOR_GUEST_DAILY_LIMIT", 10, minimum=0)
TUTOR_LEARNER_DAILY_LIMIT = environment.number("ACADEMY_TUTOR_LEARNER_DAILY_LIMIT", 50, minimum=0)
TUTOR_SITE_DAILY_LIMIT = environment.number("ACADEMY_TUTOR_SITE_DAILY_LIMIT", 2_000, minimum=0)
