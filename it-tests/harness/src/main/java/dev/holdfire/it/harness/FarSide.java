package dev.holdfire.it.harness;

import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands for the service behind a tool: it counts each request, and can then lose its answer. */
public final class FarSide {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger answersToLose = new AtomicInteger();

  public FarSide losingAnswers(int count) {
    answersToLose.set(count);
    return this;
  }

  public FarSide losingEveryAnswer() {
    return losingAnswers(Integer.MAX_VALUE);
  }

  /** Answers "#1", "#2", ..., or throws an {@link UncheckedIOException} after counting. */
  public String send(String request) {
    int number;
    synchronized (this) {
      requests.add(request);
      number = requests.size();
    }
    if (answersToLose.getAndDecrement() > 0) {
      throw new UncheckedIOException(new SocketTimeoutException("answer " + number + " was lost"));
    }
    return "#" + number;
  }

  public int count() {
    return requests.size();
  }

  public List<String> requests() {
    return List.copyOf(requests);
  }
}
