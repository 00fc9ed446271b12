package dev.holdfire.it.http;

import dev.holdfire.it.harness.Reply;

/** The ways in which a request that the server has read can go without a good answer. */
enum Fault {
  LOST(Reply.DROP),
  RESET(Reply.RESET),
  STATUS_408(Reply.status(408).header("Retry-After", "0")),
  STATUS_503(Reply.status(503).header("Retry-After", "0")),
  TIMEOUT(Reply.SILENCE);

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes a reply.
  final Reply reply;

  Fault(Reply reply) {
    this.reply = reply;
  }
}
