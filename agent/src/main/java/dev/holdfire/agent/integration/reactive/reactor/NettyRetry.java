package dev.holdfire.agent.integration.reactive.reactor;

import reactor.util.retry.Retry;

/**
 * How Reactor Netty follows a redirect, and replaces a connection on which it has sent nothing.
 * Neither repeats a write, so this retry is left alone.
 */
final class NettyRetry extends MarkedRetry {
  NettyRetry(Retry companion) {
    super(companion);
  }
}
