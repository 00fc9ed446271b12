package dev.holdfire.agent.gateway.wire;

import org.jspecify.annotations.Nullable;

/** The way back to a host: its standard output, or the response to one of its HTTP requests. */
public interface Reply {
  /** For what has no host waiting behind it. */
  Reply NOBODY = message -> false;

  /** As {@link Receiver#head}. */
  default void head(Head head) {}

  /** False if the host is known not to get it. */
  boolean send(Message message);

  /** As {@link Receiver#event}. */
  default void event(byte[] raw) {}

  /** Nothing more is to be sent. It does nothing a second time. */
  default void end() {}

  /**
   * Ends it without the server's answer.
   *
   * @param error what stands for the failure in JSON-RPC; null if no answer is awaited
   */
  default void fail(Failure failure, @Nullable Message error) {
    if (error != null && failure.kind() != Failure.Kind.ELSEWHERE) {
      send(error);
    }
    end();
  }

  /** Runs the action if the host closes it before its end. */
  default void whenClosed(Runnable action) {}
}
