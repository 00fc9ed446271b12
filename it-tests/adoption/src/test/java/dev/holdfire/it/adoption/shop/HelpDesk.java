package dev.holdfire.it.adoption.shop;

import dev.langchain4j.agent.tool.Tool;

public class HelpDesk {
  int tickets;
  int lookUps;

  @Tool(name = "create_ticket")
  public String createTicket(String title) {
    tickets++;
    throw new IllegalStateException("the answer was lost");
  }

  @Tool
  public String findTicket(String id) {
    lookUps++;
    throw new IllegalStateException("the desk is down");
  }
}
