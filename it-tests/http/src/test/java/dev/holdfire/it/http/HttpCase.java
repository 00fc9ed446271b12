package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.unique;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;

/** A server, and the words in which tests of clients are written. */
abstract class HttpCase implements AutoCloseable {
  /** All tests have these, so that they share their JVMs. */
  static final String SETTINGS = "read-only-urls=/search";

  static final String OBSERVING = "mode=observe";

  static {
    // Read once, when the JDK's client is first used. Without it that client re-sends no write.
    System.setProperty("jdk.httpclient.enableAllMethodRetry", "true");
  }

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private Script server;

  /** Started on first use, since JUnit makes an instance outside the fork too. */
  final Script server() {
    if (server == null) {
      server = closing(newServer());
    }
    return server;
  }

  Script newServer() {
    return new ScriptedServer();
  }

  final <T extends AutoCloseable> T closing(T resource) {
    resources.push(resource);
    return resource;
  }

  final Request request(String method) {
    return Request.of(method, server().url("/orders"));
  }

  final Request post() {
    return request("POST");
  }

  /** The Idempotency-Key of each request that the server has read; null where there was none. */
  final List<String> keys() {
    return headers(Request.KEY);
  }

  final List<String> headers(String name) {
    return server().requests().stream().map(request -> request.header(name)).toList();
  }

  final List<String> methods() {
    return server().requests().stream().map(Received::method).toList();
  }

  final List<String> bodies() {
    return server().requests().stream().map(Received::body).toList();
  }

  /** The outcomes of a loop that no library knows of: three tries, or fewer if one gives a 200. */
  static List<Object> loopByHand(Callable<Integer> send) {
    List<Object> outcomes = new ArrayList<>();
    while (outcomes.size() < 3 && !outcomes.contains(200)) {
      outcomes.add(outcomeOf(send));
    }
    return outcomes;
  }

  /** Starts a request, and waits until the server has read it. */
  final <T> T onceRead(Callable<T> start) throws Exception {
    int before = server().count();
    T started = start.call();
    Waits.until(() -> server().count() > before);
    return started;
  }

  /** A port that is taken, so that nothing else answers there, and on which nobody listens. */
  final int deafPort() throws IOException {
    Socket holder = closing(new Socket());
    holder.bind(Collector.loopback());
    return holder.getLocalPort();
  }

  /** The result, or the error that came instead. */
  static Object outcomeOf(Callable<?> call) {
    try {
      return call.call();
    } catch (Exception error) {
      return error;
    }
  }

  /** Runs a tool that catches whatever goes wrong, and says whether its repeat is then refused. */
  static boolean isHeldAfterSwallowing(Callable<?> body) throws Exception {
    String id = unique();
    Tools.write(id, () -> outcomeOf(body));
    return outcomeOf(() -> Tools.write(id, () -> "again")) instanceof RepeatBlockedException;
  }

  /** Runs a tool that fails after this body, and says whether its repeat is then refused. */
  static boolean isHeldAfterFailing(Callable<?> body) {
    String id = unique();
    Callable<?> failing =
        () -> {
          throw new IllegalStateException("Failed after " + body.call());
        };
    outcomeOf(() -> Tools.write(id, failing));
    return outcomeOf(() -> Tools.write(id, () -> "again")) instanceof RepeatBlockedException;
  }

  @Override
  public final void close() throws IOException {
    try {
      for (AutoCloseable resource : resources) {
        resource.close();
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
