"""A LlamaIndex agent whose model asks again after an error, and a workflow step with a retry policy."""

import common

from llama_index.core.agent.workflow import ReActAgent, ToolCallResult
from llama_index.core.llms import CompletionResponse, CustomLLM, LLMMetadata
from llama_index.core.tools import FunctionTool
from workflows import Workflow, step
from workflows.events import StartEvent, StopEvent
from workflows.retry_policy import ConstantDelayRetryPolicy

TOOLS = ["create_ticket", "ticket_status"]


class ScriptedModel(CustomLLM):
    replies: list[str]

    @property
    def metadata(self):
        return LLMMetadata()

    def complete(self, prompt, **options):
        return CompletionResponse(text=self.replies.pop(0))

    def stream_complete(self, prompt, **options):
        raise NotImplementedError


async def agent(call):
    def tool(name):
        async def run(title: str) -> str:
            return await call(name, title)

        return FunctionTool.from_defaults(async_fn=run, name=name, description=name)

    ask = 'Thought: I use a tool.\nAction: {}\nAction Input: {{"title": "agent"}}'
    replies = [ask.format(name) for name in TOOLS for _ in range(3)] + ["Thought: I know.\nAnswer: Done"]
    running = ReActAgent(tools=[tool(name) for name in TOOLS], llm=ScriptedModel(replies=replies), streaming=False).run(
        "Open a ticket"
    )
    told = {}
    async for event in running.stream_events():
        if isinstance(event, ToolCallResult):
            told[event.tool_name] = event.tool_output.content
    await running
    return list(told.values())


async def workflow(call):
    class Calling(Workflow):
        @step(retry_policy=ConstantDelayRetryPolicy(delay=0, maximum_attempts=3))
        async def call_tool(self, event: StartEvent) -> StopEvent:
            return StopEvent(await call(event.tool, "workflow"))

    told = []
    for name in TOOLS:
        try:
            told.append(await Calling(timeout=None).run(tool=name))
        except ConnectionError as error:
            told.append(str(error))
    return told


common.main(agent, workflow)
