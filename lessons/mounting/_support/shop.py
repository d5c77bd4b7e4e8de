"""The bookshop's stock, and the pages that its site already has."""

from starlette.applications import Starlette
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import Route

# How many copies there are of each title.
stock = {"Dune": 3, "Emma": 1}


async def list_books(request):
    return JSONResponse(stock)


async def receive_delivery(request):
    delivery = await request.json()
    stock[delivery["title"]] = stock.get(delivery["title"], 0) + delivery["copies"]
    return JSONResponse(stock, status_code=201)


async def about(request):
    return PlainTextResponse("We sell books.")


pages = Starlette(routes=[Route("/about", about)])
