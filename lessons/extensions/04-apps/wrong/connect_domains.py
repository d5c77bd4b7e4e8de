# fails: page
# en: `connect_domains` is for requests that the page's code sends. Images need `resource_domains`.
# es: `connect_domains` es para las solicitudes que envía el código de la página. Las imágenes necesitan
#     `resource_domains`.
import poster
from mcp.server import MCPServer
from mcp.server.apps import Apps, ResourceCsp, client_supports_apps
from mcp.server.mcpserver import Context

PAGE = "ui://shop/poster.html"

apps = Apps()
apps.add_html_resource(PAGE, poster.HTML, csp=ResourceCsp(connect_domains=["https://images.shop.test"]))


@apps.tool(resource_uri=PAGE)
def preview(ctx: Context) -> dict[str, str]:
    """Show how the customer's poster will look."""
    facts = {"title": poster.title, "colour": poster.colour}
    if not client_supports_apps(ctx):
        facts["link"] = poster.link
    return facts


@apps.tool(resource_uri=PAGE, visibility=["app"])
def set_colour(colour: str) -> str:
    """Change the poster's colour."""
    poster.colour = colour
    return f"The poster is now {colour}."


mcp = MCPServer("print-shop", extensions=[apps])
