HTML = '<!doctype html><img src="https://images.shop.test/frame.png" alt="Your poster">'

title = "Spring fair"
colour = "blue"
link = "https://shop.test/posters/17"
