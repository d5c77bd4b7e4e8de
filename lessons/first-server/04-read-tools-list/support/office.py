"""What has been handed in at the lost property office."""

items = ["red umbrella", "blue scarf"]
