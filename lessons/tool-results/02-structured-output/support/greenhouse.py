"""The greenhouse's sensors, as their controller reports them: every value is a string."""

sensors = {"ferns": {"celsius": "21.5", "humidity": "64", "device_key": "dk_demo"}}


def row(name: str) -> dict[str, str]:
    """The keys are name, celsius, humidity and device_key. Humidity is "" if the sensor cannot measure it."""
    return {"name": name, **sensors[name]}
