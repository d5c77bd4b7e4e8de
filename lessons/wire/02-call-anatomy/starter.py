VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"


def build_call(request_id: int | str, name: str, arguments: dict) -> dict:
    return {"id": request_id, "method": name, "params": arguments}


def read_result(result: dict) -> dict:
    return {"failed": False, "text": result["content"][0]["text"]}
