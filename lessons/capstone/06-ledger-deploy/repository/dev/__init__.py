"""What it takes to run the ledger on your own computer. None of it goes into the container."""
