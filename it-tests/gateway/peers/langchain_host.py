"""LangChain's retry middleware and LangGraph's retry policy, each around a write and a read."""

import common

from typing import TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import StructuredTool
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy

TOOLS = ["create_ticket", "ticket_status"]


class ScriptedModel(FakeMessagesListChatModel):
    def bind_tools(self, tools, **options):
        return self


async def langchain(call):
    def tool(name):
        async def run(title: str) -> str:
            return await call(name, title)

        return StructuredTool.from_function(coroutine=run, name=name, description=name)

    asks = [AIMessage("", tool_calls=[{"name": name, "args": {"title": "langchain"}, "id": name}]) for name in TOOLS]
    agent = create_agent(
        ScriptedModel(responses=[*asks, AIMessage("Done")]),
        [tool(name) for name in TOOLS],
        middleware=[ToolRetryMiddleware(initial_delay=0)],
    )
    state = await agent.ainvoke({"messages": [("user", "Open a ticket")]})
    return [message.content for message in state["messages"] if isinstance(message, ToolMessage)]


class State(TypedDict):
    text: str


async def langgraph(call):
    async def node(state):
        return {"text": await call(state["text"], "langgraph")}

    graph = StateGraph(State).add_node("call", node, retry_policy=RetryPolicy(initial_interval=0, jitter=False))
    runnable = graph.add_edge(START, "call").compile()
    told = []
    for name in TOOLS:
        try:
            told.append((await runnable.ainvoke({"text": name}))["text"])
        except ConnectionError as error:
            told.append(str(error))
    return told


common.main(langchain, langgraph)
