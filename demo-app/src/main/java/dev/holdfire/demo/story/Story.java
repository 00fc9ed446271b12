package dev.holdfire.demo.story;

import dev.holdfire.demo.app.HelpDeskClient;
import java.util.Optional;

/**
 * One request to the application while the service misbehaves. All stories of a run share a JVM,
 * and so a ledger: give each its own tool arguments.
 */
public interface Story {
  /** The row's label in the table. */
  String title();

  /** How many requests fail before the service recovers. Failed writes are committed even so. */
  int failingRequests();

  /** Whether this request is one that fails. They are numbered from 1. */
  default boolean fails(int request) {
    return request <= failingRequests();
  }

  /** Whether the service turns this request away with a 429. */
  default boolean throttles(int request) {
    return false;
  }

  /** Whether it is first played in a JVM of its own, which is killed once its write has landed. */
  default boolean crashes() {
    return false;
  }

  /** What must hold under the agent. */
  Expectation expectation();

  /** Runs in the application's JVM, and returns the assistant's reply. */
  String play(HelpDeskClient helpDesk);

  /** If present, the guarded run's reply is printed under this heading. */
  default Optional<String> replyHeading() {
    return Optional.empty();
  }

  /** Whether the guarded run's spans are printed. */
  default boolean showsSpans() {
    return false;
  }

  /** Names the story in URLs and between the JVMs. */
  default String id() {
    return getClass().getSimpleName();
  }
}
