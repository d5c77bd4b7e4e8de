# fails: every-block
# en: Images are not the only blocks without `text`: audio and links have none either. Keep the blocks whose type is
#     `text`.
# es: Las imágenes no son los únicos bloques sin `text`: el audio y los enlaces tampoco lo tienen. Quédate con los
#     bloques de tipo `text`.
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"


def build_call(request_id: int | str, name: str, arguments: dict) -> dict:
    meta = {VERSION: "2026-07-28", CAPABILITIES: {}}
    params = {"name": name, "arguments": arguments, "_meta": meta}
    return {"jsonrpc": "2.0", "id": request_id, "method": "tools/call", "params": params}


def read_result(result: dict) -> dict:
    texts = [block["text"] for block in result["content"] if block["type"] != "image"]
    return {"failed": result.get("isError", False), "text": "\n".join(texts)}
