"""The courier's records. A status is "in_transit", "held" (at customs) or "delivered"."""

parcels = {
    "PK-1": {"status": "in_transit", "hours_left": 30},
    "PK-2": {"status": "delivered", "hours_left": 0},
    "PK-3": {"status": "held", "hours_left": 96},
}
