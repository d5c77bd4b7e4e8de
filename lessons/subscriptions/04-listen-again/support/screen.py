# Every status that the traveller has been shown, in order.
shown = []
