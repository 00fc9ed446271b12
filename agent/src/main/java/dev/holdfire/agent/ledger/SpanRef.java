package dev.holdfire.agent.ledger;

/** Names a span, so that later attempts can link to it. */
public record SpanRef(long traceHigh, long traceLow, long span) {}
