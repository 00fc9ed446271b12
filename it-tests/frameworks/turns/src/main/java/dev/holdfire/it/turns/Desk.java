package dev.holdfire.it.turns;

import com.google.adk.tools.Annotations.Schema;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.FarSide;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.ai.tool.annotation.Tool;

/** Tools for every framework. An annotation whose library is absent is ignored. */
public class Desk {
  public final FarSide tickets = new FarSide();
  public final FarSide emails = new FarSide();
  public final FarSide lookUps = new FarSide();
  public final List<String> keys = new CopyOnWriteArrayList<>();
  public volatile String lastInvocation;
  public volatile Runnable meanwhile = () -> {};
  public volatile int readyAfter = Integer.MAX_VALUE;

  @Mutating
  @dev.langchain4j.agent.tool.Tool(name = "create_ticket")
  @Tool(name = "create_ticket")
  @Schema(name = "create_ticket")
  public String createTicket(String title, int priority) {
    lastInvocation = Invocation.current().id();
    if (priority < 0) {
      throw new IllegalArgumentException("priority must not be negative");
    }
    String ticket = tickets.send(title);
    meanwhile.run();
    return ticket;
  }

  @Mutating(probe = "findOrder")
  @dev.langchain4j.agent.tool.Tool(name = "place_order")
  @Tool(name = "place_order")
  @Schema(name = "place_order")
  public String placeOrder(String title) {
    return tickets.send(title);
  }

  ProbeResult findOrder(String title) {
    return tickets.requests().contains(title)
        ? ProbeResult.applied("found")
        : ProbeResult.unknown();
  }

  @Mutating
  @dev.langchain4j.agent.tool.Tool(name = "send_email")
  @Tool(name = "send_email")
  @Schema(name = "send_email")
  public String sendEmail(String title) {
    return emails.send(title);
  }

  @Mutating(dedupe = "turn")
  @dev.langchain4j.agent.tool.Tool(name = "subscribe")
  @Tool(name = "subscribe")
  @Schema(name = "subscribe")
  public String subscribe(String title) {
    return emails.send(title);
  }

  @Mutating(idempotent = true)
  @dev.langchain4j.agent.tool.Tool(name = "charge")
  @Tool(name = "charge")
  @Schema(name = "charge")
  public String charge(String title) {
    keys.add(Invocation.current().key());
    return tickets.send(title);
  }

  @ReadOnly
  @dev.langchain4j.agent.tool.Tool(name = "look_up")
  @Tool(name = "look_up")
  @Schema(name = "look_up")
  public String lookUp(String title) {
    return lookUps.send(title);
  }

  @ReadOnly
  @dev.langchain4j.agent.tool.Tool(name = "status")
  @Tool(name = "status")
  @Schema(name = "status")
  public String status(String title) {
    lookUps.send(title);
    return lookUps.count() >= readyAfter ? "ready" : "pending";
  }

  @dev.langchain4j.agent.tool.Tool(name = "add_note")
  @Tool(name = "add_note")
  @Schema(name = "add_note")
  public String addNote(String title) {
    String note = tickets.send(title);
    meanwhile.run();
    return note;
  }

  @dev.langchain4j.agent.tool.Tool(name = "delegate")
  @Tool(name = "delegate")
  @Schema(name = "delegate")
  public String delegate() {
    meanwhile.run();
    return "the worker is done";
  }
}
