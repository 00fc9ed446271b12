package dev.holdfire.it.older;

import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the requests that reach a server, and tells it which answer to lose. */
final class Arrivals {
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicBoolean losesNext = new AtomicBoolean();

  /** For the server: counts a request, and returns whether to answer it. */
  boolean isAnswered() {
    count.incrementAndGet();
    return !losesNext.getAndSet(false);
  }

  /** Starts an HTTP server that lives as long as the JVM, and returns its URL. */
  String serve(Reply answer) {
    ScriptedServer server = new ScriptedServer();
    server.always(request -> isAnswered() ? answer : Reply.DROP);
    return server.url("/orders");
  }

  void loseNextAnswer() {
    losesNext.set(true);
  }

  int during(Runnable step) {
    int before = count.get();
    step.run();
    return count.get() - before;
  }
}
