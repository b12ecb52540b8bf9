"""What Qwen-Agent has and this layer has not, each with what to use in its place."""

from callwright.errors import ConfigError

_PACKAGE = __name__.rpartition(".")[0]
_ADVICE = {
    "groupchatcreator": "Write the config for GroupChat(agents={...}) yourself. For agents that "
    "pass a conversation between them, there is also callwright.Agent(model, handoffs=[...]): see "
    "docs/conversation.md.",
    "dialoguesimulator humansimulator": "Put an Assistant that plays the user in a GroupChat, with "
    "agent_selection_method='round_robin'.",
    "docqa docqaagent basicdocqa paralleldocqa virtualmemoryagent dialogueretrievalagent memory "
    "extractdocvocabulary keygenstrategies": "Pass documents as Assistant(files=[...]), with "
    "rag_cfg= if you like, or your own passages as run(messages, knowledge=...).",
    "pythonexecutor tirmathagent": "Put 'code_interpreter' in an Assistant's function_list.",
    "imagegen imagesearch imagezoomintool imagezoomintoolqwen3vl storage": "Write it as a "
    "BaseTool, or add an MCP server that has it.",
    "basetoolwithfileaccess": "Subclass BaseTool with file_access = True; call() then gets files=.",
    "mcpmanager": "Put {'mcpServers': {...}} in function_list.",
    "basicagent articleagent writefromscratch": "Use Assistant with a system_message.",
    "oai azure qwendashscope textchatatoai textchatatazure qwenchatatds qwenvlchatatds "
    "qwenvlchatatoai openvino transformers registerllm functioncalling": "Serve the model on an "
    "OpenAI-compatible URL, and use get_chat_model({'model': ..., 'model_server': URL}).",
    "multimodaltypewriterprint": "Use typewriter_print.",
    "log": "Use the standard logging module.",
}


class NotOffered(ConfigError, ImportError):
    def __init__(self, what: str, advice: str = "") -> None:
        advice = advice or advice_on(what) or "docs/migration.md lists what it does offer."
        super().__init__(f"Callwright's Qwen-Agent layer does not offer {what}. {advice}")


def advice_on(name: str) -> str:
    word = name.rpartition(".")[2].replace("_", "").lower()
    return next((advice for names, advice in _ADVICE.items() if word in names.split()), "")


class Finder:
    """Python's last resort for a module, and for a name imported from a package."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith(f"{_PACKAGE}."):
            raise NotOffered(name.removeprefix(f"{_PACKAGE}."))


def attribute(name: str) -> object:
    """The `__getattr__` of a module that is not a package."""
    raise NotOffered(name) if advice_on(name) else AttributeError(name)
