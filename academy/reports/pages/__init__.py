"""One module for each report: its tables, and the view that shows or exports them."""
