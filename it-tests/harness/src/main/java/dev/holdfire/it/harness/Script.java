package dev.holdfire.it.harness;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;

/** The replies that a loopback server has in store, and the requests that it has fully read. */
public abstract class Script implements AutoCloseable {
  private final List<Received> requests = new ArrayList<>();
  private final Queue<Reply> next = new ArrayDeque<>();
  private Function<Received, Reply> otherwise = request -> Reply.OK;

  /** The replies to the next requests, in order. */
  public final synchronized void next(Reply... replies) {
    next.addAll(List.of(replies));
  }

  /** The reply once those have run out. At first it is an empty 200. */
  public final void always(Reply reply) {
    always(request -> reply);
  }

  public final synchronized void always(Function<Received, Reply> replies) {
    otherwise = replies;
  }

  public final synchronized List<Received> requests() {
    return List.copyOf(requests);
  }

  public final synchronized int count() {
    return requests.size();
  }

  /** Forgets the requests so far and the script, but keeps the connections. */
  public final synchronized void clear() {
    requests.clear();
    next.clear();
    always(Reply.OK);
  }

  public abstract int port();

  /** The path begins with a slash. */
  public abstract String url(String path);

  /** Returns once the clients' sockets have been told. Call it while no request is under way. */
  public abstract void closeIdleConnections();

  /** The same for clients that watch their idle connections: returns once they have closed too. */
  public abstract void closeIdleConnectionsAndAwaitClients();

  @Override
  public abstract void close();

  protected final synchronized Reply replyTo(Received request) {
    requests.add(request);
    return next.isEmpty() ? otherwise.apply(request) : next.remove();
  }
}
