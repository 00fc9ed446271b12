package dev.holdfire.agent.ledger;

import java.util.HexFormat;

/** Names a span, so that later attempts can link to it. */
public record SpanRef(long traceHigh, long traceLow, long span) {
  public String traceId() {
    return HexFormat.of().toHexDigits(traceHigh) + HexFormat.of().toHexDigits(traceLow);
  }
}
