package dev.holdfire.agent.gateway.wire;

/** Where a host's messages go. */
public interface Server {
  /** For a message that has no stream of its own to close. */
  Runnable NO_STREAM = () -> {};

  /** Sends it without waiting for an answer, and returns what closes its stream. */
  Runnable send(Message message, Headers headers, Receiver receiver);

  /**
   * Whether each request has a stream of its own, as over HTTP. If not, answers come on the one
   * stream that belongs to no request, and a request's receiver hears only that it was not sent.
   */
  boolean hasStreams();
}
