"""Where each parcel is going."""

addresses = {"P-100": "3 Mill Lane", "P-200": "8 Station Square"}
