cents_per_page = {"EUR": 10, "USD": 12, "MXN": 200}
