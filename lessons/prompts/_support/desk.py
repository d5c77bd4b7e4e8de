"""The help desk of a shop that sells lamps."""

tickets = {
    "T-101": {"customer": "Ana", "subject": "Broken shade", "text": "My lamp arrived in pieces.", "open": True},
    "T-102": {"customer": "Tom", "subject": "Copy of invoice", "text": "Please resend my invoice.", "open": False},
    "T-103": {"customer": "Amir", "subject": "Charged twice", "text": "I paid twice for one order.", "open": True},
    "T-204": {"customer": "Ana", "subject": "Wrong bulb", "text": "The bulb does not fit.", "open": True},
}

style = "# Style guide\n\n- Say what happens next, and when.\n- Use at most three sentences."

# A past ticket, and a reply that the team was proud of.
example = {
    "text": "My parcel is a week late.",
    "reply": "I am sorry for the wait. A new parcel leaves today and will reach you on Friday.",
}
