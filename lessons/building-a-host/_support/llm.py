"""A stand-in for a language model, which follows a script.

`await model.reply(messages, tools)` returns a turn with `text` and `tool_calls`.
Each call has an `id`, a `name` and `arguments`.
"""

from academy_model import ScriptedModel

model = ScriptedModel()
