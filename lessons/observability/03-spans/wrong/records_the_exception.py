# fails: one-fails
# en: Recording the exception copies its message into the span, with the key. Record only the name of its class.
# es: Guardar la excepción copia su mensaje en el span, con la clave. Guarda solo el nombre de su clase.
import rates
from mcp.server import MCPServer
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.trace import StatusCode

trace.set_tracer_provider(TracerProvider())
tracer = trace.get_tracer("parcels")
mcp = MCPServer("parcels")


@mcp.tool()
async def quote(address: str) -> dict[str, int]:
    """Get each delivery company's price for a parcel to this address."""
    prices = {}
    for name in rates.carriers:
        with tracer.start_as_current_span("ask carrier", attributes={"carrier.name": name}) as span:
            try:
                prices[name] = await rates.ask(name, address)
            except OSError as error:
                span.set_status(StatusCode.ERROR)
                span.record_exception(error)
                span.set_attribute("error.type", type(error).__name__)
            else:
                span.set_attribute("carrier.price", prices[name])
    return prices
