package dev.holdfire.it.langchain4j;

import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.TurnCases;

class StreamingIT extends TurnCases {
  @Override
  protected void turn(Script script, Object tools, String conversation) {
    Assistant.on(script).tools(tools).build().listen(conversation);
  }
}
