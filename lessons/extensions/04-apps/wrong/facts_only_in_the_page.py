# fails: with-apps
# en: The model never sees the page. Return the facts to every client.
# es: El modelo nunca ve la página. Devuelve los datos a todos los clientes.
import poster
from mcp.server import MCPServer
from mcp.server.apps import Apps, ResourceCsp, client_supports_apps
from mcp.server.mcpserver import Context

PAGE = "ui://shop/poster.html"

apps = Apps()
apps.add_html_resource(PAGE, poster.HTML, csp=ResourceCsp(resource_domains=["https://images.shop.test"]))


@apps.tool(resource_uri=PAGE)
def preview(ctx: Context) -> dict[str, str]:
    """Show how the customer's poster will look."""
    facts = {"title": poster.title, "colour": poster.colour}
    if client_supports_apps(ctx):
        return {"message": "See the preview above."}
    facts["link"] = poster.link
    return facts


@apps.tool(resource_uri=PAGE, visibility=["app"])
def set_colour(colour: str) -> str:
    """Change the poster's colour."""
    poster.colour = colour
    return f"The poster is now {colour}."


mcp = MCPServer("print-shop", extensions=[apps])
