package dev.holdfire.demo.app;

import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.langchain4j.agent.tool.Tool;

/** Lets a model pay refunds. */
public class RefundTools {
  private final HelpDeskClient helpDesk;

  public RefundTools(HelpDeskClient helpDesk) {
    this.helpDesk = helpDesk;
  }

  @Mutating(probe = "findRefund")
  @Tool("Refunds an order and returns the refund's number")
  public String refund(int order) {
    return paid(helpDesk.post("refunds", Integer.toString(order)));
  }

  /** Holdfire asks this when a repeat meets a refund that is in doubt. */
  ProbeResult findRefund(int order) {
    try {
      return ProbeResult.applied(paid(helpDesk.get("refunds/" + order)));
    } catch (StatusException answer) {
      answer.rethrowUnless(StatusException.NOT_FOUND);
      return ProbeResult.notApplied();
    }
  }

  private static String paid(String refund) {
    return "Paid refund " + refund;
  }
}
